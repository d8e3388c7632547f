"""The subcommands. Each imports what it needs only when it runs, so that it starts quickly."""
