# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Do neighbours mean the same?
#
# A model that answers "a puppy on the grass" with some other puppy has understood, but recall
# counts it wrong. **Has the model put utterances with related meanings close together, even when
# they describe different pictures and share no word?**
#
# Following Khorrami & Räsänen (2021), we search a corpus with each of its utterances, by sound
# alone. Models of text then judge how alike in meaning the query and its results are.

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
# How many nearest, random and furthest utterances are judged for each query.
neighbours: int = 5
# The utterances to show with what they find, by their numbers in the corpus.
queries: list[int] = [0, 3]
# Word vectors: spaCy's "en_core_web_lg", a word2vec file, or the name of a gensim download.
vectors: str = "en_core_web_lg"
# The sentence encoder, by its name on huggingface.co or its folder. This one is the paper's.
sbert: str = "sentence-transformers/paraphrase-distilroberta-base-v1"
# Whether to embed sound and photos from a corpus that is not built in. Mind whose they are.
media: bool = False

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the imports"}
import numpy as np
import pandas as pd

from firstwords import tables
from firstwords.analysis.findings import learned
from firstwords.analysis.listeners import LOG_MEL
from firstwords.analysis.meanings import meanings_of
from firstwords.analysis.scripts import script
from firstwords.analysis.semantics import relatedness, search, srs
from firstwords.analysis.subjects import subjects, survey
from firstwords.corpora.speech import aligned_speech, left_out
from firstwords.figures import cards, page, verdicts
from firstwords.figures import layers as plot
from firstwords.figures.exercises import Check
from firstwords.figures.theme import named
from firstwords.grounding.model import embed_speech
from firstwords.grounding.saved import load
from firstwords.privacy import file_name, quoted
from firstwords.publishing import colophon
from firstwords.publishing.first_chapter import trained_under

# %% tags=["remove-input"]
colophon.recorded("search_semantics")

# %% [markdown]
# ## Searching by sound
#
# By default we study the three encoders that [learned from Flickr8k](training) and come with this
# book. Two utterances are near if the cosine of their embeddings is high. Pictures play no part in
# the search. Most other speech models have no embedding, so for those we take the mean and spread
# over time of each node of the top layer. For the log-mel input, whose means are zero, that leaves
# the spread of each band.
#
# It is too easy to find another caption of the same picture, or the same sentence from another
# speaker. We call these the query's own *topic*, and also search with it left out.

# %%
corpora = aligned_speech(corpus, compared, utterances=utterances, tiers=tiers)
tables.save_left_out("search_semantics", left_out(corpora))
models = subjects([model, *encoders], trained_under(trained), seed=seed)
texts = {each.name: meanings_of(each, vectors=vectors, sbert=sbert) for each in corpora}
speech = corpora[0]
results = search(models[0].trained, script(speech), k=neighbours, seed=seed)

# %% tags=["remove-input"]
verdicts.ran_on(corpora, [each.name for each in models])
page.say(f"Here is what {named(models[0].name)} finds.")
for query in queries:
    query %= len(speech.clips)
    kinds = {named(kind): results[kind][query, 0] for kind in list(results)[1:]}
    cards.utterances(speech, {"query": query} | kinds, media=media)

# %% [markdown]
# ## Two judges
#
# The **semantic relatedness score** (SRS) looks at content words: nouns, verbs and adjectives.
# Each of the query's $N$ words $r_i$ picks the word $c_j$ of the result whose word vector is
# closest to its own:
#
# $$
# \mathrm{SRS} = \frac{1}{N} \sum_{i=1}^{N} \max_j \cos(r_i, c_j).
# $$
#
# A model could score well just by matching words that sound the same. So we compute it a second
# time **without shared words**, which leaves only what the remaining words mean.

# %% tags=["remove-input"]
page.source(srs)

# %% [markdown]
# Try it on four words with made-up vectors, in which a puppy is nearly a dog.

# %%
toy = {"dog": [1, 0, 0], "puppy": [0.8, 0.6, 0], "grass": [0, 1, 0], "car": [0, 0, 1]}
cosines = np.array(list(toy.values())) @ np.array(list(toy.values())).T


def toy_srs(query, result, shared=True):
    words = (np.array([list(toy).index(word) for word in text.split()]) for text in (query, result))
    return float(srs(*words, cosines, shared=shared))


page.say(
    f"“dog grass” finds “puppy grass”: SRS is {toy_srs('dog grass', 'puppy grass'):.1f}, and "
    f"without the shared word {toy_srs('dog grass', 'puppy grass', shared=False):.1f}."
)

# %% [markdown]
# **SBERT** embeds each whole caption, and its score is the cosine of the two embeddings.


# %%
def judged(speech):
    played, read = script(speech), texts[speech.name]

    def measure(listener):
        return relatedness(search(listener, played, k=neighbours, seed=seed), read, speech.topics)

    return survey(models, measure)


everywhere = tables.stack({each.name: judged(each) for each in corpora}, "corpus")
scores = tables.select(everywhere, corpus=speech.name)
tables.save("search_semantics", relatedness=everywhere)

# %% tags=["remove-input"]
page.say(
    f"The word vectors are {file_name(vectors)}, and the sentence encoder is {file_name(sbert)}."
)
unjudged = {
    name: {
        "words with no vector": len(read.unknown),
        "such as": quoted(", ".join(read.unknown[:3])),
        "utterances with no content word": read.wordless,
        "queries with no SRS, at most": len(read.words)
        - tables.select(everywhere, corpus=name)["n"].min(),
    }
    for name, read in texts.items()
}
page.table(
    pd.DataFrame(unjudged).T.rename_axis("corpus"),
    "What SRS cannot judge. It is left out, and never scored as 0. Taking away the shared words "
    "can leave a query with none.",
    wrapped=True,
)
LEGEND = "Bars, often hidden by the dots, are 95% intervals from resampling topics."
page.figure(
    plot.relatedness(tables.select(scores, statistic="mean"), "neighbours", "mean cosine"),
    f"Likeness in meaning between a query and its nearest, random and furthest utterances, on "
    f"{speech.name}. Each query has {neighbours} of each. {LEGEND}",
)

# %% [markdown]
# ## Better than random?
#
# We test each kind of neighbour against the random ones. The test that matters is that of the
# nearest utterances *on other topics*. An untrained encoder can pass it too, since utterances that
# share words sound alike, and so can the log-mel input. What training adds is its lead over both.


# %% tags=["remove-input"]
def show_tests(table, kind, folded=""):
    down = ["encoder", "seed", "model"] if table["seed"].nunique() > 1 else ["encoder", "model"]
    wide = tables.select(table, neighbours=kind).pivot(
        index=[*down, "measure"], columns="statistic"
    )
    cells = [
        f"{row['value', 'd']:.2f} ({row['low', 'd']:.2f} to {row['high', 'd']:.2f}), "
        + (f"p = {row['value', 'p']:.3f}" if not row["value", "p"] < 1e-3 else "p < 0.001")
        for _, row in wide.iterrows()
    ]
    keys = wide.index.to_frame(index=False).map(named).assign(cell=cells)
    page.table(
        keys.pivot_table("cell", down, "measure", "first", sort=False),
        f"“{named(kind).capitalize()}” against random, on {speech.name}: the effect size, Cohen's "
        "d, with its 95% interval, and the p-value of Welch's t-test.",
        wrapped=True,
        folded=folded,
    )


def show_corpora(table, note=""):
    effects = tables.select(table, neighbours="nearest_other", statistic="d")
    page.figure(
        plot.relatedness(effects, "corpus", "Cohen's d"),
        f"{note}The nearest utterances on other topics against random ones, as an effect size. A "
        f"larger corpus, or one on fewer subjects, has nearer neighbours to offer. {LEGEND}",
    )


show_tests(scores, "nearest_other")
show_tests(scores, "nearest", "The same with the query's own topic left in")
show_tests(scores, "furthest", "The same for the furthest")
if len(corpora) > 1:
    show_corpora(everywhere)

# %% [markdown]
# ## What was found
#
# This comes from the recorded run of the shipped encoders, with one seed each, on Flickr8k's test
# captions as flite speaks them and on [three sets of real speech](#the-four-answers).
#
# **Yes, on the synthetic speech that they learned from, and mostly through shared words.** Without
# those words, little is left of the lead over the untrained twins.
#
# **On people reading from books, training more often hurts than helps.** On LibriSpeech it hurts
# every encoder under every judge. A likely reason is given below: there, telling the voices apart
# is enough to find the subject.

# %% tags=["remove-input"]
full = tables.recorded("search_semantics", "relatedness")
show_corpora(full, "Recorded. ")
effects = tables.select(full, neighbours="nearest_other", statistic="d")
gains = learned(effects)
for measure, rows in tables.select(gains, corpus="flickr8k").groupby("measure", sort=False):
    page.say(
        f"On Flickr8k, by {named(measure)}, the trained encoders have a d of "
        f"{rows['value'].min():.2f} to {rows['value'].max():.2f}. That is "
        f"{rows['gain'].min():.2f} to {rows['gain'].max():.2f} more than the stronger of the "
        "untrained twin and the input."
    )
read_aloud = tables.select(effects, corpus="librispeech", measure="sbert", encoder="cnn0")
before, after = (
    tables.value(read_aloud, "sbert", model=state) for state in ("untrained", "trained")
)
page.say(f"On LibriSpeech, training takes CNN0's d by SBERT from {before:.2f} to {after:.2f}.")
verdicts.counts(
    gains,
    ["corpus"],
    "Recorded: how often a trained encoder is higher or lower than the stronger of its twin and "
    "the input, over three encoders and three judges.",
)

# %% [markdown]
# ## Where it breaks
#
# - The real corpora are read from books, on subjects that no photo taught. They test what the
#   encoders make of other voices and other words at once.
# - Each of the two LibriSpeech speakers reads one chapter, so whatever tells the voices apart, even
#   the log-mel input, also seems to know the subject. Training teaches an encoder to ignore the
#   voice, and so may cost it that clue.
# - Removing shared words is hardest on the best results: it takes away just the words that they
#   got right, and leaves fewer for the others to choose from.
# - The judges are models of text, and stand in for people.
# - Welch's test takes the queries to be independent, and captions of one picture are not. The
#   intervals allow for that, and the p-values do not.
# - In the picture book, things are related only by turning up in scenes of one theme, so there is
#   little meaning to find beyond the words themselves.

# %% [markdown]
# ## Exercises
#
# Put your answer in place of `None`, and run the cell to check it.

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the checks"}
cnn0, sounds = load("flickr8k-cnn0")[0].trained, LOG_MEL.prepare(speech.clips[:100])


def kept(change):
    """The share of utterances that CNN0 still finds, among all, after a change to their frames."""
    changed = [np.array(change(frames.copy())) for frames in sounds]
    found = (embed_speech(cnn0, changed) @ embed_speech(cnn0, sounds).T).argmax(axis=1)
    return np.mean(found == np.arange(len(sounds)))


own = tables.select(effects, corpus="flickr8k", encoder="cnn0", model="trained")
check_1 = Check(own["value"].min(), "It is in the recorded figure, on the top row.", within=0.15)
check_2 = Check(
    lambda pair: toy_srs(*pair) > 0.99 and toy_srs(*pair[::-1]) < 0.9,
    "Every word of the query must find itself, but not every word of the result.",
)
check_3 = Check(
    lambda change: (
        np.array_equal(np.sort(change(sounds[0].copy()), 0), np.sort(sounds[0], 0))
        and kept(change) < 0.5
    ),
    "Keep every frame, and change their order more thoroughly.",
)

# %% [markdown]
# **1. Read a figure.** On Flickr8k, what is the trained CNN0's effect size under the judge that is
# hardest on it?

# %% tags=["exercise"]
check_1(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# That judge is SRS without shared words.
check_1(tables.select(own, measure="srs_unshared")["value"].item())

# %% [markdown]
# **2. Probe the judge.** SRS is not symmetric. From the four toy words, make a query and a result
# that score 1, but under 0.9 when they change places.

# %% tags=["exercise"]
check_2(None)  # such as ("dog grass", "puppy")

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# SRS asks only whether the query's words are matched, so a result loses nothing by saying more.
check_2(("dog", "dog car"))

# %% [markdown]
# **3. Change what the model hears.** Does CNN0 match utterances by their stock of sounds, or by
# sequences of them? Write a function that reorders an utterance's frames, an array of shape (time,
# bands), so that the model recognises fewer than half. `kept` measures it. Swapping the halves is
# not enough: why?


# %% tags=["exercise"]
def swapped(frames):
    return np.roll(frames, len(frames) // 2, axis=0)


page.say(f"With their halves swapped, {kept(swapped):.0%} are recognised.")
check_3(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# The maximum over time forgets where a word was, but each filter needs its frames in order.
check_3(lambda frames: np.random.default_rng(0).permutation(frames))

# %% [markdown]
# ## This run

# %% tags=["remove-input"]
colophon.colophon("search_semantics", speech.description, globals())
