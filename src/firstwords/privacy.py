"""What a page must not show of a user's own data, unless she asks for it with `--media`.

The command that runs a chapter writes a `Policy` to a file, and names the file to the chapter's
kernel in an environment variable. Anywhere else, as in JupyterLab, nothing is withheld.
"""

import json
import os
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

VARIABLE = "FIRSTWORDS_PRIVACY"
WITHHELD = "(withheld)"
NOTICE = (
    '<div class="firstwords"><p class="withheld">What names or quotes private data is withheld '
    "here, unless the page is built with <code>--media</code>.</p></div>"
)
SCREENED = {"firstwords": {"screened": True}}  # the metadata of each output of `figures.page`


@dataclass
class Policy:
    """What one run of a chapter withholds."""

    names: bool = False  # whether it uses any file of the user's
    speech: bool = False  # whether one of those holds speech, captions or a transcript
    public: list[str] = field(default_factory=list)  # values of parameters that may be shown
    aliases: dict[str, str] = field(default_factory=dict)  # what each of her files is called

    @classmethod
    def read(cls, file: Path) -> "Policy":
        return cls(**json.loads(file.read_text(encoding="utf-8")))

    def write(self, file: Path) -> None:
        file.write_text(json.dumps(asdict(self)), encoding="utf-8")

    def shown(self, value: Any) -> Any:
        """A parameter's value, unless it could name a file or a person."""
        if isinstance(value, list):
            return [self.shown(item) for item in value]
        private = self.names and isinstance(value, str) and value not in self.public
        return WITHHELD if private else value

    def with_real_names(self, text: str) -> str:
        """Put the names back in place of their aliases, for the user's own eyes."""
        names = {other: name for name, other in self.aliases.items()}
        return re.sub(r"private-[a-z]+-\d+", lambda found: names.get(found[0], found[0]), text)


def policy() -> Policy:
    """The policy of the chapter that is running."""
    file = os.environ.get(VARIABLE)
    return Policy.read(Path(file)) if file else Policy()


def alias(name: str, kind: str) -> str:
    """What to call a user's file or folder: `private-corpus-1` on a page, and else by its name.

    A loader calls this for whatever it loads by its path. From then on the chapter withholds
    names, and also what was said unless the `kind` is `model`.
    """
    if not (file := os.environ.get(VARIABLE)):
        return name
    current = Policy.read(Path(file))
    current.names = True
    current.speech = current.speech or kind != "model"
    current.aliases.setdefault(name, f"private-{kind}-{len(current.aliases) + 1}")
    current.write(Path(file))
    return current.aliases[name]


def quoted(text: str) -> str:
    """Words or phones of the corpus, or `WITHHELD` if the corpus is the user's own."""
    return WITHHELD if policy().speech else text


def file_name(value: str) -> str:
    """The last name in a parameter that can be a path, or `WITHHELD` if it is the user's own."""
    return Path(policy().shown(value)).name
