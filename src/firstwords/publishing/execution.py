"""Running one chapter with papermill."""

import os
import re
import signal
import sys
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from firstwords import privacy
from firstwords.errors import InputError
from firstwords.publishing.confidentiality import for_publication, policy_for, restore_names
from firstwords.publishing.failure import BuildError

# No fault of a chapter: the kernel warns of its own shutdown, and tqdm that it has no widgets.
_IGNORE = "__import__('warnings').filterwarnings('ignore', '.*do_shutdown|IProgress not found')"
_STRICT = "__import__('warnings').simplefilter('error')"


def _end_group(group: int) -> None:
    """End the workers that a kernel left. joblib's tracker ignores SIGTERM, tidies up and exits."""
    with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for zombies.
        os.killpg(group, signal.SIGTERM)


def _manager(variables: Mapping[str, str], afterwards: ExitStack) -> type[AsyncKernelManager]:
    class Manager(AsyncKernelManager):
        """Starts this very Python, whatever kernels the user has installed under its name."""

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
            self.transport_encryption = "auto"
            # A kernel waits in vain for joblib's tracker, which ends only after the kernel has.
            self.shutdown_wait_time = 0.8
            await super().start_kernel(**options, env={**os.environ, **variables})
            # The kernel leads a process group of its own, which no signal to ours reaches.
            if group := getattr(self.provisioner, "pgid", None):
                afterwards.callback(_end_group, group)

    return Manager


def execute(
    chapter: str,
    node: NotebookNode,
    parameters: Mapping[str, Any],
    tables: Path,
    *,
    strict: bool = False,
    media: bool = False,
) -> NotebookNode:
    """Run a notebook and return it with its outputs; its tables go under `tables`.

    It runs in the current folder, so relative paths mean what the user means by them. What it
    writes to standard error, such as progress, is passed on and not kept. If `strict`, a warning
    is an error. The notebook neither names nor quotes the user's own files, unless `media` or the
    chapter's parameter of that name is true. The tables always do.
    """
    variables = {"FIRSTWORDS_TABLES": str(tables), privacy.VARIABLE: ""}
    if parameters.get("media", media):
        executed = _run(chapter, node, parameters, variables, strict)
        return for_publication(executed, parameters, privacy.Policy())
    with tempfile.TemporaryDirectory(prefix="firstwords-") as scratch:
        file = Path(scratch, "policy.json")
        policy_for(node, parameters).write(file)
        variables[privacy.VARIABLE] = str(file)
        try:
            executed = _run(chapter, node, parameters, variables, strict)
        except (InputError, BuildError) as error:
            error.args = (privacy.Policy.read(file).with_real_names(str(error)),)
            raise
        policy = privacy.Policy.read(file)
    restore_names(tables / chapter, policy)
    return for_publication(executed, parameters, policy)


def _run(
    chapter: str,
    node: NotebookNode,
    parameters: Mapping[str, Any],
    variables: Mapping[str, str],
    strict: bool,
) -> NotebookNode:
    """Run a notebook in a kernel that has these environment variables."""
    start_up = [_STRICT, _IGNORE] if strict else [_IGNORE]
    afterwards = ExitStack()
    try:
        executed: NotebookNode = papermill.execute_notebook(
            node,
            None,
            dict(parameters),
            progress_bar={"desc": f"  {chapter}", "leave": False, "ncols": 80},
            stderr_file=sys.stderr,
            kernel_manager_class=_manager(variables, afterwards),
            extra_arguments=[f"--IPKernelApp.exec_lines={line}" for line in start_up],
        )
    except papermill.PapermillExecutionError as error:
        first_line = error.source.strip().splitlines()[0]
        where = f"chapter {chapter}, code cell {error.exec_count}"
        if error.ename == InputError.__name__:
            raise InputError(f"{where}: {error.evalue}") from error
        traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback))
        message = f"{where} ({first_line}) failed: {error.ename}: {error.evalue}"
        raise BuildError(f"{message}\n{traceback}") from error
    except DeadKernelError as error:
        raise BuildError(f"chapter {chapter}: Python died, perhaps for want of memory") from error
    finally:
        afterwards.close()
    return executed
