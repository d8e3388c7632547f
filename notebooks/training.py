# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Learning from sound and sight
#
# An infant hears "look at the doggie" while a dog, a ball and a shoe are all in view. Nobody marks
# where the words begin, or says which word goes with which thing. **Is it enough that speech and
# scenes tend to go together?**
#
# Khorrami & Räsänen (2021) put the question to three neural networks, whose only task is to tell
# whether an utterance and a picture belong together. This chapter trains them and checks that they
# learn the task. The next three ask what else they learn on the way.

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
epochs: int = 8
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
# The margin M of the triplet loss.
margin: float = 0.2
# Adam's step size; 0 takes the recipe's. The quick recipe triples it for the RNN.
learning_rate: float = 0.0

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the imports"}
from firstwords import tables
from firstwords.corpora.catalogue import captioned_pictures
from firstwords.figures import grounding as plot
from firstwords.figures import page
from firstwords.grounding.losses import triplet_loss
from firstwords.grounding.pairs import perceive
from firstwords.grounding.retrieval import chance
from firstwords.grounding.runs import architectures, learning_curves, recalls, train
from firstwords.grounding.training import named_recipe

# %% [markdown]
# ## What the learner gets
#
# The learner gets pairs of a picture and a recording. It never sees the text. The recording
# arrives as a log-mel spectrogram, the energy in each frequency band over time. The picture arrives
# as the features of a frozen network trained on ImageNet, so the learner can already see, and has
# only to learn to listen.

# %%
data = captioned_pictures(corpus, pictures, voices=voices, rates=rates, unnamed=unnamed)
pairs = perceive(data, image_model)

# %% tags=["remove-input"]
page.say(f"This page ran on {data.description}. The image features are {image_model}'s.")
page.captions(data.train, range(len(data.train.lines))[2:30:7])
page.table(data.sizes(), "The three splits. No picture is in two of them.")

# %% [markdown]
# ## Three ways to listen
#
# A speech encoder turns a spectrogram of any length into one vector. **CNN0** and **CNN1** stack
# convolutions, so each layer hears a longer stretch than the one below, and end by taking each
# node's maximum over time. CNN1's stretches were chosen to be about as long as phones, syllables
# and words. The **RNN** reads from left to right with three LSTMs and keeps its last state.
#
# One linear map takes that vector, and another the picture's features, into a shared space. The
# similarity $S$ of an utterance and a picture is their cosine there.
#
# ## The triplet loss
#
# Each true pair $j$, with similarity $S_j^p$, meets two impostors: a wrong caption for its picture
# ($S_j^c$) and a wrong picture for its caption ($S_j^i$). The true pair should beat each by a
# margin $M$:
#
# $$
# L = \frac{1}{B} \sum_{j=1}^{B} \max(0,\, S_j^c - S_j^p + M) + \max(0,\, S_j^i - S_j^p + M).
# $$
#
# This is the paper's equation 2, divided by the batch size $B$.

# %% tags=["remove-input"]
page.source(triplet_loss)

# %% [markdown]
# The `paper` recipe draws one impostor of each kind at random. Most of those are soon too easy to
# teach anything, so the `quick` recipe uses the whole batch and gives most weight to the closest
# impostors. It also takes larger steps that shrink to zero, varies the tempo of the speech, and
# does without dropout. In neither recipe is another caption of the same picture an impostor.

# %%
settings = named_recipe(
    recipe,
    width=width,
    epochs=epochs,
    batch_size=batch_size,
    margin=margin,
    learning_rate=learning_rate or None,
)
models = train(pairs, encoders, settings, seeds=range(seed, seed + runs))
curves = learning_curves(models, pairs["dev"])

# %% tags=["remove-input"]
page.say(
    f"The encoders have {width:g} times the paper's width, and were trained for {epochs} epochs "
    f"by the {recipe} recipe, from seed {', '.join(map(str, range(seed, seed + runs)))}."
)
layers = architectures(models).assign(encoder=lambda rows: rows["encoder"].str.upper())
layers["field_ms"] = layers["field_ms"].map("{:,.0f}".format).replace("inf", "all so far")
page.table(
    layers.rename(columns={"step_ms": "frame step (ms)", "field_ms": "receptive field (ms)"}),
    "The layers, as read from the networks. A receptive field is how much sound a node can hear.",
)
page.figure(
    plot.learning_curves(curves, chance(pairs["dev"].picture_of, 10)),
    "Training loss and development recall against the epoch, for each encoder. Recall is among "
    f"the {len(data.dev.pictures):,} development pictures, and bands are 95% intervals.",
)

# %% [markdown]
# ## Can it find the picture?
#
# Give the model an utterance about a picture that it has never seen, and let it rank all the test
# pictures. **Recall@k** is the share of utterances whose own picture comes among the first $k$. In
# the other direction a picture ranks all the test utterances, and any of its own captions counts.
# Ties count against the model.

# %%
recall = recalls(models, pairs["test"])
tables.save("training", learning_curves=curves, recall=recall)

# %% tags=["remove-input"]
page.figure(
    plot.recall(recall),
    "Recall on the test split in both directions, for trained and untrained encoders. The pool is "
    f"{len(data.test.pictures):,} pictures and {len(data.test.lines):,} utterances. Bars are 95% "
    "intervals from resampling pictures, widened to span the seeds if there are several.",
)
at_ten = tables.pool(recall).query("k == 10").drop(columns="k")
page.estimates(
    at_ten, "direction", "Recall@10 on the test split in percent, with 95% intervals.", scale=100
)
found = at_ten.query("direction == 'speech_to_image'").set_index("model")
trained, luck = found.loc[["trained"], "value"], found.loc["chance", "value"]
page.say(
    f"From speech to image, the trained encoders reach {trained.min():.1%} to {trained.max():.1%} "
    f"at recall@10, where chance is {luck:.1%}: {trained.min() / luck:.0f} to "
    f"{trained.max() / luck:.0f} times chance. Before training, the best of them reaches "
    f"{found.loc[['untrained'], 'value'].max():.1%}."
)

# %% [markdown]
# ## Where it breaks
#
# - Synthetic voices are far more regular than people's, so these figures are not comparable with
#   those published for human recordings.
# - Recall has a ceiling below perfect. "Look at the dog" fits every picture with a dog in it, yet
#   only one of them counts. [The next chapter](search_semantics) gives credit for near misses.
# - The image network learned from labelled photographs, which no infant has.
