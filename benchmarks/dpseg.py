"""Running the dpseg program of bootphon/wordseg, and reading its states as it goes.

dpseg writes its segmentation only when it ends. So a chain is run as several calls, each at one
temperature and each starting from the segmentation that the last one wrote.
"""

import itertools
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from firstwords.corpora.phonemes import Corpus, Segmentation, from_words
from firstwords.errors import require
from firstwords.segmentation.models import Bigram, Unigram
from firstwords.segmentation.sampler import Schedule, random_segmentation

ESTIMATORS = {("site",): "F", ("utterance",): "T"}  # its names for our moves


def _model_options(model: Unigram | Bigram) -> str:
    """dpseg's P0 lets a word be empty, so its α0 is scaled to give a new word our α0 P0(word)."""
    alpha0 = model.alpha0 / (1 - model.p_stop)
    if isinstance(model, Unigram):
        return f"--ngram 1 --Pstop {model.p_stop} --a1 0 --b1 {alpha0} --aeos {model.rho}"
    # Half of our bigram model's P0 goes to the end of an utterance.
    return f"--ngram 2 --Pstop {model.p_stop} --a1 0 --b1 {alpha0 / 2} --a2 0 --b2 {model.alpha1}"


def _call(program: Path, start: Segmentation, options: str) -> tuple[float, Segmentation]:
    """The seconds that its sweeps took, and its last state.

    It prints one line just before the first sweep and one just after the last, so reading,
    counting the start, scoring and writing are not timed.
    """
    fixed = "--mode batch --hypersamp-ratio 0 --init-pboundary -1 --trace-every 1000000000"
    with tempfile.TemporaryDirectory() as scratch:
        given, found = Path(scratch, "given.txt"), Path(scratch, "found.txt")
        given.write_text("".join(f"{line}\n" for line in start.lines()), encoding="utf-8")
        command = [program, "--data-file", given, "-o", found, *fixed.split(), *options.split()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            printed = [(time.perf_counter(), line) for line in process.stdout]
        require(process.returncode == 0, f"{program} ended with status {process.returncode}")
        lines = found.read_text(encoding="utf-8").strip().splitlines()
    (began, statistics), (ended, _) = printed[2:4]
    require(
        statistics.split()[5] != "-1",  # its p#
        f"{program} learns its phonemes' probabilities and ignores p#, which is another model: "
        "build it with CharSeq as the P0 at the end of its include/Base.h",
    )
    return ended - began, from_words(line.split() for line in lines)


def states(
    program: Path, corpus: Corpus, model: Unigram | Bigram, plan: Schedule, seed: int
) -> Iterator[tuple[float, Segmentation]]:
    """The seconds since the last state, and the next, about each time a chain grows by a tenth."""
    state, done = random_segmentation(corpus, seed), 0
    seeds = np.random.default_rng(seed)
    options = f"{_model_options(model)} --estimator {ESTIMATORS[plan.moves]}"
    for beta, sweeps in itertools.groupby(range(1, plan.sweeps + 1), plan.beta):
        while piece := len(list(itertools.islice(sweeps, max(10, done // 10)))):
            run = f"--burnin-iterations {piece} --anneal-stop-temperature {1 / beta}"
            run += f" --randseed {seeds.integers(2**31)}"
            seconds, state = _call(program, state, f"{options} {run}")
            done += piece
            yield seconds, state
