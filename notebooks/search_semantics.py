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
# Following Khorrami & Räsänen (2021), we search the test utterances with each test utterance, by
# sound alone. Models of text then judge how alike in meaning the query and its results are.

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
# How many nearest, random and furthest utterances are judged for each query.
neighbours: int = 5
# Word vectors: spaCy's "en_core_web_lg", a word2vec file, or the name of a gensim download.
vectors: str = "en_core_web_lg"
# The sentence encoder, by its name on huggingface.co or its folder. This one is the paper's.
sbert: str = "sentence-transformers/paraphrase-distilroberta-base-v1"

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the imports"}
from pathlib import Path

from firstwords import tables
from firstwords.analysis.meanings import meanings
from firstwords.analysis.semantics import relatedness, search, srs, welch_tests
from firstwords.corpora.catalogue import captioned_pictures
from firstwords.figures import grounding as plot
from firstwords.figures import page
from firstwords.grounding.pairs import perceive
from firstwords.grounding.recipes import named_recipe
from firstwords.grounding.runs import compare, train

# %% [markdown]
# ## Searching by sound
#
# The models are made as in [the first chapter](training), from this page's own parameters.
# Two utterances are near if the cosine of
# their embeddings is high. Pictures play no part in the search.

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
results = search(models[0].trained, pairs["test"], k=neighbours, seed=seed)

# %% tags=["remove-input"]
page.say(
    f"This page ran on {data.description}: {len(data.test.lines):,} test utterances, and encoders "
    f"of width {width:g} trained by the {recipe} recipe. Here is the first of those utterances, "
    f"with what {models[0].encoder.upper()} finds for it."
)
page.captions(
    data.test,
    [0, *(results[kind][0, 0] for kind in ("nearest_other", "random", "furthest"))],
    ["query", "nearest, other picture", "random", "furthest"],
)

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
# **SBERT** embeds each whole caption, and its score is the cosine of the two embeddings.

# %%
texts = meanings(data.test.texts, vectors=vectors, sbert=sbert)


def judged(model):
    found = search(model, pairs["test"], k=neighbours, seed=seed)
    return relatedness(found, texts, pairs["test"].picture_of)


scores = compare(models, judged)
tables.save("search_semantics", relatedness=scores)

# %% tags=["remove-input"]
page.say(
    f"The word vectors are {Path(vectors).name}, and the sentence encoder is {Path(sbert).name}. "
    f"Content words left out for want of a vector: {len(texts.unknown)}. Captions with no content "
    f"word to score: {(texts.words[:, 0] < 0).sum()}."
)
page.figure(
    plot.relatedness(scores),
    "Likeness in meaning between a query and its nearest, random and furthest utterances, by "
    f"three measures. Each query has {neighbours} of each. “Other picture” leaves out the captions "
    "of the query's own picture. Bars, often hidden by the dots, are 95% intervals over pictures.",
)

# %% [markdown]
# ## Better than random?
#
# The comparison that matters is between the nearest captions *of other pictures* and random ones.
# An untrained encoder can win it too, since utterances that share words sound alike. What training
# adds is the gap between the filled and the hollow dots.

# %%
tests = compare(
    models, lambda model: welch_tests(search(model, pairs["test"], k=neighbours, seed=seed), texts)
)

# %% tags=["remove-input"]
tests["cell"] = [
    f"{r.d:.2f} (p {f'= {r.p:.3f}' if r.p > 1e-3 else '< 0.001'})" for r in tests.itertuples()
]
tests["encoder"] = tests["encoder"].str.upper()
page.table(
    tests.pivot_table("cell", ["encoder", "seed", "model"], "measure", "first", sort=False),
    "The nearest captions of other pictures against random ones: the effect size, Cohen's d, and "
    "the p-value of Welch's t-test.",
)
strict = tables.pool(scores).query("measure == 'srs_unshared'")
means = strict.groupby(["model", "neighbours"])["value"].mean()
page.say(
    "With shared words removed, the trained encoders' nearest captions of other pictures score "
    f"{means['trained', 'nearest_other']:.3f} on average. The untrained encoders' score "
    f"{means['untrained', 'nearest_other']:.3f}, and random captions "
    f"{means['trained', 'random']:.3f}. A query with no word left is not scored; of "
    f"{len(data.test.lines):,} queries, at least {strict['n'].min() // runs:,} were."
)

# %% [markdown]
# ## Where it breaks
#
# - Removing shared words is hardest on the best results: it takes away just the words that they
#   got right, and leaves the others to be judged.
# - The judges are models of text, and stand in for people.
# - Welch's test takes the queries to be independent, and captions of one picture are not. The
#   intervals in the figure allow for that, and the p-values do not.
# - In the picture book, things are related only by turning up in scenes of one theme, so there is
#   little meaning to find beyond the words themselves.
