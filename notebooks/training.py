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
# "picture_book" (built in), "flickr8k", its human recordings "flickr_audio", or your own list.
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
# The encoding of your own list, if it is a CSV file that is not UTF-8. For example, "cp1252".
encoding: str = ""
# Whether to put the sound and photos of a corpus that is not built in on the page.
media: bool = False

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the imports"}
from dataclasses import asdict

import numpy as np
import pandas as pd

from firstwords import tables
from firstwords.corpora.catalogue import captioned_pictures
from firstwords.figures import cards, page
from firstwords.figures import grounding as plot
from firstwords.figures.exercises import Check
from firstwords.figures.sound import spectrogram
from firstwords.grounding.encoders import Conv, ConvEncoder
from firstwords.grounding.losses import TEMPERATURE, infonce, triplet_loss
from firstwords.grounding.model import embed_images, embed_speech
from firstwords.grounding.pairs import perceive
from firstwords.grounding.recipes import RECIPES, named_recipe
from firstwords.grounding.reports import (
    architectures,
    learning_curves,
    race,
    recalls,
    time_to_match,
)
from firstwords.grounding.retrieval import chance, ranks
from firstwords.grounding.runs import train
from firstwords.publishing import colophon

# %% tags=["remove-input"]
colophon.recorded("training")

# %% [markdown]
# ## A world of three scenes
#
# Suppose for a moment that the words were already cut out, and count how often each is heard with
# each thing. No scene alone says which word means what, but the three together do. This is
# [cross-situational learning](../book/background.md#cross-situational-learning).

# %%
scenes = {"chien balle": "DOG BALL", "chien soulier": "SHOE DOG", "soulier balle": "BALL SHOE"}
met = [(word, thing) for said in scenes for word in said.split() for thing in scenes[said].split()]
counts = pd.DataFrame(met, columns=["word", "thing"]).value_counts().unstack()
page.table(counts, "How often each French word is heard with each thing in view.")

# %% [markdown]
# The networks must do the same with no words to count.
#
# ## What the learner gets
#
# The learner gets pairs of a picture and a recording. It never sees the text. The recording
# arrives as a log-mel spectrogram, the energy in each frequency band over time. The picture arrives
# as the features of a frozen network trained on ImageNet, so the learner can already see, and has
# only to learn to listen.

# %%
data = captioned_pictures(
    corpus, pictures, voices=voices, rates=rates, unnamed=unnamed, encoding=encoding
)
tables.save_left_out("training", data.left_out)
pairs = perceive(data, image_model)

# %% tags=["remove-input"]
page.say(f"This page ran on {data.description}. The image features are {image_model}'s.")
if data.left_out:
    page.say(f"Captions left out, which left_out.csv lists: {len(data.left_out):,}.")
cards.captions(data.train, range(len(data.train.lines))[2:30:7], media=media)
if not data.dev.recordings:
    words = data.dev.alignments().query("utterance == 0 and unit == 'word'")
    page.figure(
        spectrogram(pairs["dev"].speech[0], words),
        "One utterance, darker where a band has more energy than it has on average. The words and "
        "their edges are drawn for you alone: nothing in the sound marks them all.",
    )
page.table(
    data.sizes(),
    "The three splits. Models learn from the first, are chosen on the development split, and are "
    "scored once on the test split. No picture is in two of them.",
)

# %% [markdown]
# ## Three ways to listen
#
# A speech encoder turns a spectrogram of any length into one vector. **CNN0** and **CNN1** stack
# convolutions, so each layer hears a longer stretch than the one below, and end by taking each
# node's maximum over time. CNN0's stretches soon span most of an utterance, while CNN1's were
# chosen to be about as long as phones, syllables and words.
# The **RNN** reads from left to right with three LSTMs and keeps its last state.
#
# One linear map takes that vector, and another the picture's features, into a shared space. The
# similarity $S$ of an utterance and a picture is their cosine there.
#
# ## Two recipes
#
# The **paper** recipe learns by a triplet loss. Each true pair $j$, with similarity $S_j^p$, meets
# two impostors drawn at random: a wrong caption for its picture ($S_j^c$) and a wrong picture for
# its caption ($S_j^i$). The true pair should beat each by a margin $M$:
#
# $$
# L = \frac{1}{B} \sum_{j=1}^{B} \max(0,\, S_j^c - S_j^p + M) + \max(0,\, S_j^i - S_j^p + M).
# $$
#
# This is the paper's equation 2, divided by the batch size $B$. The Adam optimiser lowers it.

# %% tags=["remove-input"]
page.source(triplet_loss)

# %% [markdown]
# A random impostor is soon too easy to teach anything. The **quick** recipe keeps the layers and
# asks a harder question: which of *all* these pictures is the true one, and which of all these
# utterances? With $S_{jk}$ the similarity of utterance $j$ and picture $k$, and a temperature
# $\tau$, this is the InfoNCE loss:
#
# $$
# L = -\frac{1}{B} \sum_{j=1}^{B} \left[
#     \log \frac{e^{S_{jj}/\tau}}{\sum_k e^{S_{jk}/\tau}}
#   + \log \frac{e^{S_{jj}/\tau}}{\sum_k e^{S_{kj}/\tau}} \right].
# $$
#
# The first denominator runs over the batch's pictures and some extra ones from the training split,
# which cost little to embed; the second, over the batch's utterances. In neither recipe is another
# caption of the same picture an impostor.

# %% tags=["remove-input"]
page.source(infonce)
page.say(f"The temperature is {TEMPERATURE:g}.")

# %% [markdown]
# The quick recipe differs in five more ways.
#
# - **Normalised inputs.** Each frequency band has its mean over the utterance taken away, and the
#   image features are centred and scaled. The paper's networks get both as they come.
# - **Tapered initial weights.** A convolution starts with most of its weight near its centre, and
#   an LSTM with a range of memory spans. The paper's start from ordinary random weights.
# - **Even steps.** Left alone, a layer keeps adjusting to the few loudest patterns in its input,
#   and is slow to learn the rest. The [Muon](../book/references.md) optimiser evens that out. Its
#   steps shrink to zero as the run ends, and are smaller towards the edges of a convolution.
# - **Varied voices**, or *augmentation*. Each time an utterance is heard, its tempo changes and its
#   frequencies are stretched a little, as if by another vocal tract.
# - **Noisy pictures.** Noise on the image features, and decay of the weights, take the place of
#   dropout in keeping the model from learning its pairs by heart.

# %% tags=["remove-input"]
both = pd.DataFrame({name: asdict(each) for name, each in RECIPES.items()})
both = both.drop(["width", "epochs", "margin", "bfloat16"]).astype(str)
both = both.rename(lambda name: name.replace("_", " ")).replace({"True": "yes", "False": "no"})
page.table(
    both.rename_axis("setting"), "The two recipes, before this page's parameters are applied."
)

# %% [markdown]
# ## Training
#
# After each epoch, or pass over the pairs, we give the model an utterance about a picture that it
# has never seen, and let it rank all the development pictures. **Recall@k** is the share of
# utterances whose own picture comes among the first $k$. In the other direction a picture ranks all
# the utterances, and any of its own captions counts. Ties count against the model.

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
dev = pairs["dev"]
dev_chance = chance(dev.picture_of, len(dev.images), dev.k, dev.labels)

# %% tags=["remove-input"]
if dev.labels is not None:
    page.say(
        "This corpus has labels. So any picture or caption with the query's label is a right "
        "answer, and none of them is an impostor. A random ranking would often have one among its "
        "first ten, so we follow recall@1."
    )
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
    plot.learning_curves(curves, dev_chance, dev.k),
    "Training loss and development recall against the epoch, for each encoder. Recall is among "
    f"the {len(data.dev.pictures):,} development pictures, and bands are 95% intervals.",
)

# %% [markdown]
# How much does the recipe matter? Train the first encoder again by the other one, for as many
# epochs. The paper's recipe starts slowly, so in a short run it may not yet rise above chance.

# %%
(other,) = RECIPES.keys() - {recipe}
rival_settings = named_recipe(other, width=width, epochs=epochs, margin=margin)
rival = train(pairs, encoders[:1], rival_settings, seeds=[seed])
recipes = race({recipe: models[:1], other: rival}, pairs["dev"])

# %% tags=["remove-input"]
page.figure(
    plot.recipes(recipes, dev_chance["speech_to_image"], dev.k),
    f"{encoders[0].upper()}'s development recall from speech to image under the two recipes. Each "
    "dot is an epoch, and the time is that of the machine which first trained the model.",
)
peaks = tables.select(recipes, measure="speech_to_image").groupby("recipe")["value"].max()
page.say(
    f"In {epochs} epochs the quick recipe reaches {peaks['quick']:.1%}, and the paper's "
    f"{peaks['paper']:.1%}."
)

# %% [markdown]
# ## Can it find the picture?
#
# The development split chose each model's epoch, so the fair score is on the test split.

# %%
recall = recalls(models, pairs["test"])
tables.save("training", learning_curves=curves, recall=recall, recipes=recipes)

# %% tags=["remove-input"]
page.figure(
    plot.recall(recall),
    "Recall on the test split in both directions, for trained and untrained encoders. The pool is "
    f"{len(data.test.pictures):,} pictures and {len(data.test.lines):,} utterances. Bars are 95% "
    "intervals from resampling pictures, widened to span the seeds if there are several. The "
    "epochs are fixed in advance, so the encoders' order need not be that of fully trained ones.",
)
at_k = tables.select(tables.pool(recall), k=dev.k).drop(columns="k")
page.estimates(
    at_k,
    "direction",
    f"Recall@{dev.k} on the test split in percent, with 95% intervals.",
    scale=100,
)
found = at_k.query("direction == 'speech_to_image'").set_index("model")
trained, luck = found.loc[["trained"], "value"], found.loc["chance", "value"]
page.say(
    f"From speech to image, the trained encoders reach {trained.min():.1%} to {trained.max():.1%} "
    f"at recall@{dev.k}, where chance is {luck:.1%}: {trained.min() / luck:.0f} to "
    f"{trained.max() / luck:.0f} times chance. Before training, the best of them reaches "
    f"{found.loc[['untrained'], 'value'].max():.1%}."
)

# %% [markdown]
# ## Some searches
#
# These are the first test queries, not chosen ones, put to the encoder whose development recall
# rose highest. See whether the wrong answers have something in common with the query.

# %%
best = max(models, key=lambda run: (run.dev_ranks["speech_to_image"] <= dev.k).mean(axis=1).max())
heard = embed_speech(best.trained, pairs["test"].speech)
similarity = heard @ embed_images(best.trained, pairs["test"].images).T

# %% tags=["remove-input"]
queries = data.test.picture_of.searchsorted([0, 1])
page.say(f"{best.encoder.upper()} hears an utterance, and looks for its picture:")
for query in queries:
    cards.search(data.test, query, similarity, by_speech=True, media=media)
page.say("It sees a picture, and listens for its utterances:")
for query in queries:
    cards.search(data.test, query, similarity, by_speech=False, media=media)

# %% [markdown]
# ## On photographs
#
# This section is recorded, and does not change with the parameters. It is of Flickr8k's
# photos with captions spoken by flite, VGG16's features, one seed, and a processor with no GPU.
# The three encoders below have half the paper's width and were trained by the quick recipe.
# [They come with the package](../book/manual/training.md#the-shipped-encoders). They were trained
# for unequal numbers of epochs, so **their scores do not rank the architectures**.

# %% tags=["remove-input"]
shipped = tables.recorded("training", "recall")
luck = tables.select(shipped, model="chance", k=10).set_index("direction")["value"]
page.figure(
    plot.learning_curves(tables.recorded("training", "learning_curves"), luck.to_dict()),
    "The shipped encoders' loss and development recall on Flickr8k. Bands are 95% intervals.",
)
trained_for = tables.recorded("training", "learning_curves").groupby("encoder")["epoch"].max()
labels = {name: f"{name.upper()}, {count} epochs" for name, count in trained_for.items()}
page.estimates(
    shipped.query("model != 'untrained'")
    .drop(columns="seed")
    .replace({"encoder": labels})
    .assign(k="@" + shipped["k"].astype(str)),
    "k",
    f"Their recall on Flickr8k's test split of {1 / luck['speech_to_image'] * 10:,.0f} photos, in "
    "percent, with 95% intervals.",
    scale=100,
)

# %% [markdown]
# ### The two recipes, against the clock

# %% tags=["remove-input"]
timed = tables.recorded("training", "recipes")
goal, minutes = time_to_match(timed)
spent = tables.select(timed, measure="minutes").groupby("recipe")["value"].max()
page.figure(
    plot.recipes(timed, luck["speech_to_image"]),
    "Half-width CNN0 on Flickr8k under the two recipes, each on two cores. Both use the same fast "
    "layers, and both have the quick recipe's initial weights and normalisation. So the gap is "
    "that of the loss, the optimiser and the regularisation. Each dot is an epoch.",
)
page.say(
    "With tapered weights and normalised inputs, the paper's recipe reaches a development "
    f"recall@10 of {goal:.1%} in {spent['paper']:.0f} minutes. The quick recipe passes that in "
    f"{minutes['quick']:.1f} minutes."
)

# %% [markdown]
# ### A voice that it never heard
#
# A model can get by on the particulars of a few voices. So a quarter-width CNN0 was briefly
# trained, and chosen, without one of flite's voices, and tested on it.

# %% tags=["remove-input"]
by_voice = tables.recorded("training", "voices").drop(columns=["encoder", "seed"])
by_voice["training"] = by_voice.pop("augment").map({True: "with augmentation", False: "without"})
page.estimates(
    by_voice,
    "voices",
    "Test recall@10 from speech to image in percent, with 95% intervals.",
    scale=100,
)
new_voice = by_voice[by_voice["voices"] != "heard"].set_index("training")["value"]
page.say(
    f"On the new voice, recall@10 is {new_voice['with augmentation']:.1%} with augmentation and "
    f"{new_voice['without']:.1%} without, where chance is {luck['speech_to_image']:.0%}. "
    "So a good part of what is learned carries over, and a good part is tied to the voices heard. "
    "With one seed and intervals that overlap, the help from augmentation is not established."
)

# %% [markdown]
# ## What was found
#
# **Yes: pairs alone are enough.** In the recorded run, all three encoders learn to find the photo
# for a synthetic caption that they have never heard, at many times chance, and their untrained
# twins do not.
# How they are trained matters a great deal: the same layers learn many times sooner by the quick
# recipe. Some of what they learn is tied to the voices that they heard.

# %% [markdown]
# ## Where it breaks
#
# - Synthetic voices are far more regular than people's, so these figures are not comparable with
#   those published for human recordings.
# - Recall has a ceiling below perfect. "Look at the dog" fits every picture with a dog in it, yet
#   only one of them counts. [The next chapter](search_semantics) gives credit for near misses.
# - The quick recipe is an engineer's, not an infant's: nobody compares a sentence with hundreds of
#   remembered scenes. It shows what these layers can learn from the pairs, not how a child would.
# - Under the quick recipe, convolutions start with their weight near the centre, and learn
#   fastest there. That favours short stretches of sound, which may help word-sized units to
#   emerge. The untrained twins in the next chapters share the first bias, but not the second.
# - The image network learned from labelled photographs, which no infant has.

# %% [markdown]
# ## Exercises
#
# Put your answer in place of `None`, and run the cell to check it.

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the checks"}
course = tables.recorded("training", "learning_curves")
course = tables.select(course, encoder="cnn0", measure="speech_to_image")
heard_50, seen_50 = np.random.default_rng(0).normal(size=(2, 50, 4))
places = ranks(heard_50, heard_50 + seen_50, np.arange(50))["speech_to_image"]
table_50 = heard_50 @ (heard_50 + seen_50).T

check_1 = Check(course["epoch"][course["value"] > 0.4].min(), "Look under “On photographs”.")
check_2 = Check(
    lambda recall: all(np.isclose(recall(table_50, k), np.mean(places <= k)) for k in (1, 5, 10)),
    "Count, in each row, the entries that are at least as high as the diagonal's.",
)
check_3 = Check(
    lambda plan: (
        all(layer.kernel <= 3 for layer in plan)
        and len(plan) <= 5
        and ConvEncoder(plan, 0.1, 0).layers[-1].field_ms >= 500
    ),
    "Pooling doubles the step, and with it the reach of every later kernel.",
)

# %% [markdown]
# **1. Read a figure.** After which epoch does the shipped CNN0 first find the photo among its top
# ten for over 40% of the development utterances?

# %% tags=["exercise"]
check_1(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# Its curve from speech to image, in the recorded figure, crosses 40% here.
check_1(course.query("value > 0.4")["epoch"].iloc[0])

# %% [markdown]
# **2. Score a search.** Write `recall_at(similarity, k)` for a square NumPy array with a row for
# each utterance and a column for each picture. The true pairs are on the diagonal.


# %% tags=["exercise"]
def recall_at(similarity, k):
    """The share of utterances whose own picture is among their first k."""


check_2(None)  # Give it recall_at.


# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
def recall_at(similarity, k):
    place = (similarity >= similarity.diagonal()[:, None]).sum(axis=1)
    return (place <= k).mean()


check_2(recall_at)

# %% [markdown]
# **3. Change the model.** A long word lasts half a second. Plan an encoder whose top layer hears
# that much, with at most five layers and no kernel wider than 3. This one hears too little.

# %% tags=["exercise"]
plan = [Conv(channels=256, kernel=3), Conv(channels=256, kernel=3, pool=True)]
page.say(f"It hears {ConvEncoder(plan, width=0.1, dropout=0).layers[-1].field_ms:.0f} ms.")
check_3(None)  # Give it your plan.

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# Without pooling the field grows by one step a layer. With it, the field doubles.
check_3([Conv(256, 3), *[Conv(256, 3, pool=True)] * 4])

# %% [markdown]
# ## This run

# %% tags=["remove-input"]
colophon.colophon("training", data.description, globals())
