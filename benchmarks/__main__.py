"""Run benchmarks and print rows of `name, ours, baseline, unit, ratio`."""

import argparse
import json
import sys
from pathlib import Path

from benchmarks import (
    analysis,
    book,
    comparison,
    interfaces,
    learners,
    learning,
    memory,
    readers,
    segmentation,
    training,
)
from benchmarks.timing import Row
from firstwords.errors import InputError, choose, require
from firstwords.signals import exit_on_termination

parser = argparse.ArgumentParser("./run bench", description=__doc__)
parser.add_argument(
    "name", nargs="?", help="see the manual; default: all but those that record runs"
)
parser.add_argument("--json", action="store_true")
parser.add_argument("--dpseg", type=Path, help="wordseg's dpseg program, to time beside ours")
parser.add_argument(
    "--limit", type=float, default=segmentation.LIMIT, help="seconds for each of dpseg's chains"
)
args = parser.parse_args()
benchmarks = {
    "segmentation": lambda: segmentation.samplers(args.dpseg and args.dpseg.resolve(), args.limit),
    "scaling": segmentation.scaling,
    "learners": learners.speed,
    "wider": learners.wider,
    "readers": readers.speed,
    "training": training.steps,
    "memory": memory.sizes,
    "analysis": analysis.battery,
    "streaming": analysis.ten_hours,
    "commands": interfaces.commands,
    "chapters": interfaces.notebooks,
    "book": book.building,
    "learning": learning.recorded_runs,
    "comparison": comparison.models,
    "ablation": comparison.ablation,
}
usual = list(benchmarks)[: list(benchmarks).index("learning")]  # The rest record runs.


def line(row: Row) -> str:
    """A row as it is printed."""
    figures = (row.ours, row.baseline, row.ratio)
    ours, baseline, ratio = ("-" if x is None else f"{x:.2f}" for x in figures)
    if row.lower_bound:
        baseline, ratio = f">{baseline}", f">{ratio}"
    return f"{row.name:52}{ours:>10}{baseline:>10}  {row.unit:4}{ratio:>8}"


def run(names: list[str]) -> None:
    """Print each row as soon as it is measured, or all of them at the end as JSON."""
    rows = (row for name in names for row in benchmarks[name]())
    if args.json:
        print(json.dumps([row._asdict() | {"ratio": row.ratio} for row in rows], indent=1))
        return
    for number, row in enumerate(rows):
        if number == 0:
            print(f"{'name':52}{'ours':>10}{'baseline':>10}  {'unit':4}{'ratio':>8}")
        print(line(row), flush=True)


try:
    require(not args.dpseg or args.dpseg.is_file(), f"{args.dpseg} is not a program")
    require(0 < args.limit <= 1e5, "--limit must be above 0 and at most 100,000 seconds")
    with exit_on_termination():
        run([choose("benchmark", args.name, benchmarks)] if args.name else usual)
except InputError as error:
    print(f"bench: {error}", file=sys.stderr)
    sys.exit(2)
