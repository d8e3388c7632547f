"""One pass of a model over a corpus, which feeds every analysis.

Frames are reduced batch by batch and never kept. What is left goes to the store a shard at a time.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from firstwords import store
from firstwords.analysis import reductions
from firstwords.analysis.listeners import Listener, Response
from firstwords.analysis.scripts import Shard, runs
from firstwords.analysis.timeline import TICK, Times, nearest, owners, places, true_boundaries
from firstwords.corpora.aligned import UNITS
from firstwords.progress import track
from firstwords.store import Arrays, Stored

BATCH = 60  # seconds of sound
CURVES = ("magnitude", "entropy", *UNITS)  # A regression has the name of its unit.


def _reduce(
    first_layer: int,
    response: Response,
    durations: np.ndarray,
    tokens: pd.DataFrame,
    weights: Arrays | None,
) -> Iterator[tuple[str, np.ndarray, np.ndarray | None]]:
    """Yield what is kept of a batch: a name, an array, and each row's utterance or else None."""
    layers, embeddings = response
    counts = 1 + (durations / TICK + 1e-6).astype(int)
    ticks, each = Times(places(counts) * TICK, owners(counts)), np.arange(len(counts))
    kept = tokens[tokens["kept"]]
    starts = Times(kept["start"].to_numpy(), kept["utterance"].to_numpy())
    averaging = reductions.token_ticks(starts, kept["end"].to_numpy(), counts)
    if weights is None:
        targets = np.stack([reductions.target(ticks, true_boundaries(tokens, u), u) for u in UNITS])
    for n, (frames, seconds, lengths) in enumerate(layers, start=first_layer):
        times = Times(seconds, owners(lengths))
        frame_of = nearest(times, ticks)
        yield f"means/{n}", reductions.token_means(averaging, frame_of, frames), starts.owner
        if weights is None:
            yield f"sums/{n}", reductions.normal_equations(frames, frame_of, targets.T), None
            continue
        curves = reductions.magnitude(frames), reductions.entropy(frames, lengths)
        fitted = frames @ weights[str(n)]
        yield f"curves/{n}", np.column_stack([*curves, fitted]).astype(np.float32), times.owner
        yield f"seconds/{n}", seconds, times.owner
        yield f"lengths/{n}", lengths, each
    yield "pooled", np.array(embeddings is None), None
    vectors = reductions.summary(frames, lengths) if embeddings is None else embeddings
    yield "embeddings", vectors, each


@Stored
def heard(listener: Listener, shard: Shard, weights: Arrays | None) -> Arrays:
    """A shard's token means, with the sums for the regression, or given its weights, the curves."""
    sounds, seconds = listener.prepare(shard.clips), np.array([c.seconds for c in shard.clips])
    order, rows_of = np.argsort(seconds, kind="stable"), shard.tokens.groupby("utterance").indices
    found: Arrays = {}
    pieces, whose = defaultdict(list), defaultdict(list)
    batches = runs(order, seconds[order], BATCH)  # Like lengths let an RNN pad little.
    for batch in track(batches, "minutes heard"):
        rows = [rows_of.get(utterance, np.zeros(0, int)) for utterance in batch]
        numbers = owners(np.array([len(each) for each in rows]))
        tokens = shard.tokens.iloc[np.concatenate(rows)].assign(utterance=numbers)
        answer = listener.first_layer, listener.respond([sounds[i] for i in batch]), seconds[batch]
        for name, values, owner in _reduce(*answer, tokens, weights):
            if owner is None:
                found[name] = found.get(name, 0) + values
            else:
                pieces[name].append(values)
                whose[name].append(batch[owner])
    for name, owner_parts in whose.items():
        in_order = np.argsort(np.concatenate(owner_parts), kind="stable")
        found[name] = np.concatenate(pieces.pop(name))[in_order]
    return found


@Stored
def regression(listener: Listener, shards: Sequence[Shard]) -> Arrays:
    """For each layer, the least-squares weights from a frame to each unit's target."""
    total: Arrays = {}
    for shard in track(shards, "listening"):
        for layer, sums in store.under("sums", heard(listener, shard, None)).items():
            total[layer] = total.get(layer, 0) + sums
    return {layer: reductions.least_squares(sums) for layer, sums in total.items()}
