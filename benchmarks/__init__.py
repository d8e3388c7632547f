"""Speed, measured beside a baseline in the same run: `./run bench [NAME] [--json]`."""
