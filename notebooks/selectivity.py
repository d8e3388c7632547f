# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Do phones, syllables and words emerge?
#
# Nobody told the networks that speech is made of units. The *latent language hypothesis* of
# Khorrami & Räsänen (2021) says that they need no telling: a learner that has to predict what it
# sees from what it hears will come to represent such units on the way. **Can we read the phone,
# syllable or word that is being said from a layer's activations, and better than before training?**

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
# How many test utterances to analyse, at most.
utterances: int = 1000
# A type counts if it has this many tokens. d′ and k-means take this many of each.
min_tokens: int = 50
# The classifiers take at most this many tokens of each type.
max_tokens: int = 60

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the imports"}
import pandas as pd

from firstwords import tables
from firstwords.analysis.measures import d_prime
from firstwords.analysis.selectivity import baselines, sample_tokens, selectivity
from firstwords.corpora.catalogue import captioned_pictures
from firstwords.figures import grounding as plot
from firstwords.figures import page
from firstwords.figures.theme import named
from firstwords.grounding.pairs import perceive
from firstwords.grounding.recipes import named_recipe
from firstwords.grounding.runs import compare, train

# %% [markdown]
# ## From frames to tokens
#
# The models are made as in [the first chapter](training), from this page's own parameters.
# The synthesiser knows when it says each
# unit, so we can cut a layer's activations at the true boundaries. A *token*, such as one utterance
# of the word "dog", becomes the mean of its frames. Its *type* is which word it is.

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
spoken = data.test.alignments().query("utterance < @utterances")
tokens = sample_tokens(spoken, data.test.texts, least=min_tokens, most=max_tokens, seed=seed)

# %% tags=["remove-input"]
page.say(
    f"This page ran on {data.description}: {spoken['utterance'].nunique():,} test utterances, and "
    f"encoders of width {width:g} trained by the {recipe} recipe."
)
kept = tokens.groupby("unit")["label"].agg(types="nunique", tokens="size")
kept["most frequent"] = spoken.groupby("unit")["label"].agg(
    lambda labels: ", ".join(labels.value_counts().index[:7])
)
page.table(kept, f"The types with at least {min_tokens} tokens, and the tokens taken of them.")

# %% [markdown]
# ## Four measures
#
# **d′** asks whether single nodes tell types apart. For types $i$ and $j$, and a node $n$ with mean
# $\mu$ and variance $\sigma^2$ over a type's tokens,
#
# $$
# d'_{ijn} = \frac{\mu_{in} - \mu_{jn}}{\sqrt{(\sigma_{in}^2 + \sigma_{jn}^2) / 2}}.
# $$
#
# A layer's d′ is the root mean square over its nodes, averaged over all pairs of types.

# %% tags=["remove-input"]
page.source(d_prime)

# %% [markdown]
# The other three look at the pattern across a whole layer.
#
# - **Purity** asks whether the types form clusters by themselves. k-means makes as many clusters as
#   there are types, each is given one type, and we take the share of its tokens that are of it.
# - A **linear SVM** asks whether flat boundaries can part the types.
# - A **nearest-neighbour classifier** (KNN) asks whether boundaries of any shape can.
#
# The classifiers are tested on sentences that they were not fitted on. Their score is the
# unweighted average recall (UAR), in which every type counts the same.

# %%
speech, options = pairs["test"].speech, {"tokens_each": min_tokens, "seed": seed}
scores = pd.concat(
    [
        compare(models, lambda model: selectivity(model, speech, tokens, **options)),
        baselines(speech, tokens, **options),
    ]
)
tables.save("selectivity", selectivity=scores)

# %% tags=["remove-input"]
page.figure(
    plot.layers(scores, "measure"),
    "Four measures of selectivity for phones, syllables and words, against the layer. Layer 0 is "
    "the log-mel input, and chance is that input with its labels shuffled. Bands span repeated "
    "draws of the tokens for d′ and purity, and are 95% intervals over utterances for the "
    "classifiers.",
)

# %% [markdown]
# ## What training adds
#
# A random network already mixes its input in ways that a classifier can use, and its deep layers
# hear more context than one frame of log-mel does. So beating the input proves little. The
# evidence for the hypothesis is the gap between each solid line and the dashed line of its colour.

# %% tags=["remove-input"]
pooled = tables.pool(scores)
wide = pooled.pivot_table(["low", "high"], ["measure", "unit", "encoder", "layer"], "model")
verdicts = pd.DataFrame(
    {
        "better": wide["low", "trained"] > wide["high", "untrained"],
        "worse": wide["high", "trained"] < wide["low", "untrained"],
    }
)
counts = verdicts.groupby(["measure", "unit"]).sum()
cells = counts["better"].astype(str) + " better, " + counts["worse"].astype(str) + " worse"
layers = len(verdicts) // len(counts)
page.table(
    cells.unstack().loc[scores["measure"].unique()].rename(index=named),
    f"Of the encoders' {layers} layers, how many are better and how many worse after training. A "
    "layer counts only if its two bands do not overlap.",
)
trained = pooled.query("measure == 'purity' and model == 'trained'")
best = trained.loc[trained.groupby(["unit", "encoder"])["value"].idxmax()]
for unit, rows in best.groupby("unit"):
    share = verdicts.xs(unit, level="unit").mean()
    peaks = ", ".join(f"{row.layer} of {named(row.encoder)}" for row in rows.itertuples())
    page.say(
        f"{unit.capitalize()}s: training helps in {share['better']:.0%} of these comparisons and "
        f"harms in {share['worse']:.0%}. The purest clusters are in layer {peaks}."
    )

# %% [markdown]
# ## Where it breaks
#
# - The tokens were cut at their true boundaries, which the network is never given. [The next
#   chapter](temporal_dynamics) asks whether it finds them.
# - Most frequent words have one syllable, so the syllable and word panels share much of their data.
# - With a small vocabulary a phone may occur in only a few words, and a layer that knows the words
#   will then seem to know the phone.
# - That a classifier can read a unit from a layer does not show that the network uses it.
