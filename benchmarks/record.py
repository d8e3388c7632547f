"""Repeat the recorded runs, put their tables in book/results/, and make the scorecard anew."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import torch

from firstwords import tables
from firstwords.errors import InputError, choose, require
from firstwords.scorecard import pages
from firstwords.signals import exit_on_termination
from firstwords.sources import ROOT

WORK = ROOT / "_build" / "record"


def hardware() -> str:
    """This machine, as a page names it."""
    gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else "no GPU"
    return f"{os.cpu_count()} cores with {gpu}"


def _corpora(table: Path) -> set[str]:
    return set(tables.read(table).get("corpus", [])) if table.exists() else set()


def run_module(command: list[str], saved_in: Path) -> int:
    """Run a Python module, and give its exit status. If we are stopped, it is asked to stop too."""
    env = os.environ | {"FIRSTWORDS_TABLES": str(saved_in)}
    with subprocess.Popen([sys.executable, "-m", *command], cwd=ROOT, env=env, stdout=2) as child:
        try:
            return child.wait()
        finally:
            child.terminate()


def refresh(name: str, results: Path = tables.RESULTS, work: Path = WORK) -> None:
    """Run one row of `runs.csv`. Nothing is replaced unless it succeeds."""
    runs = tables.runs(results)
    program, *words = shlex.split(runs.loc[name, "command"])
    if program == "firstwords":
        command = ["firstwords", *words, "--out", str(work)]
    else:  # ./run bench NAME, or python -m MODULE
        command = words[1:] if program == "python" else ["benchmarks", *words[1:]]
        work = work.with_name(f"{work.name}-bench")
    git = ["git", "describe", "--always", "--dirty"]
    commit = subprocess.check_output(git, cwd=ROOT, text=True).strip()
    status = run_module(command, work / "tables")
    require(status == 0, f"the run {name} did not finish")
    chapter, copies = name.partition("/")[0], {}
    for entry in runs.loc[name, "tables"].split():
        made, _, kept = entry.partition(">")
        new, old = (
            work / "tables" / chapter / f"{made}.csv",
            results / chapter / f"{kept or made}.csv",
        )
        require(new.is_file(), f"the run {name} made no {new.name}: does it lack a corpus?")
        lost = _corpora(old) - _corpora(new)
        require(not lost, f"the run {name} lacks {', '.join(sorted(lost))}: see the manual on data")
        copies[new] = old
    for new, old in copies.items():
        old.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(new, old)
    runs.loc[name, ["commit", "hardware"]] = commit, hardware()
    runs.to_csv(results / "runs.csv")


def main() -> None:
    """Refresh the named runs, or all."""
    parser = argparse.ArgumentParser("./run record", description=__doc__)
    parser.add_argument("names", nargs="*", help="rows of runs.csv, or scorecard; default: all")
    known = list(tables.runs().index)
    try:
        names = [choose("run", name, [*known, "scorecard"]) for name in parser.parse_args().names]
        for name in names or known:
            if name in known:
                refresh(name)
            pages.write()
    except InputError as error:
        parser.exit(2, f"record: {error}\n")


if __name__ == "__main__":
    with exit_on_termination():
        main()
