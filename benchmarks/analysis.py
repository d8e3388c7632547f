"""Every analysis of one model, from the sound on: its time, and its memory for ten hours."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

from benchmarks.timing import Row, peak_memory, seconds
from firstwords import store
from firstwords.corpora import downloads

MODEL = "flickr8k-cnn0"


@contextmanager
def _cold_store() -> Iterator[None]:
    """A store that has only the synthetic speech, which neither side is timed making."""
    (speech := store.folder().resolve() / "speech").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "speech").symlink_to(speech)
        with mock.patch.dict(os.environ, FIRSTWORDS_CACHE=scratch):
            yield


def _studies(speech: object, least: int = 50) -> tuple:
    """The chapters' default settings."""
    from firstwords.analysis.battery import Probes
    from firstwords.analysis.dynamics import Dynamics
    from firstwords.analysis.meanings import content_types
    from firstwords.analysis.sampling import sample_tokens, surviving_types
    from firstwords.analysis.scripts import script
    from firstwords.analysis.selectivity import Selectivity

    types = surviving_types(speech, least=least, most=60, content=content_types(speech))
    played = script(speech)
    return Selectivity(played, sample_tokens(played, types, 0), Probes(least)), Dynamics(played)


def _ours(model: object, selectivity: object, dynamics: object) -> dict:
    from firstwords.analysis.listeners import grounded

    listener = grounded(model)
    scores, peaks = selectivity.scores(listener), dynamics.scores(listener)
    peaks = peaks[peaks["detector"] == "peaks"]
    by_layer = scores.set_index(["layer", "unit", "measure"])["value"].to_dict()
    return by_layer | peaks.set_index(["layer", "unit", "curve", "measure"])["value"].to_dict()


def _race(name: str, model: str, speech: object, least: int) -> Row:
    from benchmarks import plain_battery
    from firstwords.grounding.device import best_device
    from firstwords.grounding.saved import load

    ours, plain, network = {}, {}, load(model)[0].trained.to(best_device())
    with _cold_store():
        studies = _studies(speech, least)
        mine = seconds(lambda: ours.update(_ours(network, *studies)))
        theirs = seconds(lambda: plain.update(plain_battery.battery(network, *studies)))
    gap, worst = max((abs(value - ours[key]), key) for key, value in plain.items())
    print(f"{name}: {len(plain)} values differ by {gap:.4f} at most, {worst}", file=sys.stderr)
    if (
        name.startswith("battery") and not gap < 0.02
    ):  # Rounding can tip a token's vote, or send k-means another way.
        raise AssertionError("the two sides' results differ")
    return Row(name, mine, theirs, "s")


def battery() -> Iterator[Row]:
    """Ours against a plain script, on the picture book and on whichever corpora are present."""
    from firstwords.corpora.speech import aligned_speech

    _race("warming up", MODEL, aligned_speech("picture_book", utterances=60)[0], 10)
    races = {
        "battery": (MODEL, "picture_book", 0, 50),
        "battery, RNN": ("flickr8k-rnn", "picture_book", 0, 50),
        "battery, LibriSpeech, 20 tokens a type": (MODEL, "librispeech", 0, 20),
        "battery, ARCTIC": (MODEL, "arctic", 0, 50),
        "battery, 2,500 of Flickr8k": (MODEL, "flickr8k", 2500, 50),
    }
    for name, (model, corpus, utterances, least) in races.items():
        if corpus == "picture_book" or downloads.folder(corpus).is_dir():
            yield _race(name, model, aligned_speech(corpus, utterances=utterances)[0], least)


def ten_hours() -> Iterator[Row]:
    """The battery on ten hours of Flickr8k, in a process of its own."""
    with _cold_store():
        hours, time, memory = subprocess.check_output([sys.executable, "-m", __name__]).split()
    yield Row(f"battery, {float(hours):.1f} hours of speech", float(time), None, "s")
    yield Row("its peak memory", float(memory), None, "MiB")


if __name__ == "__main__":
    from firstwords.corpora.flickr8k import flickr8k
    from firstwords.corpora.speech import spoken
    from firstwords.grounding.saved import load

    corpus = flickr8k()
    speech = spoken(replace(corpus, test=corpus.train), 11_000)
    studies = _studies(speech)
    spent = seconds(lambda: _ours(load(MODEL)[0].trained, *studies))
    print(speech.minutes / 60, spent, peak_memory(os.getpid()))
