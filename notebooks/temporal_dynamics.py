# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does the network mark boundaries?
#
# Speech has no spaces, and so far we have cut it for the network. **Does a layer's activity change
# just where one phone, syllable or word gives way to the next?** If it does, a learner could get
# its first segmentation as a by-product of understanding.

# %% tags=["parameters", "hide-input"] mystnb={"code_prompt_show": "Show the parameters"}
# "picture_book" (built in) or "flickr8k".
corpus: str = "picture_book"
# Training, development and test pictures. A corpus with fewer gives all that it has.
pictures: list[int] = [1500, 200, 500]
# The frozen image network: "resnet18", or the paper's "vgg16_fc1".
image_model: str = "resnet18"
# The speech encoders.
encoders: list[str] = ["cnn0", "cnn1", "rnn"]
# How to train: "quick", or as in the "paper", which needs many more epochs.
recipe: str = "quick"
# Nodes in each layer, as a share of the paper's.
width: float = 0.125
# Passes over the training pairs. The one with the best development recall is kept.
epochs: int = 6
# The seed of the weights, the batches and any sampling. The corpus does not depend on it.
seed: int = 0
# How many times to train each encoder, with seeds counting up from `seed`.
runs: int = 1
# flite's voices. Each caption gets one at random.
voices: list[str] = ["slt", "rms", "awb", "kal16"]
# Speaking rates, likewise. Above 1 is faster.
rates: list[float] = [0.85, 1.0, 1.15]
# Picture book only: the chance that a sentence passes over a thing in its scene.
unnamed: float = 0.3
# Pairs in a batch.
batch_size: int = 40
# The margin M of the paper recipe's triplet loss.
margin: float = 0.2
# The optimiser's step size; 0 takes the recipe's.
learning_rate: float = 0.0
# How many development utterances to fit and tune on, and how many test utterances to score.
utterances: int = 400
# What the peak threshold is chosen for: "r_value", or "f" as in the paper.
criterion: str = "r_value"

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the imports"}
import pandas as pd

from firstwords import tables
from firstwords.analysis import dynamics
from firstwords.analysis.boundaries import TOLERANCE
from firstwords.analysis.curves import entropy, magnitude, rise
from firstwords.corpora.catalogue import captioned_pictures
from firstwords.figures import grounding as plot
from firstwords.figures import page
from firstwords.grounding.pairs import perceive
from firstwords.grounding.recipes import named_recipe
from firstwords.grounding.runs import compare, train

# %% [markdown]
# ## Three curves
#
# The models are made as in [the first chapter](training), from this page's own parameters.
# Like Khorrami & Räsänen (2021), we reduce a
# layer's activations $a_n[t]$, over its $N$ nodes, to one number a frame. The **magnitude** says
# how strongly the layer responds, and the **entropy** how evenly the response is spread:
#
# $$
# m[t] = \sqrt{\sum_n a_n[t]^2}, \qquad
# h[t] = -\frac{1}{\log N} \sum_n p_n[t] \log p_n[t],
# $$
#
# where $p_n[t]$ is node $n$'s share of the summed activations.
# A boundary is guessed where either rises most steeply.

# %% tags=["remove-input"]
page.source(magnitude, entropy, rise)

# %% [markdown]
# The third curve is a linear **regression** from the activations to a bump at each true boundary.
# It is *supervised*: it shows that the layer holds the information, and not that a learner could
# find it unaided.

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show how the models are made"}
data = captioned_pictures(corpus, pictures, voices=voices, rates=rates, unnamed=unnamed)
pairs = perceive(data, image_model)
settings = named_recipe(
    recipe,
    width=width,
    epochs=epochs,
    batch_size=batch_size,
    margin=margin,
    learning_rate=learning_rate or None,
)
models = train(pairs, encoders, settings, seeds=range(seed, seed + runs))

# %%
dev = dynamics.aligned(pairs["dev"].speech, data.dev.alignments(), utterances)
spoken = data.test.alignments()
test = dynamics.aligned(pairs["test"].speech, spoken, utterances)

# %% tags=["remove-input"]
page.say(
    f"This page ran on {data.description}: {len(dev.speech):,} development and "
    f"{len(test.speech):,} test utterances, and encoders of width {width:g} trained by the "
    f"{recipe} recipe."
)
example, layer = models[0], 2
short = min(range(len(test.speech)), key=lambda index: abs(len(test.speech[index]) - 200))
weights = dynamics.fit_regression(example.trained, dynamics.halves(dev)[0])
(traces,) = dynamics.traces(example.trained, [test.speech[short]], weights)
shown = {"magnitude's rise": "magnitude", "entropy's rise": "entropy", "regression": "phone"}
page.figure(
    plot.utterance(
        test.speech[short],
        spoken.query("utterance == @short and unit == 'phone'"),
        {label: traces[layer, name] for label, name in shown.items()},
    ),
    f"One test utterance's spectrogram above the three curves of layer {layer} of the trained "
    f"{example.encoder.upper()}. Red lines are the true phone boundaries. The caption spoken is "
    f"“{data.test.texts[short]}”",
)

# %% [markdown]
# ## Scoring the peaks
#
# A peak counts as a boundary if it stands far enough above its surroundings. It is a hit if a true
# boundary lies within the tolerance, and each true boundary can be hit only once. The start and end
# of the speech are left out, since anyone can find those.
#
# Guessing everywhere earns a high recall and a fair F. The **R-value** punishes that: it is the
# closeness to the point where every boundary is hit and none is added.
#
# The regression is fitted on half of the development utterances, the threshold is chosen on the
# other half, and only then are the test utterances scored.

# %%
scores = pd.concat(
    [
        compare(models, lambda m: dynamics.boundary_scores(m, dev, test, criterion=criterion)),
        dynamics.baselines(dev, test, criterion=criterion, seed=seed),
    ]
)
tables.save("temporal_dynamics", boundaries=scores)

# %% tags=["remove-input"]
tolerances = ", ".join(
    f"{1000 * seconds:.0f} ms for {unit}s" for unit, seconds in TOLERANCE.items()
)
measure = {"r_value": "R-value", "f": "F"}[criterion]
chosen = scores.query("measure == @criterion").replace("regression", "regression (supervised)")
page.figure(
    plot.layers(chosen.assign(curve=chosen["curve"] + f"\n{measure}"), "curve"),
    f"The {measure} of each curve's peaks as phone, syllable and word boundaries, against the "
    f"layer. The tolerance is {tolerances}. Chance is as many boundaries as there really are, "
    "placed at random. Bands are 95% intervals over utterances.",
)
pooled = tables.pool(chosen).drop(columns="measure")
best = pooled.loc[pooled.groupby(["curve", "model", "unit"], sort=False)["value"].idxmax()]
page.estimates(
    best.sort_values("curve", kind="stable")[["curve", "model", "unit", *tables.MEASUREMENT]],
    "unit",
    f"The {measure} in percent at the best layer of any encoder, with 95% intervals. Taking the "
    "best of many layers flatters trained and untrained networks alike.",
    scale=100,
)
wide = best.pivot_table(["low", "high"], ["curve", "unit"], "model")
ahead = wide["low", "trained"] > wide["high"].drop(columns="trained").max(axis=1)
for curve, wins in ahead.groupby("curve"):
    units = " and ".join(f"{unit}s" for (_, unit), won in wins.items() if won) or "no unit"
    page.say(
        f"{curve.capitalize()}: the best trained layer is clear of the untrained networks, the "
        f"input and chance (their intervals do not overlap) for {units}."
    )

# %% [markdown]
# ## Where it breaks
#
# - Deep layers have few frames a second, and so cannot land on many phone boundaries whatever they
#   know. A fall with depth is partly a fall in resolution.
# - We keep the authors' range of thresholds. In shallow layers even the highest can let through far
#   more peaks than there are words, and the R-value then falls below chance.
# - Every word boundary is also a syllable and a phone boundary, so a good detector of phones gets
#   some credit for words.
# - The paper keeps only the final state of the last LSTM. The curves of that layer are our
#   extension.
# - Entropy needs activations that are not negative. For the input and the LSTMs we first subtract
#   the utterance's lowest value, which is a choice and not a fact about the network.
