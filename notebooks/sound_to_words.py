# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # From sound to words
#
# The learners of Part II were handed perfect phonemes, and their prior vocabulary was drawn from
# the answer. The networks of Part I hear real sound and see the world, but never commit to a word.
# **Can each supply what the other lacks?**
#
# Neither paper asks this. We try three things: let a network earn the vocabulary, take away the
# phonemes, and make the world more ambiguous.

# %% tags=["parameters", "hide-input"] mystnb={"code_prompt_show": "Show the parameters"}
# "picture_book" (built in), "flickr8k", or your own list of pictures with written captions.
corpus: str = "picture_book"
# Training, development and test pictures.
pictures: list[int] = [1500, 200, 500]
# The frozen image network: "resnet18" or "vgg16_fc1".
image_model: str = "resnet18"
# The encoder that earns the vocabulary: "cnn0" or "cnn1". It is trained as in the first chapter.
encoder: str = "cnn0"
# Its nodes in each layer, as a share of the paper's.
width: float = 0.125
# Its passes over the training pairs.
epochs: int = 6
# Pairs in a batch.
batch_size: int = 40
# How many training utterances the vocabulary is earned from; 0 is all.
heard: int = 2000
# Words in every vocabulary.
size: int = 50
# Utterances that the segmenters get, for tuning and as many again for scoring.
utterances: int = 150
# Sweeps of the one-site sampler. The block sampler has a quarter as many.
sweeps: int = 100
# Seeds for each score. A seed draws the vocabulary, the units and the chain.
runs: int = 2
# The first seed, which is also the encoder's and the one used in tuning.
seed: int = 0
# The models whose layers are quantised: shipped encoders, folders, or names on huggingface.co.
encoders: list[str] = ["flickr8k-cnn0"]
# Folders of real speech with word times. "auto" is arctic and librispeech, if they are present.
compared: list[str] = ["none"]
# Tiers that are not called words, syllables or phones, as in "words=ortho", or "auto".
tiers: list[str] = ["auto"]
# The numbers of kinds of unit to try.
kinds: list[int] = [64]
# The costs of a change of unit to try, in seconds.
patience: list[float] = [0.025]
# The shares of phonemes to spoil.
error_rates: list[float] = [0.0, 0.1, 0.3, 0.6]
# The numbers of unnamed things in a scene to try, up to 7.
clutter: list[int] = [0, 3]
# The numbers of such scenes to learn from. 0 leaves that experiment to the recorded run.
amounts: list[int] = [0]
# Whether to put the sound and photos of a corpus that is not built in on the page.
media: bool = False

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the imports"}
import numpy as np
import pandas as pd

from firstwords import tables
from firstwords.analysis.subjects import subjects
from firstwords.corpora.catalogue import captioned_pictures, in_letters
from firstwords.corpora.phonemes import Segmentation
from firstwords.corpora.speech import aligned_corpora, halves, left_out, spoken
from firstwords.figures import cards, page, sound
from firstwords.figures import segmentation as plot
from firstwords.figures.exercises import Check
from firstwords.figures.verdicts import listed
from firstwords.grounding.pairs import perceive
from firstwords.grounding.recipes import named_recipe
from firstwords.grounding.runs import train
from firstwords.joining import ambiguity, cues, noise
from firstwords.joining.contest import JOINED, PEAKS, Grid, contest, margins
from firstwords.joining.earning import GOLD, LEADS, OWN, TIED, Earning
from firstwords.joining.matchmaps import EARNED, WRONG, match, with_controls
from firstwords.joining.strings import phonemes, true_words
from firstwords.joining.units import steady
from firstwords.privacy import quoted
from firstwords.publishing import colophon
from firstwords.segmentation import replication
from firstwords.segmentation.chains import segment
from firstwords.segmentation.experiments import token_f
from firstwords.segmentation.models import Unigram
from firstwords.tables import select, value

# %% tags=["remove-input"]
colophon.recorded("sound_to_words")

# %% [markdown]
# ## An earned vocabulary
#
# A CNN ends by taking each node's maximum over time. Leave that step out, and every frame $h_t$ of
# its top layer can be sent by the same map $W$ into the shared space, and compared with the picture
# $v$. Less the average picture $\bar v$, that gives a **matchmap** (Harwath et al. 2018):
#
# $$
# m_t = (W h_t) \cdot (v - \bar v).
# $$

# %% tags=["remove-input"]
page.source(match)

# %%
seeds, data = replication.seeds(seed, runs), captioned_pictures(corpus, pictures)
dev, test = (spoken(data, utterances, part) for part in ("dev", "test"))
pairs = perceive(data, image_model, ["train", "dev"])
recipe = named_recipe("quick", width=width, epochs=epochs, batch_size=batch_size)
(learner,) = train(pairs, [encoder], recipe, seeds=[seed])
earning = Earning(spoken(data, heard, "train"), with_controls(learner, pairs["train"], heard), size)

# %% tags=["remove-input"]
page.say(
    f"This page ran on {data.description}. It earns {size} words from "
    f"{len(earning.heard.clips):,} training utterances, tunes on {len(dev.clips):,} development "
    f"utterances, and scores {len(test.clips):,} test utterances with {runs} seeds from {seed}."
)
tied = earning.examples(5, seed)
example = next(iter(tied["utterance"]), 0)
trained = {"its own picture": EARNED, "another picture": WRONG}
cards.utterances(earning.heard, {"the utterance drawn below": example}, media=media)
page.figure(
    sound.matchmap(
        pairs["train"].speech[example],
        select(earning.heard.tokens, utterance=example, unit="word"),
        {name: earning.maps[source].of(example) for name, source in trained.items()},
    ),
    "One utterance, and how well each moment matches a picture for the trained encoder. "
    "The words are drawn for you alone.",
)

# %% [markdown]
# A peak says where a word is, but not where it ends. So we gather the peaks that mean the same to
# the network, and keep the longest string of phonemes that nearly all of them lie on. From
# `thedog`, `adogand` and `bigdog`, that is `dog`. **This reads the phone alignment**, which Part
# II's learners are given anyway. It reads no word and no word boundary.

# %% tags=["remove-input"]
cards.stretches(earning.heard, tied, media=media)
page.say("Those are the stretches tied most often, each with the first scene that it was cut from.")

# %% [markdown]
# Pictures will never teach *the* or *and*. But take the tied words out of `look at the dog and the
# ball`, and `lookatthe` and `andthe` are left. The unigram learner cuts up the list of such
# **gaps**, and their words join the vocabulary. [The manual](../book/manual/joining.md) has each
# rule.
#
# Is that worth as much as [words drawn from the gold](prior_vocabulary)? Every rival below gives as
# many words, may use the gaps too, and is tuned over the same settings. That tuning **uses the
# development labels**. So did our choice of the rules, which was made with the earned vocabulary in
# view.
#
# - **Wrong pictures:** the trained encoder, shown another utterance's picture.
# - **Trained on shuffled pictures**, and **untrained:** encoders that never learned a meaning.
# - **Random stretches**, as long as the tied ones, and **frequent substrings**.
# - **The segmenter's own words:** what the bigram learner finds in the same speech, with no
#   picture.

# %%
choices = earning.tune(dev, sweeps, seed)
vocabularies = earning.scores(choices, test, sweeps, seeds)
first_words = earning.first_words(choices, earning.nouns(), seed)

# %% tags=["remove-input"]
FULL = {"flickr8k": "Flickr8k", "picture_book": "the picture book"}


def recorded(name):
    return {run: tables.recorded("sound_to_words", f"{run}/{name}") for run in FULL}


def beside(name, live):
    """The recorded tables and this run's, under `run`."""
    runs = {f"{FULL[run]}, recorded": table for run, table in recorded(name).items()}
    return tables.stack(runs | {"this run": live}, "run")


everywhere = beside("vocabularies", vocabularies)
for model in ("unigram", "bigram"):
    gains = select(everywhere, model=model, measure="gain").query("source != 'none'")
    page.figure(
        plot.ranked(gains, "source", "run", f"the {model} learner's gain in token F (points)", 0),
        f"What each vocabulary adds to the {model} learner on the test utterances. Bars span the "
        "seeds, which draw the vocabulary and the chain but share one encoder. All have the true "
        "phone times, and were tuned on labelled development utterances.",
        folded="The same for the bigram learner" * (model == "bigram"),
    )
page.estimates(
    everywhere.query("measure in ('F', 'words', 'true words')"),
    "measure",
    "Token F in percent, the entries in the vocabulary, and how many of them are true words.",
    ranges=False,
    wrapped=True,
    folded="The scores, and the settings that were chosen",
)

# %% [markdown]
# ### What do the pictures add?
#
# The earned vocabulary's gain is not all due to the pictures. The later steps, which look for
# strings that recur and for the words between them, also work on a poor start. So the fair measure
# is its lead over the same steps with the **wrong pictures**. A second control, the segmenter's own
# words, has **no pictures** and no network.

# %% tags=["remove-input"]
SUPERVISION = (
    "Every vocabulary here is read off the true phone times of synthetic speech, and its rule was "
    "tuned on labelled development utterances."
)
page.estimates(
    everywhere[everywhere["measure"].isin(LEADS.values())].drop(columns=["source", "settings"]),
    "measure",
    "The earned vocabulary's lead over the two controls, in points of token F. The 95% intervals "
    f"are over seeds, which share one encoder. {SUPERVISION}",
    wrapped=True,
)
for run, table in recorded("vocabularies").items():
    gains = {
        source: " and ".join(
            f"{row.value:.1f}" for row in select(table, measure="gain", source=source).itertuples()
        )
        for source in (GOLD, EARNED, TIED, WRONG, OWN)
    }
    page.say(
        f"Recorded, on {FULL[run]}: words drawn from the gold raise the token F of the unigram and "
        f"bigram learners by {gains[GOLD]} points. The words that are tied to pictures raise it by "
        f"{gains[TIED]}, and with the words of their gaps by {gains[EARNED]}. The same steps give "
        f"{gains[WRONG]} with the wrong pictures, and {gains[OWN]} with the segmenter's own words."
    )

# %% [markdown]
# ### Which words come first?

# %% tags=["remove-input"]
firsts = beside("first_words", first_words)
firsts = firsts[firsts["source"].isin([TIED, GOLD])].copy()
firsts["word"] = firsts["spelling"].fillna("").where(firsts["kind"] != "no word", "✗")
early = firsts[firsts["value"] <= 20].groupby(["source", "run"], sort=False)
nouns = early["kind"].agg(lambda kinds: f"{(kinds == 'noun').sum()} of {len(kinds)}")
in_order = early["word"].agg(", ".join).map(quoted)
page.table(
    pd.DataFrame({"nouns": nouns, "in order": in_order}).sort_index(),
    "The first words that are tied to pictures, and the first drawn from the gold. ✗ is a string "
    "that is no word. A tagger decides what is a noun.",
    wrapped=True,
)

# %% [markdown]
# ## No phonemes given
#
# Now the learner gets only sound. k-means sorts a layer's frames into a few kinds, and a run of one
# kind is a **unit**. Frames flicker between kinds, so each change has a cost, which we call
# patience. Here the fourth frame is a little nearer to the second kind:

# %%
distances = np.array([[0, 9], [0, 9], [0, 9], [5, 4], [0, 9], [9, 0], [9, 0]], float)
for cost in (0, 2):
    page.say(f"At a cost of {cost}: {steady(distances, np.array([7]), cost)}")

# %% [markdown]
# The Bayesian learners cut the strings of units as they cut phonemes, and each cut goes back to
# seconds. Their rival is [peak picking](temporal_dynamics), to which we also allow two more curves,
# and the sum of any two.
#
# The **joined** model uses both. If $e_i$ is how strongly those curves mark site $i$, a
# segmentation $s$ has
#
# $$
# P(s) \propto P_{\text{words}}(s) \prod_{i \in s} \exp(\lambda e_i + \beta),
# $$
#
# so the sampler adds $\lambda e_i + \beta$ to the log odds of a boundary there. The segmenter alone
# may have the bias $\beta$ too. Layers and all settings are chosen on development speech, **with
# its labels**. Nothing else is fitted to a label.

# %% tags=["remove-input"]
page.source(cues.evidence)

# %%
real = aligned_corpora(compared, 2 * utterances, tiers)
speech = {data.name: (dev, test)} | {each.name: halves(each) for each in real}
models, grid = subjects(encoders, seed=seed), Grid(kinds, patience, sweeps)
found = {name: contest(models, *parts, grid, seeds) for name, parts in speech.items()}
scores = tables.stack(found, "corpus")

# %% tags=["remove-input"]
NAMES = FULL | {"arctic": "ARCTIC bdl", "arctic, slt": "ARCTIC slt", "librispeech": "LibriSpeech"}
full = pd.concat(recorded("scores").values()).replace({"corpus": NAMES})
SPAN = "Bars span the seeds and their 95% intervals over utterances."


def show(table, measure, note, folded=""):
    rows = tables.pool(select(table, measure=measure).drop(columns="settings"))
    rows["row"] = (rows["input"] + ": " + rows["method"]).str.removeprefix("none: ")
    label = {"BF": "word boundaries", "F": "word tokens"}[measure]
    page.figure(
        plot.ranked(rows, "row", "corpus", f"F of {label} (%)"),
        f"{note}: {label} in the test speech, by the input and the method. {SPAN}",
        folded=folded,
    )


three = full[full["corpus"].isin([*FULL.values(), "ARCTIC bdl"])]
show(three, "BF", "Recorded, on two synthetic corpora and ARCTIC's speaker bdl")
show(three, "F", "Recorded", "The same for tokens")
show(scores, "BF", "This run", "This run's boundaries")
show(scores, "F", "This run", "This run's tokens")
both = tables.stack({"recorded": full, "this run": scores}, "run")
page.table(
    select(both, input="trained")[["run", "corpus", "method", "settings"]].drop_duplicates(),
    "The settings that the development speech chose for the trained encoders.",
    wrapped=True,
    folded="The settings",
)
leads = {name: margins(own) for name, own in both.groupby(["run", "corpus"], sort=False)}
leads = select(tables.stack(leads, "run", "corpus"), input="trained")
page.estimates(
    leads[["run", "corpus", "method", *tables.MEASUREMENT]],
    "method",
    "The joined model's lead in boundary F over each of its parts, in points. The 95% intervals "
    "allow for the seeds and the utterances. ARCTIC and LibriSpeech are real speech.",
    wrapped=True,
)
by_corpus = select(leads, run="recorded").groupby("corpus", sort=False)["verdict"]
won = by_corpus.agg(lambda verdicts: (verdicts == "higher").all())
twins = select(full, measure="BF").pivot_table("value", "corpus", ["input", "method"], sort=False)
ahead = twins["untrained", PEAKS] > twins["trained", JOINED]
page.say(
    "Recorded: the joined model's lead over every one of its parts is above zero, with its whole "
    f"interval, on {listed(won.index[won])}. The untrained twins' two curves score more than it "
    f"does on {listed(ahead.index[ahead])}."
)

# %% [markdown]
# ### How much noise can the learner bear?
#
# To see why sound is so much harder, we spoil the true phonemes by degrees. A third of the errors
# replace a phoneme, a third drop one, and a third add one.

# %%
borne = noise.tolerance(true_words(phonemes(test), test), error_rates, sweeps, seeds)

# %% tags=["remove-input"]
page.figure(
    plot.curves(
        select(beside("noise", borne), measure="F").assign(measure="token F (%)"),
        x="rate",
        lines="model",
        rows="measure",
        columns="run",
        label="phoneme errors (%)",
        evenly=False,
    ),
    "Token F against the rate of errors in the phonemes. Bands span the seeds.",
)
curve = select(recorded("noise")["flickr8k"], model="bigram", measure="F").set_index("rate")[
    "value"
]
errors = select(full, input="trained", method="segmenter", measure="phoneme errors")
errors = errors.groupby("corpus", sort=False)["value"].mean()
page.say(
    f"On Flickr8k, one error in ten phonemes takes the bigram learner from {curve[0]:.0f} to "
    f"{curve[10]:.0f}. Read each of our units as the phone that it most often lies on, and their "
    f"error rate is {listed([f'{rate:.0f}% on {name}' for name, rate in errors.items()])}. They "
    "score better than this curve would have it, since their errors repeat and are scored with a "
    "tolerance."
)

# %% [markdown]
# ## How ambiguous may the world be?
#
# Each sentence of a new picture book names two things. We keep the speech as it is, and add things
# to the scene that nobody names. A narrow CNN0 learns from each book. It has **understood** a name
# if that name, said alone, picks its drawing from all of them, and has **cut it out** if its
# matchmaps give exactly that string.

# %%
learned = ambiguity.words_learned(clutter, amounts, seeds[:3])

# %% tags=["remove-input"]
known = tables.recorded("sound_to_words", "ambiguity")
for note, table in {"Recorded": known, "This run": learned}.items():
    if len(table):
        rows = table.query("measure != 'heard'").assign(row="names learned")
        page.figure(
            plot.curves(
                rows.assign(unnamed=rows["unnamed"].map("{} unnamed".format)),
                x="utterances",
                lines="unnamed",
                rows="row",
                columns="measure",
                label="utterances heard",
                height=2.3,
            ),
            f"{note}: the names learned against the amount of speech, for each number of unnamed "
            "things in a scene. Bands span the encoders, each trained from a seed of its own.",
        )
most = select(known, utterances=known["utterances"].max())
page.say(
    f"After {most['utterances'].max():,} utterances the learner has heard all "
    f"{value(most, 'heard', unnamed=0):.0f} names. It cuts out "
    f"{value(most, 'cut out', unnamed=0):.0f} if nothing goes unnamed, "
    f"{value(most, 'cut out', unnamed=1):.0f} if one thing does, and "
    f"{value(most, 'cut out', unnamed=7):.0f} if seven do. A blind guess would understand one."
    + " This run left the experiment out: give it some amounts."
    * learned.empty
)
results = {"vocabularies": vocabularies, "first_words": first_words, "scores": scores}
tables.save(
    "sound_to_words", **results, noise=borne, **{"ambiguity": learned} if len(learned) else {}
)
tables.save_left_out("sound_to_words", [*data.left_out, *left_out(real)])

# %% [markdown]
# ## What was found
#
# **Pictures pick out some words, but those words help the segmenter little.** The words that are
# tied to pictures are for what can be seen. In the picture book they are concrete nouns, as
# children's first words mostly are. With photos, colours and actions come as early as things. Most
# of the vocabulary's gain comes from the little words that are then found between them.
#
# **The right pictures add some points over the wrong ones, but counting alone does about as well.**
# On Flickr8k the lead over the wrong pictures is clear for the bigram model. For the unigram model
# its interval includes zero. Encoders that learned no meanings give nothing. The segmenter's own
# words, with *their* gaps, need no picture at all. All of this rests on two kinds of supervision
# that an infant lacks: the true times of the phones, and labelled development speech to tune the
# rules on.
#
# **On synthetic speech, joining beats each part. On real speech it does not.** There the units are
# wrong about most phones, so a word is seldom spelt the same way twice, and the segmenter only
# spoils good peaks. On real development speech we also tried heavier evidence, shorter units, and
# moving the units' ends to the peaks. None caught up. The best detector there needs no learning at
# all: two curves of the untrained networks.
#
# **Noise is the ideal learner's weak point.** It takes two tokens for one word only if they match
# exactly. Every learner from sound stays far below the one given phonemes.
#
# **Clutter is dear.** A single unnamed thing in each scene about halves the names learned from the
# same speech.

# %% [markdown]
# ## Where it breaks
#
# - The vocabulary is read off true phonemes. No run here earns one from the noisy units.
# - The seeds share one encoder, so their spread leaves out that of training. The units come from
#   the shipped encoders, which have heard only flite and Flickr8k.
# - The true phonemes are a ceiling on the input, and not on the method: they go to the same two
#   learners, and [the grammar](beyond_bigrams) would do better.
# - The real corpora are small, read from books, and aligned by machine.
# - In a fuller scene each thing is also harder to see, since the image network pools over the whole
#   picture. And less speech means fewer steps of learning.

# %% [markdown]
# ## Exercises
#
# Put your answer in place of `None`, and run the cell to check it. The learners here get some of
# the picture book's sentences, with letters for phonemes: `letters.lines()` shows them.

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the checks"}
letters = in_letters()
ear = np.random.default_rng(0).normal(60 - 5 * letters.boundaries, 5)


def f_with(weigh):
    """The unigram learner's token F on sentences in letters, given some function of the ear."""
    chain = segment(letters.corpus, Unigram(), sampler="site", sweeps=100, evidence=weigh(ear))
    return token_f(chain.segmentation, letters)


halved = np.interp(-curve[0] / 2, -curve, curve.index)
check_1 = Check(halved, "See the first panel of the figure on noise.", within=4)
check_2 = Check(
    lambda cost: len(set(steady(distances, np.array([7]), float(cost)))) == 1,
    "What does the last change save, in distance?",
)
check_3 = Check(
    lambda weigh: f_with(weigh) > f_with(np.zeros_like) + 5,
    "Take the logarithm of the ratio of the two normal densities.",
)

# %% [markdown]
# **1. Read a figure.** At what rate of errors, in percent, has the bigram learner on Flickr8k lost
# half of its token F?

# %% tags=["exercise"]
check_1(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
check_1(np.interp(-curve[0] / 2, -curve, curve.index))

# %% [markdown]
# **2. Lose patience.** Find a cost at which the seven frames of the worked example become a single
# unit.

# %% tags=["exercise"]
check_2(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# The last change saves a distance of 9 in each of two frames.
check_2(18.5)

# %% [markdown]
# **3. Change the model.** `ear` is the loudness at each site: 55 dB at a true boundary and 60 dB
# elsewhere, with normal noise of SD 5 dB. It is a poor detector. Write a function that turns
# loudness into evidence for a boundary, a log likelihood ratio, so that the joined model gains 5
# points on the segmenter.

# %% tags=["exercise"]
by_ear = Segmentation(letters.corpus, (ear < 55) | letters.corpus.final)
page.say(f"Ear: {token_f(by_ear, letters):.0f}. Segmenter: {f_with(np.zeros_like):.0f}.")
check_3(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# This is log N(x; 55, 5²) − log N(x; 60, 5²). The segmenter supplies the prior odds.
check_3(lambda x: (57.5 - x) / 5)

# %% [markdown]
# ## This run

# %% tags=["remove-input"]
colophon.colophon("sound_to_words", data.description, globals())
