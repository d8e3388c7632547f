"""The error of a build, apart so that the command can catch it without importing papermill."""


class BuildError(RuntimeError):
    """A cell or the renderer failed. The command prints it and exits with 1."""
