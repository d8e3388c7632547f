"""Profiles: named sets of notebook parameters. A chapter's own defaults are the `demo` profile."""

from typing import Any

from firstwords.errors import choose

Parameters = dict[str, Any]
_PART_ONE = ("training", "search_semantics", "selectivity", "temporal_dynamics")


def _profile(models: Parameters, **chapters: Parameters) -> dict[str, Parameters]:
    """The chapters of Part I share the settings of their models, so that these are trained once."""
    return chapters | {name: models | chapters.get(name, {}) for name in _PART_ONE}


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
    "dip_sizes": [2, 5, 10, 20, 50],
    "dip_vocabularies": 100,
}
_FEW = {"corpus": "picture_book", "utterances": 40, "sweeps": 40}
PROFILES: dict[str, dict[str, Parameters]] = {
    "demo": {},
    "laptop": _profile(
        _FLICKR8K | {"width": 0.25, "epochs": 4, "batch_size": 128},
        selectivity={"utterances": 1500, "max_tokens": 80},
        temporal_dynamics={"utterances": 1000},
        unigram_bigram=_BRENT | {"chains": 4},
        prior_vocabulary=_VOCABULARIES,
    ),
    "paper": _profile(
        _FLICKR8K | {"recipe": "paper", "width": 1.0, "epochs": 40, "runs": 3},
        selectivity={"utterances": 3000, "max_tokens": 100},
        temporal_dynamics={"utterances": 5000},
        unigram_bigram=_BRENT | {"chains": 10},
        prior_vocabulary=_VOCABULARIES,
    ),
    # Every cell on next to no data: it shows that the book builds, and its numbers mean nothing.
    "tiny": _profile(
        {"pictures": [24, 8, 16], "width": 0.02, "epochs": 1},
        search_semantics={"neighbours": 2},
        selectivity={"min_tokens": 5, "max_tokens": 8},
        unigram_bigram=_FEW | {"chains": 2, "block_sweeps": 10, "paper_sweeps": 110, "sizes": [10]},
        prior_vocabulary=_FEW | {"vocabularies": 2, "dip_utterances": 20, "dip_vocabularies": 2},
    ),
}


def profile_parameters(profile: str, chapter: str) -> Parameters:
    """The parameters that a profile gives a chapter."""
    return dict(PROFILES[choose("profile", profile, PROFILES)].get(chapter, {}))
