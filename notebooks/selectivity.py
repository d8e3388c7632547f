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
# Khorrami & Räsänen (2021) says that they need no telling: a learner that has to match what it
# hears with what it sees will come to represent such units on the way. Their paper asks four
# questions, and so do we.
#
# 1. **Do phones, syllables and words all emerge in one model?**
# 2. **In single nodes, or in patterns across a layer?**
# 3. **In all three architectures?**
# 4. **On real speech too?**
#
# We first run the measures on this page's corpus. [The answers](#the-four-answers) then come from
# a recorded run on more speech, synthetic and real.

# %% tags=["parameters", "hide-input"] mystnb={"code_prompt_show": "Show the parameters"}
# "picture_book" (built in), "flickr8k", or a folder of audio files with TextGrids.
corpus: str = "picture_book"
# More corpora to set beside it. "auto" is arctic and librispeech, if the data folder has them.
compared: list[str] = ["none"]
# Tiers that are not called words, syllables or phones, as in "words=ortho", or "auto".
tiers: list[str] = ["auto"]
# At most so many utterances of each corpus, or 0 for all.
utterances: int = 0
# A model of your choice: a name on huggingface.co, a folder of `firstwords train`, or a .py file.
model: str = ""
# The grounded encoders to set beside it, or "none".
encoders: list[str] = ["flickr8k-cnn0", "flickr8k-cnn1", "flickr8k-rnn"]
# A profile, such as "demo": the encoders that the first chapter trains under it are added.
trained: str = ""
# The seed of all sampling, and of the untrained twin of a model that is not one of ours.
seed: int = 0
# A type counts if it has this many tokens. The measures with no classifier take this many of each.
min_tokens: int = 50
# The classifiers take at most this many tokens of each type.
max_tokens: int = 60
# Takes the place of min_tokens, if it is lower, where corpora are compared.
compared_tokens: int = 20
# The SVM's penalty for an error, C.
penalty: float = 10.0
# How many neighbours vote in the KNN.
neighbours: int = 15

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the imports"}
import numpy as np
from sklearn.svm import SVC

from firstwords import tables
from firstwords.analysis.battery import Probes
from firstwords.analysis.findings import MAIN, best_layers, correlations, counterparts, learned
from firstwords.analysis.meanings import content_types
from firstwords.analysis.nodes import d_prime_and_psi
from firstwords.analysis.probes import best_node
from firstwords.analysis.sampling import matched_types, sample_tokens, surviving_types
from firstwords.analysis.scripts import script
from firstwords.analysis.selectivity import Selectivity
from firstwords.analysis.subjects import subjects, survey
from firstwords.corpora.speech import aligned_speech, left_out
from firstwords.figures import layers as plot
from firstwords.figures import page, phones, verdicts
from firstwords.figures.exercises import Check
from firstwords.figures.theme import named
from firstwords.publishing import colophon
from firstwords.publishing.first_chapter import trained_under

# %% tags=["remove-input"]
colophon.recorded("selectivity")

# %% [markdown]
# ## From frames to tokens
#
# We know when each unit is said, so we can cut a layer's activations at the true boundaries. A
# *token*, such as one utterance of the word "dog", becomes the mean of its frames. Its *type* is
# which word it is.
#
# By default we study the three encoders that [learned from Flickr8k](training) and come with this
# book. Each has an untrained twin, which is the same network as it was before its first step.

# %%
probes = Probes(min_tokens, penalty, neighbours, seed)
fewest = min(min_tokens, compared_tokens)
speech, *others = aligned_speech(corpus, compared, utterances=utterances, tiers=tiers)
tables.save_left_out("selectivity", left_out((speech, *others)))
models = subjects([model, *encoders], trained_under(trained), seed=seed)
types = surviving_types(speech, least=min_tokens, most=max_tokens, content=content_types(speech))
alike = matched_types([speech, *others], least=fewest, most=max_tokens) if others else []

played = script(speech, least=fewest, most=max_tokens)
study = Selectivity(played, sample_tokens(played, types, seed), probes)

# %% tags=["remove-input"]
verdicts.ran_on([speech, *others], [each.name for each in models])
verdicts.types(
    types[types["unit"].isin(study.tokens["unit"])],
    f"The types of {speech.name} that have at least {min_tokens} tokens. Content words are those "
    "that a tagger of English mostly takes for nouns, verbs or adjectives. A unit with too few "
    "types to compare is left out.",
)

# %% [markdown]
# ## The paper's four measures
#
# **d′** asks whether single nodes tell types apart. For types $i$ and $j$, and a node $n$ with mean
# $\mu$ and variance $\sigma^2$ over a type's tokens,
#
# $$
# d'_{ijn} = \frac{\mu_{in} - \mu_{jn}}{\sqrt{(\sigma_{in}^2 + \sigma_{jn}^2) / 2}}.
# $$
#
# A layer's d′ is the root mean square over its nodes, averaged over all pairs of types. Take one
# node, which gives 0, 1 and 2 for three tokens of one type, and 3, 4 and 5 for another's. The means
# are three standard deviations apart:

# %%
two_types = np.array([[[0.0], [1.0], [2.0]], [[3.0], [4.0], [5.0]]])  # (types, tokens, nodes)
d_prime, psi = d_prime_and_psi(two_types, weights=np.ones((1, 2, 3)))
page.say(f"d′ = {d_prime[0]:.2f}")

# %% [markdown]
# The other three look at the pattern across a whole layer.
#
# - **Purity** asks whether the types form clusters by themselves. k-means makes as many clusters as
#   there are types. The purest cluster takes its commonest type, the next purest takes one of those
#   left, and so on. Purity is the mean share of a cluster's tokens that are of its type, over five
#   runs.
# - A **linear SVM** asks whether flat boundaries can part the types.
# - A **nearest-neighbour classifier** (KNN) asks whether boundaries of any shape can.
#
# The classifiers are tested on a fifth of the sentences, which they were not fitted on. Their score
# is the unweighted average recall (UAR), in which every type counts the same.

# %%
scores = survey(models, study.scores, chance=study.scores(None))

# %% tags=["remove-input"]
LEGEND = (
    "Layer 0 is the log-mel input, and chance is that input with its labels shuffled. Bands are "
    "95% intervals from resampling utterances."
)


def only(table, measures):
    """The rows of some measures in that order, for all but the content words."""
    table = table[table["unit"] != "content word"]
    return tables.stack(
        {m: tables.select(table, measure=m).drop(columns="measure") for m in measures}, "measure"
    )


page.figure(
    plot.layers(only(scores, MAIN), "measure"),
    f"The four measures against the layer, on {speech.name}. {LEGEND}",
)

# %% [markdown]
# A random network already mixes its input in ways that a classifier can use, and its deep layers
# hear more context than one frame of log-mel does. So beating the input proves little. The
# evidence for the hypothesis is a solid line that rises above both the input and the dashed line of
# its own colour.

# %% tags=["remove-input"]
BEST = (
    "Each model's best layer. In brackets is its stronger rival: the input, or the best layer of "
    f"its untrained twin. {verdicts.MARKS} Taking the best of several layers flatters a model and "
    "its twin alike, but not the input."
)


def gains(table, measures):
    return learned(best_layers(only(table, measures)))


verdicts.table(gains(scores, MAIN), ["measure", "encoder"], BEST)

# %% [markdown]
# ## One node, or many?
#
# d′ averages over all nodes, so a few sharp ones among many silent ones hardly move it. For a
# direct test we add a classifier that may consult only **one node for each type**. If it does as
# well as the SVM, each type has a node of its own. If it does much worse, the code is spread out.

# %% tags=["remove-input"]
page.source(best_node)
page.figure(
    plot.layers(only(scores, ["node", "svm"]), "measure"),
    f"One node for each type, above the whole layer, on {speech.name}. {LEGEND}",
)

# %% [markdown]
# ## Two checks on the probes
#
# A classifier learns, and could be given credit that the network has not earned. **ABX** has
# nothing to fit. It takes a token X, another token A of its type and a token B of some other type,
# and asks whether X is nearer to A than to B.
#
# For the **control**, each classifier is fitted and tested again with the labels shuffled. If
# anything leaked from its training tokens to its test tokens, it would beat chance.

# %% tags=["remove-input"]
page.figure(
    plot.layers(only(scores, ["abx", "svm_control", "knn_control"]), "measure"),
    f"ABX by cosine distance, and the two controls, on {speech.name}. A and B never come from X's "
    f"sentence, and speakers and contexts are not matched. {LEGEND}",
)
controls = only(scores, ["svm_control", "knn_control"])
luck = 1 / controls["unit"].map(types["unit"].value_counts())
page.say(
    f"Of these {len(controls)} controls, {(controls['low'] > luck).sum()} have their whole "
    f"interval above chance. By luck alone, about {0.025 * len(controls):.0f} would."
)

# %% [markdown]
# ## What the paper left out
#
# The authors computed four more things, and say in words how they relate to what they kept.
#
# - The **selectivity index** (PSI) is the share of nodes and pairs of types for which a t-test
#   finds a difference at the 5% level.
# - The **cosine distance** between tokens is averaged within types and across them.
# - **WAR** weights each type's recall by its frequency in the corpus. That estimates the share of
#   all the corpus's tokens that would be got right.
# - **Content words** were analysed apart, since pictures may teach nouns better than "the".

# %% tags=["remove-input"]
page.figure(
    plot.layers(only(scores, ["psi", "cosine_within", "cosine_across", "svm_war"]), "measure"),
    f"The measures that the paper left out, on {speech.name}. {LEGEND}",
    folded="PSI, cosine distances and WAR, layer by layer",
)
if len(words := scores[scores["unit"].str.endswith("word") & scores["measure"].isin(MAIN)]):
    page.figure(
        plot.layers(words, "measure"),
        f"All words beside content words, on {speech.name}. Fewer types make an easier task. "
        + LEGEND,
        folded="Content words, layer by layer",
    )
page.figure(
    plot.counterparts(counterparts(scores)),
    f"Each measure that was left out against the one that was kept, on {speech.name}. A dot is one "
    "unit in one layer.",
)
related = correlations(scores)
both = {"this page": related, "recorded, Flickr8k": tables.recorded("selectivity", "correlations")}
page.estimates(
    tables.stack(both, "run").rename(columns={"left_out": "left out", "paper": "the paper says"}),
    "run",
    "Pearson's r over the dots. The 95% intervals take the dots to be independent, which layers of "
    "one network are not.",
    digits=2,
    wrapped=True,
)

# %% [markdown]
# ## Inside a layer
#
# Scores hide which phones are hard. A layer that knows something of phonetics should mistake a
# phone for one of its own kind, and keep the kinds apart.

# %% tags=["remove-input"]
confusions = survey(models, study.confusions, chance=study.confusions(None))
maps = survey(models, study.maps, chance=study.maps(None))
readable = best_layers(tables.select(scores, unit="phone", measure="svm", model="trained"))
for best in readable.itertuples():
    mine = "unit == 'phone' and (encoder == 'log-mel' or encoder == @best.encoder and seed == @run)"
    run = next(each.seed for each in models if each.name == best.encoder)
    name, first = named(best.encoder), best.Index == 0
    page.figure(
        phones.confusions(confusions.query(mine).query("layer in (0, @best.layer)")),
        f"What the SVM takes each phone for, in the best layer of {name}, on {speech.name}. Phones "
        "of one colour are of one class. The grey scale is stretched to show rare errors.",
        folded="" if first else f"Confusions of {name}",
    )
    page.figure(
        phones.maps(maps.query(mine)),
        f"A map of the phones in each layer of {name}, on {speech.name}. Each stands at the mean "
        "of its tokens, on the two axes along which those means differ most. Every panel has its "
        "own scale.",
        folded="" if first else f"Maps of {name}",
    )

# %% [markdown]
# ## Comparing corpora
#
# Ten types are easier to tell apart than a hundred. So where corpora are compared, each gives only
# as many of its most frequent types, with as many tokens each, as all of them can.


# %%
def matched_scores(corpus, types):
    played = script(corpus, least=fewest, most=max_tokens)
    settings = Probes(fewest, penalty, neighbours, seed)
    study = Selectivity(played, sample_tokens(played, types, seed), settings)
    return only(survey(models, study.scores, chance=study.scores(None)), [*MAIN, "abx"])


pairs = {each.name: (each, own) for each, own in zip([speech, *others], alike, strict=False)}
matched = {name: matched_scores(*pair) for name, pair in pairs.items()}


# %% tags=["remove-input"]
def as_counts(types):
    return types.rename(columns={"frequency": "value", "taken": "n"})


def show_comparison(matched, kept, note=""):
    verdicts.types(kept, f"{note}The matched types of each corpus.")
    for measure in dict.fromkeys(["purity", *MAIN]):
        page.figure(
            plot.layers(tables.select(matched, measure=measure), "corpus", label=named(measure)),
            f"{note}{named(measure)} on each corpus, with matched types. {LEGEND}",
            folded="" if measure == "purity" else f"The same for {named(measure)}",
        )
    verdicts.table(gains(matched, ["purity"]), ["corpus", "encoder"], f"{note}Purity. {BEST}")


saved = {"selectivity": scores, "correlations": related, "types": as_counts(types)}
saved |= {"confusions": confusions, "maps": maps.melt(list(maps)[:-2], var_name="axis")}
if others:
    matched = tables.stack(matched, "corpus")
    kept = tables.stack({name: own for name, (_, own) in pairs.items()}, "corpus")
    saved |= {"corpora": matched, "matched_types": as_counts(kept)}
    show_comparison(matched, kept)
else:
    page.say("This run had one corpus. The recorded run below had four.")
tables.save("selectivity", **saved)

# %% [markdown]
# (the-four-answers)=
# ## What was found
#
# These come from the recorded run of the shipped encoders, on Flickr8k's test captions as flite
# speaks them and on real speech. There is one seed of each encoder.
#
# ### 1. Do all three units emerge in one model?
#
# **Yes, though for phones not by every measure.** Training draws the tokens of each unit into
# clusters, and in the CNNs phones are purest a layer before syllables and words. A linear probe
# shows this least, since it can read the units from a random network nearly as well. By d′, no
# layer tells phones apart as well as the input does.

# %% tags=["remove-input"]
full = tables.recorded("selectivity", "selectivity")
page.figure(
    plot.layers(only(full, MAIN), "measure"), f"Recorded: the four measures on Flickr8k. {LEGEND}"
)
counts = tables.recorded("selectivity", "types")["unit"].value_counts(sort=False)
page.say(f"The types were {verdicts.listed([f'{n} {unit}s' for unit, n in counts.items()])}.")
won = gains(full, MAIN)
for encoder, rows in tables.select(won, measure="purity").groupby("encoder"):
    clear = tables.select(rows, verdict="higher")
    where = [
        f"{r.unit}s ({r.value:.2f} against {r.rival:.2f}, layer {r.layer})"
        for r in clear.itertuples()
    ]
    page.say(
        f"{named(encoder)} has purer clusters than both its twin and the input for "
        f"{verdicts.listed(where, empty='no unit')}."
    )
phone = (
    tables.select(best_layers(full), unit="phone", measure="d_prime")
    .groupby("model")["value"]
    .max()
)
page.say(
    f"By d′ it is otherwise: no layer has more than {phone['trained']:.2f} for phones, and the "
    f"log-mel input has {phone['input']:.2f}."
)

# %% [markdown]
# ### 2. In single nodes, or in patterns?
#
# **Mostly in patterns.** A whole layer always beats one node a type. But the gap narrows with depth
# in the CNNs, whose top layers have nodes for single words, and above all for content words. d′
# misses these, and the RNN has next to none.

# %% tags=["remove-input"]
page.figure(
    plot.layers(only(full, ["node", "svm"]), "measure"),
    f"Recorded: one node for each type, above the whole layer, on Flickr8k. {LEGEND}",
)
for unit, rows in best_layers(tables.select(full, model="trained")).groupby("unit", sort=False):
    one, whole = (
        tables.select(rows, measure=m).nlargest(1, "value").iloc[0] for m in ("node", "svm")
    )
    page.say(
        f"{unit.capitalize()}s: one node a type reaches at most {one['value']:.0%}, in layer "
        f"{one['layer']} of {named(one['encoder'])}. The best whole layer reaches "
        f"{whole['value']:.0%}."
    )

# %% [markdown]
# ### 3. In all three architectures?
#
# **Yes for syllables and words.** For phones the evidence in the RNN is weaker: only its clusters
# beat both rivals. It and CNN1 were trained for fewer epochs than CNN0, so these results do not
# rank the architectures.

# %% tags=["remove-input"]
verdicts.table(won, ["measure", "encoder"], f"Recorded, on Flickr8k. {BEST}")
verdicts.tally(won, "encoder", "the stronger of its untrained twin and the input")

# %% [markdown]
# ### 4. On real speech too?
#
# **Mostly, and with a smaller lead.** The trained encoders beat both rivals in most comparisons.
# Those that they lose are of d′ for phones, where the input is again the best.
#
# The encoders have heard only flite. Here they listen to people reading: speaker bdl of CMU ARCTIC,
# and two speakers of LibriSpeech. ARCTIC's speaker slt stands apart, because one of flite's voices
# is named after her and very likely built from her recordings. The real corpora were aligned by
# machine, so some of their tokens are cut in the wrong place.

# %% tags=["remove-input"]
real = tables.recorded("selectivity", "corpora")
kept = tables.recorded("selectivity", "matched_types").rename(columns={"n": "taken"})
show_comparison(real, kept, "Recorded. ")
verdicts.tally(gains(real, MAIN), "corpus", "the stronger of the untrained twin and the input")

# %% [markdown]
# That tests *transfer* to real speech. Whether the units emerge when a network *learns* from real
# speech is **not tested** here. It needs the Flickr Audio download:
#
# ```sh
# firstwords data flickr_audio
# firstwords train --data flickr_audio --out human
# firstwords chapter selectivity -p corpus arctic -p model human
# ```
#
# ### Beside a model that was taught to transcribe
#
# wav2vec 2.0 is far larger, has heard real speech, and in this version was trained on transcripts.
# It shows what the measures give for a network that is known to hold phones and words.

# %% tags=["remove-input"]
beside = tables.recorded("selectivity", "wav2vec2")
page.figure(
    plot.layers(only(beside, MAIN), "measure"),
    "Recorded: the grounded encoders beside wav2vec2-base-960h, on ARCTIC's speaker bdl, whom none "
    "of them has heard. Depth is a share of each model's layers, and 0 is the log-mel input. Bands "
    "are 95% intervals.",
)
verdicts.table(
    gains(beside, ["purity", "svm"]),
    ["measure", "encoder"],
    f"Recorded. {BEST}",
    folded="As a table",
)

# %% [markdown]
# ## Where it breaks
#
# - The tokens were cut at their true boundaries, which the network is never given. [The next
#   chapter](temporal_dynamics) asks whether it finds them.
# - Most frequent words have one syllable, so the syllable and word panels share much of their data.
# - With a small vocabulary a phone may occur in only a few words, and a layer that knows the words
#   will then seem to know the phone.
# - A trained CNN's top layer is silent most of the time. Its nodes count as 0 for most pairs of
#   types, so its d′ can fall to chance while single nodes still pick out words.
# - That a classifier can read a unit from a layer does not show that the network uses it.
# - The intervals allow for the choice of utterances, and not for the seed of the training run.

# %% [markdown]
# ## Exercises
#
# Put your answer in place of `None`, and run the cell to check it.


# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the checks"}
def d_of(by_type):
    return d_prime_and_psi(np.array(by_type, float), np.ones((1, *np.shape(by_type)[:2])))[0][0]


def parted(by_type):
    tokens, labels = np.concatenate(by_type), np.repeat([0, 1], len(by_type[0]))
    return (
        SVC(kernel="linear", C=1e4, max_iter=10**6).fit(tokens, labels).score(tokens, labels) == 1
    )


loudness, jitter = np.random.default_rng(0).normal(size=(2, 2, 50, 1))
cloud = 5 * loudness + np.array([[[1, -1]], [[-1, 1]]]) + 0.1 * jitter * [1, -1]
purity = tables.select(full, encoder="cnn0", model="trained", unit="word", measure="purity")
tops = purity["layer"][purity["high"] >= purity["value"].max()].tolist()
check_1 = Check(lambda layer: layer in tops, "Follow the solid blue line.")
check_2 = Check(
    lambda by_type: parted(by_type) and d_of(by_type) < 0.5,
    "Let both nodes vary much more within a type than between the types, and together.",
)
check_3 = Check(
    lambda weights: d_of(cloud @ np.reshape(weights, (2, -1))) > 5,
    "What do the two nodes have in common, and how could it cancel?",
)

# %% [markdown]
# **1. Read a figure.** In the recorded run on Flickr8k, which layer of the trained CNN0 has the
# purest clusters of words?

# %% tags=["exercise"]
check_1(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
check_1(purity.nlargest(1, "value")["layer"].item())

# %% [markdown]
# **2. Set two measures at odds.** Make up a layer with two types, three tokens of each and two
# nodes, in which a straight line parts the types although d′ is below 0.5.

# %% tags=["exercise"]
check_2(None)  # a nested list of shape (types, tokens, nodes)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# The types lie on two parallel diagonals. Either node alone sees them overlap.
check_2([[[0, 1], [5, 6], [10, 11]], [[1, 0], [6, 5], [11, 10]]])

# %% [markdown]
# **3. Change the model.** In `cloud`, two nodes both follow the loudness of a token, and differ a
# little by its type. Add a linear layer, `cloud @ weights`, that lifts d′ above 5. It adds no
# information, so what does that say of d′?

# %% tags=["exercise"]
page.say(f"As it is, d′ = {d_of(cloud):.2f}.")
check_3(None)  # two weights

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# The difference cancels the loudness. d′ tells how a code is laid out, not how much it holds.
check_3([1, -1])

# %% [markdown]
# ## This run

# %% tags=["remove-input"]
colophon.colophon("selectivity", speech.description, globals())
