# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Beyond the bigram
#
# One word of context made the learner much better. *Using Context to Improve Word Segmentation*
# ends by predicting that more context would make it better still. **Would it? And if not, what is
# the learner missing?**
#
# We build the paper's two proposals, then a learner that sets its own hyperparameters, and last one
# that knows what words and phrases are shaped like.

# %% tags=["parameters", "hide-input"] mystnb={"code_prompt_show": "Show the parameters"}
# "brent", "english", "german", "spanish", "picture_book" or a file.
# "auto" is Brent, or the picture book if Brent is absent and FIRSTWORDS_OFFLINE is set.
corpus: str = "auto"
# For a file of your own: whether its spaces part "words" (the gold) or "units".
spaces: str = ""
# For a tagged or syllabified file: whether the units are "phonemes" or "syllables".
units: str = ""
# For ordinary spelling: "cmudict", "letters" or a pronouncing dictionary's file.
lexicon: str = ""
# For CHAT files: "all", or codes or roles such as "MOT,FAT". By default they are the adults.
speakers: str = ""
# For CHAT files: one target child's name or folder.
child: str = ""
# For CHAT files: the child's age in months, as in "12-24".
ages: str = ""
# For a file of phonemes with commas or full stops: "drop" them, or take them for "phonemes".
punctuation: str = ""
# For files that are not UTF-8: their encoding, as in "cp1252", or one file's, as in "a.txt=cp1252".
encoding: str = ""
# Use only this many utterances from the start of the corpus; 0 is all of them.
utterances: int = 1000
# The symbols that are vowels, for the grammar. If there are none, it infers them.
vowels: str = ""
# Sweeps of each chain.
sweeps: int = 40
# How many chains make a consensus.
chains: int = 2
# How many times to run each n-gram model.
runs: int = 3
# The seed of the first run. The others count up from it.
seed: int = 0

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the imports"}
from dataclasses import replace

import numpy as np
import pandas as pd

from firstwords import tables
from firstwords.corpora.catalogue import in_letters, transcript
from firstwords.corpora.phonemes import from_words
from firstwords.figures import page
from firstwords.figures import segmentation as plot
from firstwords.figures.exercises import Check
from firstwords.figures.verdicts import listed
from firstwords.privacy import quoted
from firstwords.publishing import colophon
from firstwords.segmentation import beyond, incremental, restaurant
from firstwords.segmentation.chains import Job
from firstwords.segmentation.consensus import consensus
from firstwords.segmentation.ensembles import ensemble
from firstwords.segmentation.experiments import measures, summarise, token_f
from firstwords.segmentation.grammar import Grammar, grammar_for
from firstwords.segmentation.methods import Method
from firstwords.segmentation.models import Bigram
from firstwords.segmentation.replication import seeds
from firstwords.segmentation.sampler import schedule
from firstwords.tables import value

# %% tags=["remove-input"]
colophon.recorded("comparison")

# %% [markdown]
# ## More context
#
# A **trigram** model stacks one more restaurant on the bigram's. Each pair of words $u, v$ has its
# own followers, and backs off to the followers of $v$:
#
# $$
# P(w \mid u, v) = \frac{n_{uvw} + \alpha_2 \, P(w \mid v)}{n_{uv} + \alpha_2}.
# $$
#
# A **bidirectional** model reads each utterance both ways. Two bigram models, each with its own
# tables, share one segmentation $s$, and we sample from their product:
#
# $$
# P(s) \propto P_{\rightarrow}(s) \, P_{\leftarrow}(s).
# $$
#
# Multiplying a model by one that agrees with it sharpens it, even if the second knows nothing new.
# So the control is **forward twice**, $P_{\rightarrow}(s) \, P_{\rightarrow}(s)$.
#
# ## Nothing to tune
#
# So far we have used Goldwater's hyperparameters. With a new language and no gold, there is nothing
# to choose them by. Bayes' rule needs no gold: the seating in the restaurants is evidence of
# $\alpha$, and the lengths of the words in the lexicon are evidence of $p_\#$. An **inferred**
# model resamples them as it goes, under vague priors.
#
# It also infers a **discount** $d$ for each level. The Pitman-Yor process takes $d$ from each table
# and gives it to new ones, which suits the many rare words of a real vocabulary. If $t_w$ of all
# $t$ tables serve $w$,
#
# $$
# P(w) = \frac{(n_w - d \, t_w) + (\alpha + d \, t) \, P_0(w)}{n + \alpha}.
# $$
#
# Every restaurant on this page uses this one function. A `house` is a restaurant, with $n$ `served`
# at $t$ `open` tables. A `dish` is a word, with $n_w$ `draws` at $t_w$ `tables`. $\alpha$ is the
# `strength`.

# %% tags=["remove-input"]
page.source(restaurant.odds.py_func)

# %%
reading = {"spaces": spaces, "units": units, "lexicon": lexicon, "punctuation": punctuation}
filters = {"speakers": speakers, "child": child, "ages": ages}
text = transcript(corpus, encoding=encoding, **reading, **filters).first(utterances)
tables.save_left_out("beyond_bigrams", text.left_out)
each_seed = beyond.by_seed(text, beyond.wider(sweeps), seeds(seed, runs))

# %% tags=["remove-input"]
page.say(
    f"This page ran on {text.description}: {len(text.corpus.ends):,} utterances, with {sweeps} "
    f"sweeps a chain. Runs of each n-gram model: {runs}, from seed {seed}. Any brackets span them."
)
SHOWN = ["P", "R", "F", "BF", "LF"] if text.gold else ["word length", "words an utterance"]
MAIN, LABEL = ("F", "token F (%)") if text.gold else ("word length", "word length (units)")
NINE = " P, R and F are of word tokens, BF of boundaries and LF of the lexicon, in percent."


def show(table, caption):
    rows = table[table["measure"].isin(SHOWN)]
    page.estimates(rows, "measure", caption + NINE * bool(text.gold), wrapped=True)


wider = summarise(
    ({"learner": row.learner}, {row.measure: row.value}) for row in each_seed.itertuples()
)
show(wider, "The n-gram models. The ideal bigram is that of the earlier chapters.")

# %% [markdown]
# ## Does more context help?
#
# Two models with one seed start from the same random boundaries, so we compare them seed by seed. A
# gain counts as *higher* or *lower* only if its 95% interval leaves out zero.

# %%
recorded = beyond.paired(tables.recorded("comparison", "seeds"), beyond.PREDICTIONS)
gains = beyond.paired(tables.select(each_seed, measure=MAIN), beyond.PREDICTIONS)


# %% tags=["remove-input"]
def contrasts(table):
    return table.assign(contrast=table["model"] + "\n− " + table["against"])


both = pd.concat([recorded, gains]) if text.gold else recorded
page.figure(
    plot.ranked(contrasts(both), "contrast", "corpus", "gain in token F (points)", 0),
    "What each wider model gains on its rival, with a 95% interval if there are several runs. "
    "The named corpora are recorded "
    "runs on all their utterances, with five seeds and 200 sweeps.",
)
for (model, against), own in recorded.groupby(["model", "against"], sort=False):
    verdicts = own.groupby("verdict")["corpus"].agg(lambda names: listed(names.str.capitalize()))
    said = "; ".join(f"{verdict} on {names}" for verdict, names in verdicts.items())
    page.say(f"Recorded, “{model}” against “{against}”: {said}.")

# %% [markdown]
# So we find no support for either prediction. In the recorded runs the trigram model beats the
# bigram on no corpus. Reading both ways helps on one, hurts on another, and makes no clear
# difference on the rest. The two directions share nearly all their counts, so the second has little
# to add. On Brent, the paper's corpus, neither model differs clearly from the bigram, so [the
# scorecard](../book/scorecard.md) calls both comparisons unclear.
#
# Inference costs something too, as the table at the end shows. It picks the hyperparameters that
# explain the *phonemes* best, and those need not be the ones that give true words.
#
# ## Asking many samples
#
# A chain's last state is one draw from the posterior, with all its accidents. It is safer to keep
# many samples, from several chains, and to answer with the segmentation whose *expected* token F
# against them is highest. That is **minimum Bayes risk** decoding. The consensus need not be any of
# the samples. Here each of three makes a mistake of its own:

# %%
samples = ["look atthe doggie", "look at the dog gie", "lookat the doggie"]
boundaries = [from_words([sample.split()]).boundaries for sample in samples]
agreed = consensus(from_words([["lookatthedoggie"]]).corpus, np.packbits(boundaries, axis=1))
page.say(agreed.lines()[0])

# %% [markdown]
# The bigram model with inferred hyperparameters and this decoding is the rival for what follows.

# %%
rival = Bigram(inferred=True)
bigram = ensemble(Job(text.corpus, rival, schedule("block", sweeps, rival), seed), chains)

# %% tags=["remove-input"]
(alpha0, d0), (alpha1, d1) = bigram.chains[0].levels
page.say(
    f"Its first chain ended with α₀ = {alpha0:,.0f} and a discount of {d0:.2f} in the lexicon, "
    f"α₁ = {alpha1:,.2f} and a discount of {d1:.2f} after a word, and p# = "
    f"{bigram.chains[0].p_stop:.2f}. Goldwater set α₀ = {rival.alpha0:,.0f}, α₁ = "
    f"{rival.alpha1:,.0f} and p# = {rival.p_stop:g}, with no discounts."
)

# %% [markdown]
# ## The shape of words and phrases
#
# An n-gram learner has nowhere to keep a piece that is smaller than a word, or a whole phrase. So
# it takes *-ing* for a word, and often *look at* too.
#
# An **adaptor grammar** gives it more places. It is a set of rules, and
# each category marked as remembered has a restaurant of its own. A remembered category either
# repeats a whole string that it has served before, or follows its rule to make a new one.
#
# Our rules make three assumptions, which are those of Johnson et al. (2014).
#
# - **Phrases recur**, at three levels above the word, so *look at* need not pass for one.
# - **Words are made of syllables**: an onset of consonants, a nucleus of vowels and a coda. Those
#   at a word's edges are learned apart, so what starts and ends utterances teaches what can start
#   and end words.
# - **Function words** have one syllable, and stand at one edge of a phrase. A short trial of each
#   side tells which explains the corpus better.
#
# The vowels come from Sukhotin's algorithm, which looks for two classes of units that alternate.
# Alone it takes English *t* for a vowel, so we try several starts and refine what they give.

# %%
grammar = grammar_for(text, vowels or None, units)
best = ensemble(Job(text.corpus, grammar, schedule("block", sweeps, grammar), seed), chains)

# %% tags=["remove-input"]
first = best.jobs[0].model
rules = first.rules()
page.table(
    pd.DataFrame(
        {"category": name, "is made of": rule, "remembered": "yes" * (name in rules.cached)}
        for name, rule in rules.rules.items()
    ),
    "The first chain's rules. ? is optional, + is one or more, and | parts alternatives. An "
    "utterance is one or more of Top. A Stray, with no vowel, is a last resort.",
    folded="The rules",
)
if first.vowels:
    page.say(
        f"The vowels, as {'given' if vowels else 'inferred'}: {quoted(' '.join(first.vowels))}"
    )
margin = abs(best.evidence["left"] - best.evidence["right"])
page.say(
    f"It put function words on the {first.function_words}, where the trial's log probability was "
    f"higher by {margin:,.0f}. A trial is one short chain, so a small margin may be chance."
)
found = {beyond.RIVAL: bigram.segmentation, "best": best.segmentation}
plot.examples(found, text.gold)
final = summarise(({"learner": name}, measures(each, text.gold)) for name, each in found.items())
show(final, f"One run of each. Chains in its consensus: {chains}.")

# %% [markdown]
# Our words differ from Johnson's, which remember only onsets, nuclei and codas. Given phonemes,
# every other chain builds a word from a remembered *stem* and an optional *ending*, and the rest
# remember its last syllable instead. The two kinds make different mistakes, and the consensus
# drops many of both.
#
# ## What is each assumption worth?
#
# We take them away one at a time.

# %%
settled = replace(grammar, function_words=first.function_words)
ablation = incremental.scores(text, beyond.ablations(settled, sweeps), [seed])

# %% tags=["remove-input"]
full = tables.select(tables.recorded("comparison", "ablation"), measure=MAIN)
sources = {"all of Brent, recorded": full, "this run": tables.select(ablation, measure=MAIN)}
whole = value(ablation if not text.gold else full, MAIN, learner="everything")
page.figure(
    plot.ranked(tables.stack(sources, "source"), "learner", "source", LABEL, whole),
    "The grammar with one thing changed. Each run is the consensus of two chains, but for the last "
    "row. The dotted line is the whole grammar. The recorded bars span three seeds, and this run "
    "has one.",
)
tables.save("beyond_bigrams", scores=pd.concat([wider, final]), gains=gains, ablation=ablation)

# %% [markdown]
# On all of Brent, two things matter far more than the rest: syllables, and several levels of
# phrases. With either gone, the other cannot make up for it. Each remaining choice is worth little,
# and some no more than the spread between seeds. Function words gave Johnson et al. a clear gain,
# but here taking them away makes no clear difference.
#
# The other rows keep the search that was chosen for the whole grammar, so a collapse may overstate
# what an assumption is worth to a model built without it.
#
# ## On whole corpora
#
# We developed the grammar on Phillips and Pearl's English alone, so that column flatters it. Its
# rules and settings were then frozen, and only after that were the other three corpora scored.
# Johnson's assumptions were first published with results on Brent, so German and Spanish are the
# cleanest tests.

# %% tags=["remove-input"]
everything = tables.recorded("comparison", "models")
batch = everything[everything["learner"].isin(tables.recorded("comparison", "seeds")["learner"])]
page.estimates(
    tables.select(batch, measure="F").drop(columns="measure"),
    "corpus",
    "Recorded token F in percent, with the range over five seeds. A consensus is of four chains. "
    "Where the last row is blank, the inferred vowels matched our own list, which is "
    "model-labelled, and being told them gives the same run.",
)
page.estimates(
    tables.select(batch, measure="seconds").drop(columns="measure"),
    "corpus",
    "Recorded seconds of processor time a run, summed over its chains.",
    digits=0,
    ranges=False,
    folded="The seconds that each took",
)
f = tables.select(everything, measure="F").pivot_table("value", "learner", "corpus", sort=False)
published = tables.recorded("published", "grammars")
on_brent = tables.select(everything, corpus="brent", learner="best", measure="F").iloc[0]
record = published["value"].max()
page.say(
    f"On Brent the grammar averages {on_brent['value']:.1f}, and its seeds score from "
    f"{on_brent['low']:.1f} to {on_brent['high']:.1f}. The published adaptor grammars, which are "
    "told the vowels, have "
    + " and ".join(f"{row.value:g} ({row.paper})" for row in published.itertuples())
    + "."
    + " The better of these lies within our range, so we do not claim to beat it."
    * bool(on_brent["low"] <= record <= on_brent["high"])
)
for label, other in {
    "the bigram model with the same decoding and inference": f.loc[beyond.RIVAL],
    "the best other model on each corpus": f[~f.index.str.startswith("best")].max(),
}.items():
    leads = [
        f"{lead:+.1f} on {name.capitalize()}" for name, lead in (f.loc["best"] - other).items()
    ]
    page.say(f"Against {label}, it has {listed(leads)}.")

# %% [markdown]
# ## What was found
#
# **More context is not what the learner lacked. Structure is.** In the recorded runs a trigram
# never beats the bigram, and reading both ways rarely does. A learner that expects words to be made
# of syllables, and to come in phrases, beats every other on all four corpora, with nothing tuned to
# any but English.

# %% [markdown]
# ## Where it breaks
#
# - The wider n-gram models are harder to sample than the bigram, and get no more sweeps. Some of
#   their loss may be the sampler's.
# - Nothing tells the grammar which of its levels is "the word". It gets that from the short
#   function words and from word edges. In a language of long words and simple syllables the level
#   can slip down towards the syllable, and it then cuts too much.
# - Its chains do not converge. Each settles among analyses like its first, and their log
#   probabilities stay far apart. The scores belong to the model and this search together.
# - The assumptions are mild but not neutral. Function words of one syllable and endings in place of
#   prefixes suit these three languages better than they would some others.
# - It needs varied speech. On the picture book, with its few words in fixed frames, it can take a
#   consonant for a vowel and put function words on the wrong side, and simpler grammars do better.
# - It holds the whole corpus in mind, as no child does. [The next chapter](incremental_learners)
#   takes that away.

# %% [markdown]
# ## Exercises
#
# Put your answer in place of `None`, and run the cell to check it. The learners here get some of
# the picture book's sentences, with letters for phonemes: `letters.lines()` shows them.

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the checks"}
letters = in_letters()


def f_of(grammar):
    """A short chain's token F on some of the picture book's sentences, spelt in letters."""
    found = Method(grammar, schedule("block", 20, grammar)).segment(letters.corpus)
    return token_f(found, letters)


def agreed_on(samples):
    found = [from_words([sample.split()]) for sample in samples]
    return consensus(found[0].corpus, np.packbits([s.boundaries for s in found], axis=1)).lines()[0]


ablated = tables.select(tables.recorded("comparison", "ablation"), measure="F")
check_1 = Check(
    value(ablated, "F", learner="one level of phrases"), "See the recorded dots.", within=3
)
check_2 = Check(
    lambda samples: agreed_on(samples) == "a big red ball" not in samples,
    "Let each sample be wrong in a different place.",
)
check_3 = Check(lambda grammar: f_of(grammar) > 72, "Where would “and the” go, with no phrases?")

# %% [markdown]
# **1. Read a figure.** What token F does the grammar have on all of Brent with only one level of
# phrases?

# %% tags=["exercise"]
check_1(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
check_1(value(ablated, "F", learner="one level of phrases"))

# %% [markdown]
# **2. Outvote the errors.** Write some segmentations of `abigredball`, none of them right, whose
# consensus is `a big red ball`.

# %% tags=["exercise"]
check_2(None)  # a list of strings with spaces

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
check_2(["abig red ball", "a bigred ball", "a big redball", "a big red ba ll"])

# %% [markdown]
# **3. Change the model.** This grammar has syllables and no more. Give it what it needs for a token
# F above 72. `collocations` is its number of levels of phrases, and `function_words` may be
# `"left"` or `"right"`.

# %% tags=["exercise"]
plain = Grammar(vowels=tuple("aeiou"), collocations=0, function_words="none", shape="clusters")
page.say(f"It has {f_of(plain):.0f}.")
check_3(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# Phrases give the collocations somewhere else to go, and English has its little words on the left.
check_3(replace(plain, collocations=3, function_words="left"))

# %% [markdown]
# ## This run

# %% tags=["remove-input"]
colophon.colophon("beyond_bigrams", text.description, globals())
