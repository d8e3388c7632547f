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
#
# We first try the detectors on this page's corpus. [The answers](#the-boundary-answers) then come
# from a recorded run on more speech, synthetic and real.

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
# What the peak threshold is chosen for: "r_value", or "f" as in the paper.
criterion: str = "r_value"
# The highest threshold that is tried, in standard deviations. The authors stop at 2.5.
max_threshold: float = 6.0
# The layer whose threshold curves are drawn, and on which the two ways of scoring are compared.
layer: int = 3
# Whether to embed sound from a corpus that is not built in. Mind whose voices they are.
media: bool = False

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the imports"}
import numpy as np
import pandas as pd

from firstwords import tables
from firstwords.analysis.boundaries import TOLERANCE, r_value
from firstwords.analysis.curves import rise
from firstwords.analysis.dynamics import AUTHORS_HIGHEST, Dynamics
from firstwords.analysis.findings import against, learned, tuned_layers
from firstwords.analysis.listeners import LOG_MEL
from firstwords.analysis.reductions import entropy, magnitude
from firstwords.analysis.scripts import script
from firstwords.analysis.subjects import subjects, survey
from firstwords.corpora.speech import aligned_speech, left_out
from firstwords.figures import cards, interactive, page, sound, verdicts
from firstwords.figures import layers as plot
from firstwords.figures.exercises import Check
from firstwords.figures.theme import named
from firstwords.grounding.logmel import FRAME_SECONDS, normalise
from firstwords.publishing import colophon
from firstwords.publishing.first_chapter import trained_under

# %% tags=["remove-input"]
colophon.recorded("temporal_dynamics")

# %% [markdown]
# ## Three curves
#
# Like Khorrami & Räsänen (2021), we reduce a layer's activations $a_n[t]$, over its $N$ nodes, to
# one number a frame. The **magnitude** says how strongly the layer responds, and the **entropy**
# how evenly the response is spread:
#
# $$
# m[t] = \sqrt{\sum_n a_n[t]^2}, \qquad
# h[t] = -\frac{1}{\log N} \sum_n p_n[t] \log p_n[t],
# $$
#
# where $p_n[t]$ is node $n$'s share of the summed activations. A share cannot be negative, but the
# values of the log-mel input, an LSTM or a transformer can. For those we first subtract the lowest
# value in the utterance. The input has each band's mean taken away, so its magnitude is a distance
# from the mean spectrum, and is high in silence too.
#
# A boundary is guessed where either curve rises most steeply.

# %% tags=["remove-input"]
page.source(magnitude, entropy, rise)

# %% [markdown]
# Here is a layer of two nodes. One is active for three frames, and then the other joins in.

# %%
toy, length = np.array([[1.0, 0.0]] * 3 + [[1.0, 1.0]] * 3), np.array([6])
worked = {"magnitude": magnitude(toy), "entropy": entropy(toy, length)}
worked["its rise to the next frame"] = np.append(rise(worked["entropy"], length), np.nan)
page.table(pd.DataFrame(worked).T.rename_axis("frame"), "The rise peaks at the change.", digits=2)

# %% [markdown]
# The third curve is a linear **regression** from the activations to a bump at each true boundary.
# It is *supervised*: it shows that the layer holds the information, and not that a learner could
# find it unaided.
#
# [One rule](../book/manual/analysing.md#from-frames-to-seconds) gives each frame its time.

# %%
corpora = aligned_speech(corpus, compared, utterances=utterances, tiers=tiers)
tables.save_left_out("temporal_dynamics", left_out(corpora))
models = subjects([model, *encoders], trained_under(trained), seed=seed)
studies = {each.name: Dynamics(script(each), criterion, max_threshold, seed) for each in corpora}
speech, study = corpora[0], studies[corpora[0].name]

# %% tags=["remove-input"]
verdicts.ran_on(corpora, [each.name for each in models])
example = study.example()
(frames,) = LOG_MEL.prepare([speech.clips[example]])
heard = study.traces(LOG_MEL, example)
shown = "word" if "word" in study.units else study.units[0]
interactive.layer_curves(
    normalise(frames.astype(float)),
    len(frames) * FRAME_SECONDS,
    tables.select(speech.tokens, utterance=example, unit=shown),
    {
        (str(n or "log-mel"), named("regression") if name == shown else f"rise of the {name}"): line
        for (n, name), line in (heard | study.traces(models[0].trained, example)).items()
        if name in ("magnitude", "entropy", shown)
    },
    cards.player(speech, example, media=media),
    f"One curve of the trained {named(models[0].name)} over a spectrogram, with the true {shown} "
    "boundaries in red. Choose a layer and a curve, and play the utterance if it has a player.",
)
for each in {each.name: each for each in models}.values():
    after, before = (heard | study.traces(n, example) for n in (each.trained, each.untrained))
    for unit in study.units:
        title = f"{named(each.name)}, with {unit} boundaries"
        said = tables.select(speech.tokens, utterance=example, unit=unit)
        page.figure(
            sound.curves(frames, said, unit, after, before),
            f"The three curves of every layer of {title} in red. Each curve is z-scored, and drawn "
            "at a height of its own over the spectrogram.",
            folded=f"Every layer of {title}",
        )

# %% [markdown]
# ## Scoring the peaks
#
# A peak counts as a boundary if it stands above its surroundings by some threshold. It is a hit if
# a true boundary lies within the tolerance, and each true boundary can be hit only once. The start
# and end of the speech are left out, since anyone can find those.
#
# Guessing everywhere earns a high recall and a fair F. The **R-value** punishes that: it is the
# closeness to the point where every boundary is hit and none is added.
#
# The sentences are dealt to three parts. The regression is fitted on one, the threshold is chosen
# on another, and only the third is scored.

# %%
found = {name: survey(models, each.scores, chance=each.chance()) for name, each in studies.items()}
everywhere = tables.stack(found, "corpus")
scores = found[speech.name]

# %% tags=["remove-input"]
sizes = [f"{len(study.script.utterances(part)):,}" for part in ("fit", "tune", "test")]
tolerances = [f"{1000 * seconds:.0f} ms for {unit}s" for unit, seconds in TOLERANCE.items()]
page.say(
    f"The parts have {sizes[0]}, {sizes[1]} and {sizes[2]} utterances. The tolerance is "
    f"{verdicts.listed(tolerances)}."
)
LEGEND = (
    "Layer 0 is the log-mel input. Chance is as many boundaries as there really are, placed at "
    "random. Bands are 95% intervals from resampling utterances."
)
for measure in dict.fromkeys([criterion, "r_value", "f", "precision", "recall"]):
    peaks = tables.select(scores, detector="peaks", measure=measure)
    page.figure(
        plot.layers(peaks, "curve", label=named(measure)),
        f"The {named(measure)} of each curve's peaks against the layer, on {speech.name}. {LEGEND}",
        folded="" if measure == criterion else f"The same for {named(measure)}",
    )

# %% [markdown]
# ## What a layer's clock allows
#
# Those lines mix what a layer knows with how often it speaks. A layer with a frame every 80 ms
# cannot come within 20 ms of every boundary, and one that has few peaks is saved from guessing too
# often. So each layer gets three yardsticks on its own frames.
#
# - The **ceiling** is an oracle that picks just the frames that hit.
# - The **random** detector picks as many frames in each utterance as the peaks did.
# - The **periodic** detector spaces that many evenly, like a metronome. Units are of roughly one
#   length, so this is the harder one to beat.

# %% tags=["remove-input"]
for unit in study.units:
    page.figure(
        plot.detectors(tables.select(scores, measure=criterion, unit=unit), named(criterion)),
        f"{unit.capitalize()} boundaries in {speech.name}: each model between its ceiling and the "
        f"blind detectors, which have the trained model's rate. {LEGEND}",
        folded="" if unit == study.units[0] else f"The same for {unit}s",
    )


def margins(table, measure):
    """Each model's layer that tuned best, against its twin and the input, and the metronome."""
    best = tables.select(tuned_layers(table), measure=measure)
    untaught = learned(tables.select(best, detector="peaks"))
    metronome = against(tables.select(best, model="trained"), "detector", "peaks", "periodic")
    return tables.stack({"twin or input": untaught, "periodic": metronome}, "rival is")


MARGINS = (
    "The layer that did best on the tuning part, with its rival in brackets: the stronger of the "
    f"untrained twin and the input, or the periodic detector. {verdicts.MARKS}"
)
DOWN = ["curve", "encoder", "rival is"]
verdicts.table(margins(scores, criterion), DOWN, f"The {named(criterion)}. {MARGINS}")

# %% [markdown]
# ## How much hangs on the threshold?

# %% tags=["remove-input"]
chance = tables.select(study.chance(), measure=criterion).drop(columns=["detector", "measure"])
curves = survey(models, lambda each: study.threshold_curves(each, layer), chance=chance)
page.figure(
    plot.thresholds(curves, named(criterion)),
    f"The {named(criterion)} at each threshold, on the scored part of {speech.name}, for layer "
    f"{layer} or the nearest that a model has. No threshold was chosen from these curves. Bands "
    "are 95% intervals.",
)
chosen = tables.select(scores, measure="threshold")["value"]
page.say(
    f"Of the {len(chosen)} thresholds that were chosen for all the layers, "
    f"{(chosen > AUTHORS_HIGHEST).sum()} lie above the authors' highest, {AUTHORS_HIGHEST:g}, and "
    f"{(chosen == study.thresholds[-1]).sum()} are our highest, {max_threshold:g}."
)

# %% [markdown]
# ## The authors' scoring
#
# Their code differs from ours in five ways. It tunes the threshold and fits the regression on the
# utterances that it scores, and it gives the edges of an utterance as free hits. Its precision
# divides by the true boundaries plus the false ones, not by those found. And it tries fewer
# thresholds. We make one change after another.

# %%
# The model has to listen again, so one of ours is taken if there is one.
tried = models[min(bool(model), len(models) - 1)]
steps = study.leniency(tried.trained, layer)

# %% tags=["remove-input"]
page.estimates(
    steps[["curve", "scoring", "unit", *tables.MEASUREMENT]].sort_values("curve", kind="stable"),
    "unit",
    f"F in percent for layer {steps['layer'].max()} of the trained {named(tried.name)}, on "
    f"{speech.name}, with 95% intervals. Each row keeps the changes above it.",
    scale=100,
    wrapped=True,
)
moves = 100 * steps.pivot_table("value", "scoring", ["unit", "curve"], sort=False).diff()[1:]
told = [f"{name}, {row.min():+.1f} to {row.max():+.1f}" for name, row in moves.iterrows()]
page.say(
    f"In points of F, over all units and curves: {'; '.join(told)}. "
    f"All together: {moves.sum().min():+.1f} to "
    f"{moves.sum().max():+.1f}."
)

# %% [markdown]
# ## Comparing corpora


# %% tags=["remove-input"]
def show_corpora(table, measure, note=""):
    for curve in ("magnitude", "entropy", "regression"):
        peaks = tables.select(table, detector="peaks", measure=measure, curve=curve)
        page.figure(
            plot.layers(peaks, "corpus", label=f"{named(measure)} of the {named(curve)}"),
            f"{note}The peaks of the {named(curve)} on each corpus. {LEGEND}",
            folded="The same for the entropy" if curve == "entropy" else "",
        )


if len(corpora) > 1:
    show_corpora(everywhere, criterion)
    verdicts.table(margins(everywhere, criterion), ["corpus", *DOWN], MARGINS, folded="As a table")
else:
    page.say("This run had one corpus. The recorded run below had four.")
tables.save("temporal_dynamics", boundaries=everywhere, thresholds=curves, scoring=steps)

# %% [markdown]
# (the-boundary-answers)=
# ## What was found
#
# These come from the recorded run of the shipped encoders, with one seed each, on Flickr8k's test
# captions as flite speaks them and on [three sets of real speech](#the-four-answers).

# %% tags=["remove-input"]
full = tables.recorded("temporal_dynamics", "boundaries")
show_corpora(full, "r_value", "Recorded. ")
won = margins(full, "r_value")
verdicts.table(won, ["corpus", *DOWN], f"Recorded. The R-value. {MARGINS}", folded="As a table")
page.say(
    "Each encoder's best layer meets those rivals for every unit on every corpus. The table counts "
    "the comparisons."
)
verdicts.counts(won, ["curve", "rival is"], "Recorded, by the R-value.")

# %% [markdown]
# **Training makes boundaries easier to read out, but a learner does not get them for nothing.** The
# supervised regression gains from training on synthetic speech, and less reliably on real speech.
# The magnitude and the entropy beat the metronome, but they lose to the untrained twin or the input
# more often than they beat both. So in these encoders, unsupervised peaks do not in general
# *emerge* from learning. The clear exception is the entropy of the RNN's last LSTM, which comes to
# mark syllables and words.

# %% tags=["remove-input"]
twins = won[won["rival is"] == "twin or input"]
for unit, rows in tables.select(twins, corpus="flickr8k").groupby("unit"):
    free = rows[rows["curve"] != "regression"].nlargest(1, "value").iloc[0]
    page.say(
        f"{unit.capitalize()}s in Flickr8k: the best unsupervised curve is the {free['curve']} of "
        f"layer {free['layer']} of {named(free['encoder'])}, with an R-value of "
        f"{free['value']:.2f}. The stronger of its twin and the input has {free['rival']:.2f}, and "
        f"the best regression {rows['value'].max():.2f}."
    )
beside = tables.recorded("temporal_dynamics", "wav2vec2")
page.figure(
    plot.layers(
        tables.select(beside, detector="peaks", measure="r_value"), "curve", label="R-value"
    ),
    "Recorded: the grounded encoders beside wav2vec2-base-960h, which was trained on transcripts, "
    "on ARCTIC's speaker bdl. Depth is a share of each model's layers, and 0 is the log-mel input.",
)

# %% [markdown]
# ## Where it breaks
#
# - Every word boundary is also a syllable and a phone boundary, so a good detector of phones gets
#   some credit for words.
# - The blind detectors are told how many peaks each utterance had, and where its speech begins and
#   ends. They are yardsticks, and not learners.
# - An LSTM can only answer a boundary after hearing it. We do not allow for that delay.
# - The paper keeps only the final state of the last LSTM. The curves of that layer are our
#   extension.
# - Subtracting the lowest value before taking the entropy is a choice, and not a fact about the
#   network.
# - The real corpora's boundaries come from a forced aligner, whose errors count against every
#   detector.

# %% [markdown]
# ## Exercises
#
# Put your answer in place of `None`, and run the cell to check it.

# %% tags=["hide-input"] mystnb={"code_prompt_show": "Show the checks"}
rng = np.random.default_rng(0)
sounds = np.eye(8)[[0, 3, 1, 6, 2]].repeat([4, 7, 5, 3, 6], axis=0) + 0.05 * rng.random((25, 8))
changes = set(np.flatnonzero(np.diff(sounds.argmax(axis=1))))
read = tables.select(full, corpus="flickr8k", encoder="cnn0", model="trained", detector="peaks")
read = tables.select(read, unit="word", curve="regression", measure="r_value")

check_1 = Check(read.set_index("layer")["value"].idxmax(), "See the recorded regression figure.")
check_2 = Check(
    lambda found: (
        r_value(np.array([100, found, 100])) > 0 >= r_value(np.array([100, found + 1, 100]))
    ),
    "Try r_value(np.array([hits, found, true])).",
)
check_3 = Check(
    lambda curve: set(np.argsort(curve(sounds.copy()))[-len(changes) :]) == changes,
    "Compare each frame with the next, node by node.",
)

# %% [markdown]
# **1. Read a figure.** In the recorded run on Flickr8k, from which layer of the trained CNN0 does
# the regression read word boundaries best?

# %% tags=["exercise"]
check_1(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
check_1(read.nlargest(1, "value")["layer"].item())

# %% [markdown]
# **2. Game a score.** A detector hits all of 100 true boundaries by guessing often. What is the
# most guesses that it can make and still have an R-value above 0? What is its F by then?

# %% tags=["exercise"]
check_2(None)

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
most = max(n for n in range(100, 1000) if r_value(np.array([100, n, 100])) > 0)
page.say(f"With {most} guesses F is still {2 * 100 / (100 + most):.2f}.")
check_2(most)

# %% [markdown]
# **3. Change the detector.** In `sounds`, of shape (frames, nodes), one node after another takes
# over, and neither the magnitude nor the entropy notices. Write a curve, with a value between each
# two frames, whose highest values are those boundaries.

# %% tags=["exercise"]
check_3(None)  # a function of the frames

# %% tags=["solution", "hide-cell"] mystnb={"code_prompt_show": "Show the solution"}
# The paper's curves forget which nodes are active. The distance between frames does not.
check_3(lambda frames: magnitude(np.diff(frames, axis=0)))

# %% [markdown]
# ## This run

# %% tags=["remove-input"]
colophon.colophon("temporal_dynamics", speech.description, globals())
