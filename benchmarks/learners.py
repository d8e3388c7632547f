"""The incremental learners' speed, and the recorded comparison of every model on every corpus."""

import time
from collections.abc import Iterator

from benchmarks.timing import Row, seconds
from firstwords import tables
from firstwords.corpora.catalogue import LANGUAGES, transcript
from firstwords.corpora.phonemes import from_words
from firstwords.corpora.transcripts import Transcript
from firstwords.parallel import in_parallel
from firstwords.segmentation import incremental
from firstwords.segmentation.experiments import measures, summarise
from firstwords.segmentation.methods import Method

QUICK = incremental.BASELINES | incremental.RIVALS | incremental.online()


def speed() -> Iterator[Row]:
    """Each learner on Brent, and on Brent ten times over beside ten times that."""
    text = transcript("brent")
    tenfold = from_words(text.gold.utterances() * 10).corpus
    forgetful = {"bigram, decayed, forgets": incremental.online(forget=10)["bigram, decayed"]}
    for name, method in (QUICK | forgetful).items():
        method.segment(text.first(5).corpus)  # compiles
        once = min(seconds(lambda m=method: m.segment(text.corpus)) for _ in range(3))
        yield Row(f"{name}: Brent", 1000 * once, None, "ms")
        ten = seconds(lambda m=method: m.segment(tenfold))
        yield Row(f"{name}: Brent × 10 vs ten Brents", 1000 * ten, 10_000 * once, "ms")


def _timed(method: Method, text: Transcript, seed: int) -> dict[str, float]:
    method.segment(text.first(5).corpus)
    start = time.perf_counter()
    found = method.segment(text.corpus, seed=seed)
    return {"seconds": time.perf_counter() - start} | measures(found, text.gold)


def comparison() -> Iterator[Row]:
    """Write `tables/comparison/models.csv`, from five seeds with a run on each core."""
    texts = [transcript(name) for name in ("brent", *LANGUAGES)]
    runs = [
        ({"corpus": text.name, "learner": name}, (method, text, seed))
        for text in texts
        for name, method in (QUICK | incremental.ideal()).items()
        for seed in incremental.seeds_for(method, range(5))
    ]
    done = list(in_parallel(_timed, [call for _, call in runs], "learning"))
    table = summarise(zip((which for which, _ in runs), done, strict=True))
    tables.save("comparison", models=table)
    for row in tables.select(table, corpus="brent", measure="seconds").itertuples():
        yield Row(f"{row.learner}: Brent", row.value, None, "s")
