"""How much noise in its phonemes the ideal learner can bear, and how noisy found units are."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from torchaudio.functional import edit_distance

from firstwords.analysis.timeline import nearest, owners
from firstwords.corpora.aligned import AlignedSpeech
from firstwords.corpora.phonemes import Corpus, Segmentation
from firstwords.errors import require
from firstwords.joining.earning import LEARNERS
from firstwords.joining.strings import Strings, phonemes
from firstwords.segmentation.chains import Job
from firstwords.segmentation.experiments import Trial, final_scores, run
from firstwords.segmentation.sampler import schedule

_NEAR = 0.06  # seconds. The phone whose middle is nearest need not be the one that a unit is in.
_COMPARED = 200  # utterances, for an error rate


def misheard(gold: Segmentation, rate: float, seed: int) -> Segmentation:
    """Spoil this share of the units: a third each are replaced, lost, or followed by a stray one.

    Wrong units are drawn evenly. A word that loses all its units is gone; an utterance keeps its
    first.
    """
    require(0 <= rate <= 1, f"an error rate must lie between 0 and 1, not {rate}")
    corpus, rng, size = gold.corpus, np.random.default_rng(seed), len(gold.corpus.alphabet)
    fate = rng.choice(4, len(corpus.units), p=[1 - rate, rate / 3, rate / 3, rate / 3])
    copies = np.array([1, 1, 0, 2])[fate]
    copies[corpus.starts] = copies[corpus.starts].clip(1)
    source = owners(copies)
    wrong = (fate[source] == 1) | (np.diff(source, prepend=-1) == 0)
    units = (corpus.units[source] + wrong * rng.integers(1, max(size, 2), len(source))) % size
    word = (gold.boundaries.cumsum() - gold.boundaries)[source]
    heard = Corpus(units.astype(np.int32), copies.cumsum()[corpus.ends - 1], corpus.alphabet)
    return Segmentation(heard, np.diff(word, append=-1) != 0)


def tolerance(
    gold: Segmentation, rates: Sequence[float], sweeps: int, seeds: range
) -> pd.DataFrame:
    """Each learner's scores at each `rate` of errors, in percent. A seed draws errors and chain."""
    noisy = {(rate, seed): misheard(gold, rate, seed) for rate in rates for seed in seeds}
    trials = [
        Trial(
            {"model": name, "rate": 100 * rate},
            Job(text.corpus, model, schedule("site", sweeps), seed),
            text,
        )
        for name, model in LEARNERS.items()
        for (rate, seed), text in noisy.items()
    ]
    return final_scores(run(trials))


def error_rate(units: Strings, speech: AlignedSpeech) -> float:
    """Edits a true phone, when each kind of unit is read as the phone that it most often lies on.

    Units in silence are left out, and neighbours that read alike count once. This uses labels,
    and so flatters the units.
    """
    true = phonemes(speech)
    under, seconds = nearest(true.middles, units.middles), units.middles.seconds
    spoken = (true.start[under] - _NEAR < seconds) & (seconds < true.end[under] + _NEAR)
    kinds, owner = units.corpus.units[spoken], units.owner[spoken]
    read = pd.crosstab(kinds, true.corpus.units[under[spoken]]).idxmax(axis=1)[kinds].to_numpy()
    pairs = [
        (_merged(read[owner == n]), _merged(true.corpus.units[true.owner == n]))
        for n in range(min(len(speech.clips), _COMPARED))
    ]
    return sum(edit_distance(*pair) for pair in pairs) / sum(len(said) for _, said in pairs)


def _merged(labels: np.ndarray) -> list[int]:
    return list(labels[np.diff(labels, prepend=-1) != 0].tolist())
