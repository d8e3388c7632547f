"""Profiles: named sets of notebook parameters. A chapter's own defaults are the `demo` profile."""

from typing import Any

from firstwords.errors import choose

Parameters = dict[str, Any]

_FLICKR8K = {"corpus": "flickr8k", "pictures": [6000, 1000, 1000], "image_model": "vgg16_fc1"}
_BRENT = {
    "corpus": "brent",
    "sweeps": 20_000,
    "block_sweeps": 200,
    "paper_sweeps": 11_000,
    "sizes": [10, 100, 0],
}
_VOCABULARIES = {
    "corpus": "brent",
    "utterances": 0,
    "sizes": [10, 30, 100, 300],
    "sweeps": 1000,
    "vocabularies": 3,
    "dip_sizes": [2, 5, 10, 20, 50],
    "dip_vocabularies": 100,
}
_LEARNERS = {
    "corpus": "brent",
    "runs": 5,
    "sweeps": 200,
    "sizes": [10, 30, 100, 300, 1000, 3000, 0],
}
_BEYOND = {"corpus": "brent", "utterances": 0, "runs": 5, "sweeps": 200, "chains": 4}
_QUARTER = _FLICKR8K | {"width": 0.25, "epochs": 4, "batch_size": 128}
_JOINED = {
    "heard": 10_000,
    "size": 100,
    "utterances": 1000,
    "sweeps": 200,
    "runs": 5,
    "encoders": ["flickr8k-cnn0", "flickr8k-cnn1", "flickr8k-rnn"],
    "compared": ["auto"],
    "kinds": [32, 64, 128],
    "patience": [0.01, 0.025, 0.08],
    "error_rates": [0.0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6],
    "clutter": [0, 1, 3, 7],
    "amounts": [60, 125, 250, 500, 1000],
}
_FEW = {"corpus": "picture_book", "utterances": 40, "sweeps": 40}
_TINY = {"pictures": [24, 8, 16], "width": 0.02, "epochs": 1}
_ANALYSED = {"corpus": "flickr8k", "compared": ["auto"]}
PROFILES: dict[str, dict[str, Parameters]] = {
    "demo": {},
    "laptop": {
        "training": _QUARTER,
        "search_semantics": _ANALYSED,
        "selectivity": _ANALYSED | {"max_tokens": 80},
        "temporal_dynamics": _ANALYSED,
        "unigram_bigram": _BRENT | {"chains": 4},
        "prior_vocabulary": _VOCABULARIES,
        "beyond_bigrams": _BEYOND | {"runs": 2, "sweeps": 100},
        "incremental_learners": _LEARNERS,
        "sound_to_words": _QUARTER | _JOINED,
    },
    "paper": {
        "training": _FLICKR8K | {"recipe": "paper", "width": 1.0, "epochs": 40, "runs": 3},
        "search_semantics": _ANALYSED | {"trained": "paper"},
        "selectivity": _ANALYSED | {"trained": "paper", "max_tokens": 100},
        "temporal_dynamics": _ANALYSED | {"trained": "paper"},
        "unigram_bigram": _BRENT | {"chains": 10},
        "prior_vocabulary": _VOCABULARIES,
        "beyond_bigrams": _BEYOND,
        "incremental_learners": _LEARNERS,
        "sound_to_words": _QUARTER | _JOINED | {"width": 1.0, "epochs": 10, "heard": 30_000},
    },
    # Every cell on next to no data: it shows that the book builds, and its numbers mean nothing.
    "tiny": {
        "training": _TINY,
        "search_semantics": {"utterances": 32, "neighbours": 2, "trained": "tiny"},
        "selectivity": {"utterances": 32, "min_tokens": 5, "max_tokens": 8},
        "temporal_dynamics": {"utterances": 32},
        "unigram_bigram": _FEW
        | {"chains": 2, "block_sweeps": 10, "paper_sweeps": 110, "sizes": [10]},
        "prior_vocabulary": _FEW | {"vocabularies": 2, "dip_utterances": 20, "dip_vocabularies": 2},
        "beyond_bigrams": _FEW | {"runs": 2, "sweeps": 4},
        "incremental_learners": _FEW | {"runs": 1, "sweeps": 4, "sizes": [10, 0], "spans": [5]},
        "sound_to_words": _TINY
        | {"size": 5, "utterances": 8, "sweeps": 8, "clutter": [1], "amounts": [4]},
    },
}


def profile_parameters(profile: str, chapter: str) -> Parameters:
    """The parameters that a profile gives a chapter."""
    return dict(PROFILES[choose("profile", profile, PROFILES)].get(chapter, {}))
