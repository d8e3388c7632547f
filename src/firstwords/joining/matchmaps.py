"""How well each moment of an utterance matches its picture (after Harwath et al. 2018)."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy.signal import find_peaks

from firstwords.analysis.timeline import Times, owners, places
from firstwords.errors import require
from firstwords.grounding.batches import pack
from firstwords.grounding.encoders import ConvEncoder
from firstwords.grounding.model import BATCH, GroundedModel, embed_images
from firstwords.grounding.pairs import Pairs
from firstwords.grounding.runs import Run, train
from firstwords.progress import track
from firstwords.store import Arrays, Stored

EARNED, WRONG = "earned", "wrong pictures"
TIED = 0.2  # A peak is tied to its picture if it is among this share of all frames, the highest.


@dataclass(frozen=True, eq=False)
class Matchmaps:
    """The similarity over time of some utterances, which lie end to end, and its high peaks."""

    frames: Times
    similarity: np.ndarray
    peaks: np.ndarray  # which frames
    meanings: np.ndarray  # (peaks, dimension): what the model made of each, at unit length

    def of(self, utterance: int) -> tuple[np.ndarray, np.ndarray]:
        """One utterance's seconds and similarities."""
        own = self.frames.owner == utterance
        return self.frames.seconds[own], self.similarity[own]


def match(model: GroundedModel, frames: torch.Tensor, picture: torch.Tensor) -> torch.Tensor:
    """Send each frame of the top layer into the shared space, and compare it with the picture."""
    return (frames @ model.speech_projection.weight.T * picture).sum(dim=1)


@Stored
@torch.inference_mode()
def _matchmaps(model: GroundedModel, pairs: Pairs) -> Arrays:
    seen = embed_images(model, pairs.images)
    pictures = torch.from_numpy(seen - seen.mean(axis=0)).to(model.device)
    curves, sizes, summits, meanings = [], [], [], []
    for start in track(range(0, len(pairs.speech), BATCH), "matching"):
        batch = pairs.speech[start : start + BATCH]
        speech = pack(model.speech_input(batch), model.eval().encoder)
        *_, top = model.encoder.activations(speech, len(batch))
        frames, owner = top.values[top.owner >= 0], top.owner[top.owner >= 0].cpu().numpy()
        curve = match(model, frames, pictures[pairs.picture_of[start + owner]]).cpu().numpy()
        summit = np.isin(np.arange(len(curve)), find_peaks(curve)[0])
        summit &= (np.diff(owner, prepend=-1) == 0) & (np.diff(owner, append=-1) == 0)
        meaning = frames[torch.from_numpy(summit)] @ model.speech_projection.weight.T
        meanings.append(torch.nn.functional.normalize(meaning).half().cpu().numpy())
        curves.append(curve)
        sizes.append(np.bincount(owner))
        summits.append(summit)
    similarity, peaks = np.concatenate(curves), np.flatnonzero(np.concatenate(summits))
    high = similarity[peaks] >= np.quantile(similarity, 1 - TIED)
    return {
        "lengths": np.concatenate(sizes),
        "similarity": similarity,
        "peaks": peaks[high],
        "meanings": np.concatenate(meanings)[high],
    }


def matchmaps(model: GroundedModel, pairs: Pairs) -> Matchmaps:
    """Compare every utterance with its picture, less the average picture."""
    require(isinstance(model.encoder, ConvEncoder), "a matchmap needs the encoder cnn0 or cnn1")
    arrays = _matchmaps(model, pairs)
    lengths = arrays.pop("lengths")
    seconds = model.encoder.layers[-1].seconds(places(lengths))
    return Matchmaps(Times(seconds, owners(lengths)), **arrays)


def with_controls(run: Run, pairs: Pairs, utterances: int) -> dict[str, Matchmaps]:
    """The matchmaps of a run's first training utterances (0 is all), and of three controls.

    The model that learned from shuffled pictures meets the ones that it learned.
    """
    first = np.arange(len(pairs.speech)) < (utterances or np.inf)
    true, false = pairs.only(first), shuffled(pairs).only(first)
    return {
        EARNED: matchmaps(run.trained, true),
        WRONG: matchmaps(run.trained, false),
        "trained on shuffled pictures": matchmaps(shuffled_run(pairs, run).trained, false),
        "untrained": matchmaps(run.untrained, true),
    }


def shuffled(pairs: Pairs) -> Pairs:
    """The same speech and pictures, paired at random."""
    return replace(pairs, picture_of=np.random.default_rng(0).permutation(pairs.picture_of))


def shuffled_run(pairs: Pairs, like: Run) -> Run:
    """Train as a run was trained, but on `shuffled` pairs.

    Nothing carries over to other pairs, so the epoch is chosen on some of those that it learns.
    """
    learned = shuffled(pairs)
    splits = {"train": learned, "dev": learned.only(np.arange(len(pairs.speech)) < 200)}
    return train(splits, [like.encoder], like.recipe, seeds=[like.seed])[0]
