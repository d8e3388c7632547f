"""Learners' files: those of format 1 open, and those that contradict themselves do not."""

import json
import math
import random
from pathlib import Path

import pytest

from firstwords.corpora.phonemes import from_words
from firstwords.errors import InputError
from firstwords.segmentation import saved
from firstwords.segmentation.methods import Method
from firstwords.segmentation.models import Bigram, Unigram, Vocabulary
from firstwords.segmentation.online import Online

# Each learner was saved from heard.txt, and gave.json has what it then made of new.txt.
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format1" / "learners"
GAVE = json.loads((FORMAT_1 / "gave.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", GAVE)
def test_a_learner_of_format_1_gives_what_it_gave(name):
    lines = (FORMAT_1 / "new.txt").read_text(encoding="utf-8").splitlines()
    corpus = from_words([line] for line in lines).corpus
    assert saved.load(FORMAT_1 / f"{name}.json").segment(corpus).lines() == GAVE[name]


@pytest.fixture
def load_changed(tmp_path):
    def load(name, field, change):
        content = json.loads((FORMAT_1 / f"{name}.json").read_text(encoding="utf-8"))
        content[field] = change(content[field])
        (tmp_path / "learner.json").write_text(json.dumps(content))
        return saved.load(tmp_path / "learner.json")

    return load


DAMAGE = {
    "a million tokens": ("tokens", lambda _: 10**6),
    "one token": ("tokens", lambda _: 1),
    "a million utterances": ("utterances", lambda _: 10**6),
    "no utterances": ("utterances", lambda _: 0),
    "counts of zero": ("draws", lambda draws: [0] * len(draws)),
    "a count missing": ("draws", lambda draws: draws[:-1]),
    "a negative count": ("draws", lambda draws: [*draws[:-1], -1]),
    "a count that is no number": ("draws", lambda draws: [*draws[:-1], math.nan]),
    "an infinite count": ("draws", lambda draws: [*draws[:-1], math.inf]),
    "a huge count of the edge": ("draws", lambda draws: [1e12, *draws[1:]]),
    "units heard too often": ("units", lambda units: dict.fromkeys(units, 10**6)),
    "units heard too seldom": ("units", lambda units: dict.fromkeys(units, 1)),
    "a word twice": ("words", lambda words: [*words[:-1], words[1]]),
    "another word": ("words", lambda words: [[], ["?"], *words[2:]]),
    "a bigram of no word": ("bigrams", lambda rows: [*rows, [0, 999, 1]]),
    "a bigram more": ("bigrams", lambda rows: [*rows, [1, 1, 5]]),
    "a trigram more": ("trigrams", lambda rows: [*rows, [1, 1, 1, 500]]),
    "an unknown setting": ("settings", lambda settings: settings | {"beta": 1}),
    "an earlier format": ("format", lambda _: 0),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_every_kind_of_learner_is_refused_when_it_is_damaged(damage, load_changed):
    for name in GAVE:
        if (name, damage) == ("unigram-known", "units heard too seldom"):
            continue  # Its counts could all have come from words that were known beforehand.
        with pytest.raises(InputError, match="damaged"):
            load_changed(name, *DAMAGE[damage])


@pytest.mark.parametrize(
    ("name", "field", "change", "cause"),
    [
        ("unigram", "tokens", lambda _: 60, "units or tokens"),  # as many as its utterances
        ("unigram", "tokens", lambda count: count + 1, "do not add up"),
        ("unigram", "settings", lambda _: {}, "settings"),
        ("unigram", "settings", lambda old: old | {"alpha0": math.nan}, "damaged"),
        ("unigram", "settings", lambda old: old | {"alpha0": "many"}, "damaged"),
        ("unigram", "settings", lambda old: old | {"inferred": True}, "damaged"),
        ("bigram", "utterances", lambda count: count + 1, "n-grams' counts"),
        ("bigram", "bigrams", lambda _: [], "n-grams' counts"),
        ("bigram", "bigrams", lambda rows: rows + rows, "n-gram twice"),
        ("bigram", "draws", lambda draws: [1e9 * n for n in draws], "tables"),
        ("bigram", "model", lambda _: "best", "damaged"),
        ("ngs3", "bigrams", lambda rows: rows[1:], "n-grams' counts"),
        ("ngs3", "trigrams", lambda _: [], "n-grams' counts"),
        ("ngs3", "model", lambda _: "ngs1", "settings"),
        ("mbdp", "draws", lambda draws: [0, draws[1] + 0.25, *draws[2:]], "number of its tokens"),
        ("tp", "bigrams", lambda _: [], "n-grams' counts"),
        ("tp", "format", lambda _: 2, "later format"),
    ],
)
def test_the_cause_is_named(name, field, change, cause, load_changed):
    with pytest.raises(InputError, match=cause):
        load_changed(name, field, change)


@pytest.mark.parametrize("count", [0, 1e-9, 0.3, 10, 1e12])
def test_no_learner_that_was_really_learned_is_taken_for_damaged(count, tmp_path):
    rng, file = random.Random(0), tmp_path / "learner.json"
    for _ in range(40):
        lines = [[rng.choices("abcdef", k=rng.randint(1, 9))] for _ in range(rng.randint(1, 20))]
        known = Vocabulary([rng.choices("abz", k=rng.randint(1, 3)) for _ in range(4)], count=count)
        model = rng.choice([Unigram(), Bigram()])
        method = Method(model, Online("sampled", forget=rng.randint(0, 2)))
        found = method.segment(from_words(lines).corpus, vocabulary=known, for_other_text=True)
        learner = method.learner(found, known)
        saved.save(file, learner)
        assert saved.load(file) == learner
