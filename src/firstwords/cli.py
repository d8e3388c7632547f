"""The `firstwords` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from firstwords.commands import publishing, segmenting, training
from firstwords.errors import InputError
from firstwords.publishing.failure import BuildError
from firstwords.signals import exit_on_termination


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def parser() -> argparse.ArgumentParser:
    """The command and its subcommands."""
    top = _Parser("firstwords", description="How could an infant find words in speech?")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    publishing.add_to(commands)
    training.add_to(commands)
    segmenting.add_to(commands)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, 1 if a build failed, or 2 for a mistake in the input."""
    try:
        args = parser().parse_args(arguments)
        with exit_on_termination():
            args.run(args)
    except BrokenPipeError:  # such as `| head`; Python would flush the dead pipe again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError, BuildError) as error:
        print(f"firstwords: {error}", file=sys.stderr)
        return 1 if isinstance(error, BuildError) else 2
    except KeyboardInterrupt:
        return 130
    return 0
