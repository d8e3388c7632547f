"""The samplers on the Brent corpus, on one core, beside the dpseg of bootphon/wordseg."""

import resource
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, command_seconds, seconds
from firstwords import tables
from firstwords.corpora import downloads
from firstwords.corpora.catalogue import transcript
from firstwords.corpora.phonemes import Corpus, Segmentation, from_words
from firstwords.segmentation.chains import segment
from firstwords.segmentation.methods import MODELS
from firstwords.segmentation.models import Model
from firstwords.segmentation.sampler import (
    Schedule,
    log_probability,
    random_segmentation,
    schedule,
    sweeps,
)

SWEEPS = 300
_DPSEG = "--estimator F --mode batch --hypersamp-ratio 0 --init-pboundary 0.5 --randseed 1"
_DPSEG_MODELS = {
    "unigram": "--ngram 1 --a1 0 --b1 20 --Pstop 0.5",
    "bigram": "--ngram 2 --a1 0 --b1 3000 --a2 0 --b2 100 --Pstop 0.2",
}


def _dpseg_sweep(program: Path | None, model: str, annealed: bool, scratch: Path) -> float | None:
    """Seconds a sweep, with the time to start, read and write taken away."""
    if program is None:
        return None
    files = ["--data-file", downloads.fetch("brent") / "br-phono.txt", "-o", scratch / "dpseg"]
    command = [program, *files, *f"{_DPSEG} {_DPSEG_MODELS[model]} --trace-every 0".split()]
    if annealed:  # Its nine hot steps, and then a tenth of the run at 1, are Goldwater's schedule.
        command += ["--anneal-start-temperature", 10, "--anneal-iterations", SWEEPS * 9 // 10]
    long, short = (command_seconds(*command, "--burnin-iterations", n) for n in (SWEEPS + 1, 1))
    return (long - short) / SWEEPS


def _our_sweep(corpus: Corpus, model: Model, annealed: bool) -> float:
    plan = Schedule(("site",), SWEEPS + 1, SWEEPS * annealed)
    chain = sweeps(random_segmentation(corpus, 0), model, plan, 0)
    next(chain)
    return seconds(lambda: deque(chain, maxlen=0)) / SWEEPS


def _time_to_reach(corpus: Corpus, name: str, target: float) -> float:
    """Seconds of the default sampler, set-up included, until its log probability is this high."""
    model, spent, start = MODELS[name], 0.0, time.perf_counter()
    for boundaries in sweeps(random_segmentation(corpus, 0), model, schedule(), 0):
        spent += time.perf_counter() - start
        if log_probability(Segmentation(corpus, boundaries), model) >= target:
            return spent
        start = time.perf_counter()
    raise RuntimeError(f"the {name} model never reached a log probability of {target}")


def _targets() -> dict[str, float]:
    """The mean log probability after 20,000 one-site sweeps: Goldwater's, and for bigrams ours."""
    hers = tables.recorded("published", "brent").query("run == 'mean of ten runs'")
    ours = tables.recorded("unigram_bigram", "convergence").query("state == 'site sampler'")
    return {
        name: -tables.select(table, model=name, measure="−log P")["value"].item()
        for name, table in {"unigram": hers, "bigram": ours}.items()
    }


def samplers(dpseg: Path | None) -> Iterator[Row]:
    """A sweep, cold and annealed; and a good answer, against 20,000 of dpseg's cold sweeps."""
    corpus = transcript("brent").corpus
    segment(from_words([["ab"]]).corpus, sweeps=8)  # compiles
    for name, target in _targets().items():
        model, theirs = MODELS[name], {}
        for label, annealed in {"sweep": False, "sweep, annealing": True}.items():
            with tempfile.TemporaryDirectory() as scratch:
                theirs[annealed] = each = _dpseg_sweep(dpseg, name, annealed, Path(scratch))
            ours = _our_sweep(corpus, model, annealed)
            yield Row(f"{name} {label}", 1000 * ours, each and 1000 * each, "ms")
        whole = theirs[False] and 20_000 * theirs[False]
        yield Row(
            f"{name} to log P {target:,.0f}", _time_to_reach(corpus, name, target), whole, "s"
        )
        yield Row(f"{name} default run", seconds(lambda m=model: segment(corpus, m)), whole, "s")


def scaling() -> Iterator[Row]:
    """The command on small, large and long-lined input, each beside a corpus to compare it with."""
    lines = (downloads.fetch("brent") / "br-phono.txt").read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as scratch:

        def command(text: list[str], model: str) -> float:
            (file := Path(scratch, "corpus.txt")).write_text("\n".join(text), encoding="utf-8")
            options = ["--spaces", "words", "--model", model]
            return command_seconds(sys.executable, "-m", "firstwords", "segment", file, *options)

        command(lines[:100], "bigram")  # compiles
        yield Row("command, 100 utterances", command(lines[:100], "bigram"), None, "s")
        joined = [" ".join(lines[start : start + 205]) for start in range(0, len(lines), 205)]
        for model in _DPSEG_MODELS:
            once = command(lines, model)
            yield Row(
                f"{model} command, 2,000-unit lines vs Brent", command(joined, model), once, "s"
            )
            tenfold = command(lines * 10, model)
            yield Row(f"{model} command, Brent × 10 vs ten Brents", tenfold, 10 * once, "s")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss  # bytes on macOS, else KiB
    yield Row(
        "command, most memory", peak / 2 ** (20 if sys.platform == "darwin" else 10), None, "MiB"
    )
