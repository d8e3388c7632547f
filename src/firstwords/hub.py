"""Loading a model that may have to be downloaded, with any failure told in one line."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import constants
from safetensors import SafetensorError

from firstwords.errors import InputError

_FROM_HUB = (
    "check its name and that huggingface.co can be reached, or copy ~/.cache/huggingface from a "
    "machine that has loaded it and set HF_HUB_OFFLINE=1"
)
_FROM_FOLDER = "its folder lacks a file or has a damaged one, so save the model there again"
_LONGEST_WAIT = 86_400  # seconds. A timeout of some weeks overflows in huggingface_hub's client.


@contextmanager
def loading(what: str, name: str, mend: str = "") -> Iterator[None]:
    """Turn a library's failure to load `name` into an `InputError` that says what to do.

    With no `mend`, the name is that of a model on huggingface.co, or of its folder. The libraries'
    logs are held back meanwhile, since they report every retry, some with a traceback.
    """
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    disabled = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, EOFError, SafetensorError) as error:
        mend = mend or (_FROM_FOLDER if Path(name).is_dir() else _FROM_HUB)
        raise InputError(f"cannot load {what} {name!r} ({type(error).__name__}): {mend}") from None
    finally:
        logging.disable(disabled)
