"""Profiles: named sets of notebook parameters. A chapter's own defaults are the `demo` profile."""

from typing import Any

from firstwords.errors import choose

Parameters = dict[str, Any]
_PART_ONE = ("training", "search_semantics", "selectivity", "temporal_dynamics")


def _profile(models: Parameters, **chapters: Parameters) -> dict[str, Parameters]:
    """The chapters of Part I share the settings of their models, so that these are trained once."""
    return chapters | {name: models | chapters.get(name, {}) for name in _PART_ONE}


_FLICKR8K = {"corpus": "flickr8k", "pictures": [6000, 1000, 1000], "image_model": "vgg16_fc1"}
PROFILES: dict[str, dict[str, Parameters]] = {
    "demo": {},
    "laptop": _profile(
        _FLICKR8K | {"epochs": 6},
        selectivity={"utterances": 1500, "max_tokens": 80},
        temporal_dynamics={"utterances": 1000},
        unigram_bigram={"corpus": "brent"},
        prior_vocabulary={"corpus": "brent"},
    ),
    "paper": _profile(
        _FLICKR8K | {"recipe": "paper", "width": 1.0, "epochs": 40, "runs": 3},
        selectivity={"utterances": 3000, "max_tokens": 100},
        temporal_dynamics={"utterances": 5000},
        unigram_bigram={"corpus": "brent"},
        prior_vocabulary={"corpus": "brent"},
    ),
    # Every cell on next to no data: it shows that the book builds, and its numbers mean nothing.
    "tiny": _profile(
        {"pictures": [24, 8, 16], "width": 0.02, "epochs": 1},
        search_semantics={"neighbours": 2},
        selectivity={"min_tokens": 5, "max_tokens": 8},
        unigram_bigram={"corpus": "picture_book"},
        prior_vocabulary={"corpus": "picture_book"},
    ),
}


def profile_parameters(profile: str, chapter: str) -> Parameters:
    """The parameters that a profile gives a chapter."""
    return dict(PROFILES[choose("profile", profile, PROFILES)].get(chapter, {}))
