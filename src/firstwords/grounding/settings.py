"""All that decides a trained model, in a form that can be kept beside it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from firstwords.corpora.captions import CaptionedPictures
from firstwords.corpora.catalogue import captioned_pictures
from firstwords.corpora.flite import VOICES
from firstwords.errors import InputError, choose, require
from firstwords.grounding.encoders import ENCODERS
from firstwords.grounding.recipes import Recipe

FORMAT = 1


@dataclass(frozen=True)
class Settings:
    """An encoder, how it is trained, and on what."""

    encoder: str
    recipe: Recipe
    seed: int
    data: str
    pictures: list[int]  # for training, development and test
    image_model: str
    unheard: str = ""  # a voice that is left out of training and development
    contents: str = ""  # the digest of a user's own corpus

    def __post_init__(self) -> None:
        choose("encoder", self.encoder, ENCODERS)
        if self.unheard and self.data in ("picture_book", "flickr8k"):
            choose("voice", self.unheard, VOICES)
        require(0 <= self.seed < 2**63, f"seed must be 0 or more, and below 2^63, not {self.seed}")

    def corpus(self) -> CaptionedPictures:
        """Read the corpus."""
        return captioned_pictures(self.data, self.pictures)

    def to_json(self) -> str:
        """The settings with their format version."""
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n"


def from_json(text: str | bytes, source: Path) -> Settings:
    """Read what `Settings.to_json` wrote."""
    try:
        fields = json.loads(text)
        if fields.pop("format") == FORMAT:
            return Settings(**fields | {"recipe": Recipe(**fields["recipe"])})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{source} was not written by 'firstwords train', or is damaged"
        ) from error
    raise InputError(f"{source} is of a later format than {FORMAT}: upgrade firstwords")
