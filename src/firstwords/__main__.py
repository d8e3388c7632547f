"""`python -m firstwords` is the `firstwords` command."""

import sys

from firstwords.cli import main

if __name__ == "__main__":
    sys.exit(main())
