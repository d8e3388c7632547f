"""The samplers on the Brent corpus, on one core, beside the dpseg of bootphon/wordseg."""

import functools
import math
import resource
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import dpseg
from benchmarks.time_to_target import UNENDING, Sampler
from benchmarks.timing import Row, command_seconds, seconds
from firstwords import tables
from firstwords.corpora import downloads
from firstwords.corpora.catalogue import transcript
from firstwords.corpora.phonemes import Corpus, Segmentation, from_words
from firstwords.errors import require
from firstwords.segmentation.chains import segment
from firstwords.segmentation.methods import MODELS
from firstwords.segmentation.models import Model
from firstwords.segmentation.sampler import (
    SAMPLERS,
    Schedule,
    log_probability,
    random_segmentation,
    schedule,
    sweeps,
)

SWEEPS = 100
LIMIT = 90.0  # seconds that one chain may take
OUR_LIMIT = 20.0  # Ours needs no more, and a longer limit would only start it on slower schedules.
# The moves and the first 1/γ of the schedules that each side tries.
OURS = {SAMPLERS["block"]: (0.5, 0.3, 0.7)}
THEIRS = {("utterance",): (0.2, 0.5), ("site",): (0.1, 0.25)}

Trace = Iterator[tuple[float, float]]


def _our_trace(corpus: Corpus, model: Model, plan: Schedule, seed: int) -> Trace:
    """After each sweep, the seconds so far, with the set-up and without the scoring, and log P."""
    chain = sweeps(random_segmentation(corpus, seed), model, plan, seed)
    spent, start = 0.0, time.perf_counter()
    for boundaries in chain:
        spent += time.perf_counter() - start
        yield spent, log_probability(Segmentation(corpus, boundaries), model)
        start = time.perf_counter()


def _their_trace(program: Path, corpus: Corpus, model: Model, plan: Schedule, seed: int) -> Trace:
    """The same of dpseg. Its states are read less often, so each is dated at the one before it."""
    spent = 0.0
    for more, state in dpseg.states(program, corpus, model, plan, seed):
        log_p = log_probability(state, model)
        yield spent, log_p
        spent += more
        yield spent, log_p  # so that a chain which is out of time is not run any further


def _our_sweep(corpus: Corpus, model: Model, plan: Schedule) -> float:
    """Seconds a sweep, after a first that sets the chain up."""
    chain = sweeps(random_segmentation(corpus, 0), model, replace(plan, sweeps=plan.sweeps + 1), 0)
    next(chain)
    return seconds(lambda: deque(chain, maxlen=0)) / plan.sweeps


def _their_sweep(program: Path, corpus: Corpus, model: Model, plan: Schedule) -> float:
    return sum(more for more, _ in dpseg.states(program, corpus, model, plan, 0)) / plan.sweeps


def _longest_plans(
    starts: dict[tuple[str, ...], tuple[float, ...]],
    sweep: Callable[[Schedule], float],
    limit: float,
) -> list[Schedule]:
    """Schedules whose annealing fills nine tenths of the limit, by the time of a `sweep`."""
    plans = []
    for moves, hottest in starts.items():
        annealed = int(0.9 * limit / sweep(Schedule(moves, 20, 20, hottest[0])))
        plans += [Schedule(moves, UNENDING, min(annealed, UNENDING), each) for each in hottest]
    return plans


def _targets() -> dict[str, float]:
    """The mean log probability after 20,000 one-site sweeps: Goldwater's, and for bigrams ours."""
    hers = tables.recorded("published", "brent").query("run == 'mean of ten runs'")
    ours = tables.recorded("unigram_bigram", "convergence").query("state == 'site sampler'")
    return {
        name: -tables.select(table, model=name, measure="−log P")["value"].item()
        for name, table in {"unigram": hers, "bigram": ours}.items()
    }


def compare(
    corpus: Corpus, name: str, target: float, program: Path | None, limit: float
) -> Iterator[Row]:
    """One model's sweep, cold and annealed, and each side's best time to a log probability."""
    model = MODELS[name]
    our_sweep = functools.partial(_our_sweep, corpus, model)
    their_sweep = functools.partial(_their_sweep, program, corpus, model)
    for label, annealed in {"sweep": 0, "sweep, annealing": SWEEPS}.items():
        plan = Schedule(("site",), SWEEPS, annealed)
        baseline = 1000 * their_sweep(plan) if program else None
        yield Row(f"{name} {label}", 1000 * our_sweep(plan), baseline, "ms")

    ours = Sampler(f"{name}, ours", functools.partial(_our_trace, corpus, model))
    our_limit = min(limit, OUR_LIMIT)
    best = ours.best_time(_longest_plans(OURS, our_sweep, our_limit), target, our_limit)
    usual = ours.median_time(schedule(), target, limit)
    require(max(best, usual) < math.inf, f"our {name} sampler did not reach the target in time")
    baseline, missed = None, False
    if program:
        theirs = Sampler(f"{name}, dpseg", functools.partial(_their_trace, program, corpus, model))
        baseline = theirs.best_time(_longest_plans(THEIRS, their_sweep, limit), target, limit)
        baseline, missed = min(baseline, limit), baseline > limit
    yield Row(f"{name} to log P {target:,.0f}", best, baseline, "s", missed)
    yield Row(f"{name}, the same by our default schedule", usual, baseline, "s", missed)
    yield Row(f"{name} default run", seconds(lambda: segment(corpus, model)), None, "s")


def samplers(program: Path | None, limit: float = LIMIT) -> Iterator[Row]:
    """Goldwater's two models on the whole corpus, with `limit` seconds for each chain."""
    corpus = transcript("brent").corpus
    segment(from_words([["ab"]]).corpus, sweeps=8)  # compiles
    for name, target in _targets().items():
        yield from compare(corpus, name, target, program, limit)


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
        for model in ("unigram", "bigram"):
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
