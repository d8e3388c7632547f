"""The speed of every learner but Goldwater's two samplers."""

from collections.abc import Iterator

from benchmarks.timing import Row, seconds
from firstwords.corpora.catalogue import transcript
from firstwords.corpora.phonemes import from_words
from firstwords.segmentation import incremental
from firstwords.segmentation.methods import named_method

SWEEPS = 10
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


def wider() -> Iterator[Row]:
    """The same of the models beyond the bigram. The best model's chains take every core."""
    text = transcript("brent")
    tenfold = from_words(text.gold.utterances() * 10).corpus
    for name in ("trigram", "bidirectional", "bigram, inferred", "best"):
        model, _, inferred = name.partition(", ")
        method = named_method(model, sweeps=SWEEPS, inferred=bool(inferred) or None)
        method.segment(text.first(50).corpus)  # compiles
        once, ten = (seconds(lambda m=method, c=c: m.segment(c)) for c in (text.corpus, tenfold))
        yield Row(f"{name}, {SWEEPS} sweeps: Brent", once, None, "s")
        yield Row(f"{name}: Brent × 10 vs ten Brents", ten, 10 * once, "s")
    yield Row(
        "best, whole run: Brent",
        seconds(lambda: named_method("best").segment(text.corpus)),
        None,
        "s",
    )
