"""All that decides a trained model, in a form that can be kept beside it."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from firstwords import store
from firstwords.corpora.captions import CaptionedPictures
from firstwords.corpora.catalogue import CAPTIONED, captioned_pictures
from firstwords.corpora.flite import VOICES
from firstwords.corpora.text import expanded
from firstwords.errors import InputError, choose, require
from firstwords.fingerprints import digest
from firstwords.grounding.encoders import ENCODERS
from firstwords.grounding.recipes import Recipe

FORMAT = 2


@dataclass(frozen=True)
class Settings:
    """An encoder, how it is trained, and on what.

    Before those of a user's own corpus are saved, `provenance.anonymous` takes its names out.
    Its path stays behind in the user's store.
    """

    encoder: str
    recipe: Recipe
    seed: int
    data: str  # a name or a path. In a saved run, "" stands for the path.
    pictures: list[int]  # for training, development and test
    image_model: str
    unheard: str = ""  # a voice that is left out of training and development, or its pseudonym
    contents: str = ""  # the digest of a user's own corpus
    labels: str | None = ""  # the digest of its labels. None if the run ignores any that it has.
    corpus_key: str = ""  # the digest of all that and its test split, which finds its path
    encoding: str = ""  # of its list. This can name files, so it stays behind with the path.

    def __post_init__(self) -> None:
        choose("encoder", self.encoder, ENCODERS)
        if self.unheard and self.data in ("picture_book", "flickr8k"):
            choose("voice", self.unheard, VOICES)
        require(0 <= self.seed < 2**63, f"seed must be 0 or more, and below 2^63, not {self.seed}")

    @property
    def own_corpus(self) -> bool:
        """Whether the corpus is the user's own."""
        return self.data not in CAPTIONED

    def _path_entry(self) -> Path:
        return store.folder() / "corpus_paths" / f"{digest(self.corpus_key)[:32]}.npz"

    def remember_path(self) -> None:
        """Note in the store where a user's own corpus is."""
        if self.own_corpus:
            path = expanded(self.data).absolute()
            note = {"path": np.array(str(path)), "encoding": np.array(self.encoding)}
            store.write(self._path_entry(), note)

    def located(self) -> "Settings":
        """The settings of a saved run, with the path of its corpus back in them."""
        if self.data:
            return self
        noted = store.read(self._path_entry()) or {}
        require(
            noted and Path(str(noted["path"])).exists(),
            "this model learned from a user's own corpus, and does not hold its path: give --data",
        )
        return replace(self, data=str(noted["path"]), encoding=str(noted["encoding"]))

    def corpus(self) -> CaptionedPictures:
        """Read the corpus."""
        located = self.located()
        return captioned_pictures(located.data, self.pictures, encoding=located.encoding)

    def to_json(self) -> str:
        """The settings with their format version."""
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n"


def from_json(text: str | bytes, source: Path) -> Settings:
    """Read what `Settings.to_json` wrote, in this format or an earlier one."""
    try:
        fields = json.loads(text)
        version = fields.pop("format")
        if version == 1 and fields["data"] not in CAPTIONED:
            fields["labels"] = None
        if version in (1, FORMAT):
            return Settings(**fields | {"recipe": Recipe(**fields["recipe"])})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{source} was not written by 'firstwords train', or is damaged"
        ) from error
    raise InputError(f"{source} is of a later format than {FORMAT}: upgrade firstwords")
