"""Figures with controls, in Vega-Lite. A page carries its data and code, and needs no network."""

import functools
import io
import json
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import altair as alt
import matplotlib.image
import numpy as np
import pandas as pd
import vl_convert

from firstwords import privacy
from firstwords.corpora.phonemes import Segmentation
from firstwords.figures import page, theme
from firstwords.figures.segmentation import marked

_WIDTH, _LINES, _WORDS = 620, 8, 10
_MARKS = " A · is a missed boundary, and a | a wrong one."


@functools.cache
def _library() -> str:
    version = alt.SCHEMA_VERSION.rpartition(".")[0]
    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed", version)


def show(chart: Any, caption: str, sound: str = "", *, public: bool = False) -> None:
    """Show a chart. If there is an audio element, its time drives the chart's parameter `now`.

    A run on a user's own corpus withholds it, unless all its data are `public`.
    """
    styled = chart.configure(font="sans-serif", background="white").configure_view(stroke=None)
    spec = json.dumps(styled.configure_axis(grid=False).to_dict()).replace("<", "\\u003c")
    name, about = f"figure-{uuid.uuid4().hex}", escape(caption.partition(". ")[0])
    page.html(
        f'<figure class="interactive" id="{name}" aria-label="{about}"><div></div>{sound}'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
        f"<script>(() => {{{_library()}\n}})()</script>"
        f"""<script>vegaEmbed("#{name} > div", {spec}, {{actions: false, renderer: "svg"}})
        .then(({{view}}) => {{
          // After Back, a browser would restore a control's value without telling the chart.
          for (const control of document.querySelectorAll("#{name} :is(input, select)"))
            control.setAttribute("autocomplete", "off");
          const audio = document.querySelector("#{name} audio"), follow = () => {{
            view.signal("now", audio.currentTime).runAsync();
            if (!audio.paused) requestAnimationFrame(follow);
          }};
          if (audio) audio.onplay = audio.onseeked = follow;
        }})</script>""",
        public=public,
    )


def _chart(rows: Sequence[Mapping[str, Any]] | pd.DataFrame, **size: int) -> Any:
    return alt.Chart(
        alt.InlineData(json.loads(pd.DataFrame(rows).to_json(orient="records"))), **size
    )


def _slider(name: str, label: str, count: int, value: int = 0) -> Any:
    return alt.param(name, value, alt.binding_range(min=0, max=count - 1, step=1, name=f"{label} "))


def _lines(
    states: Sequence[tuple[str, Segmentation]], gold: Segmentation | None, count: int
) -> Any:
    """Under each state's title, its first utterances."""
    rows = [
        {"state": state, "row": row, "text": text}
        for state, (title, found) in enumerate(states)
        for row, text in enumerate([title, *marked(found, gold, count)])
    ]
    text = _chart(rows, width=360, height=22 * (count + 1)).mark_text(
        align="left", font="monospace", fontSize=14, limit=360, x=0
    )
    colour = alt.when("datum.row == 0").then(alt.value(theme.BLUE)).otherwise(alt.value(theme.INK))
    return text.encode(y=alt.Y("row:O", axis=None), text="text:N", color=colour)


def _bars(rows: Sequence[Mapping[str, Any]], title: str, top: float) -> Any:
    bars = _chart(rows, width=_WIDTH - 450, height=22 * _LINES).encode(
        alt.X("value:Q", title=title, scale=alt.Scale(domain=[0, top])),
        alt.Y("name:N", sort=None, title=None, axis=alt.Axis(minExtent=80, labelLimit=75)),
    )
    numbers = bars.mark_text(align="left", dx=3).encode(text=alt.Text("value:Q", format=".0f"))
    return bars.mark_bar(color=theme.SKY) + numbers


def gibbs_run(states: Mapping[str, Segmentation], gold: Segmentation | None, caption: str) -> None:
    """Step through some states of a chain, by their titles: the boundaries, and the lexicon."""
    counts = [Counter(map("".join, found.words())) for found in states.values()]
    lexicon = [
        {"state": state, "name": word, "value": times}
        for state, words in enumerate(counts)
        for word, times in words.most_common(_WORDS)
    ]
    most = 1.2 * max(max(words.values()) for words in counts)
    panels = (
        _lines(list(states.items()), gold, _LINES),
        _bars(lexicon, "tokens of the commonest words", most),
    )
    chart = alt.hconcat(*(panel.transform_filter("datum.state == step") for panel in panels))
    show(chart.add_params(_slider("step", "step", len(states))), caption + _MARKS * bool(gold))


def parameter_grid(
    found: Mapping[tuple[float, float], Segmentation],
    scores: Mapping[tuple[float, float], Mapping[str, float]],
    gold: Segmentation | None,
    caption: str,
) -> None:
    """Move over a grid of α₀ and p#, and see the utterances and scores, in percent, at each."""
    alphas, stops = (sorted(set(side)) for side in zip(*found, strict=True))
    grid = [(alpha, stop) for alpha in alphas for stop in stops]
    states = [(f"α₀ = {alpha:g}, p# = {stop:g}", found[alpha, stop]) for alpha, stop in grid]
    rows = [
        {"state": state, "name": name, "value": value}
        for state, point in enumerate(grid)
        for name, value in scores[point].items()
    ]
    private = privacy.policy().speech  # Then only the settings and their scores are shown.
    panels = [_lines(states, gold, 0 if private else _LINES)]
    if rows:
        panels.append(_bars(rows, "percent", 110))
    here = f"datum.state == alpha * {len(stops)} + stop"
    sliders = (
        _slider("alpha", "α₀", len(alphas), len(alphas) // 2),
        _slider("stop", "p#", len(stops), len(stops) // 2),
    )
    chart = alt.hconcat(*(panel.transform_filter(here) for panel in panels)).add_params(*sliders)
    if not private:
        show(chart, caption + _MARKS * bool(gold))
        return
    if rows:
        show(chart, caption, public=True)
    page.withheld()


def layer_curves(
    frames: np.ndarray,
    seconds: float,
    words: pd.DataFrame,
    curves: Mapping[tuple[str, str], tuple[np.ndarray, np.ndarray]],
    sound: str,
    caption: str,
) -> None:
    """Choose a layer and a curve, by their names, and see it over a spectrogram of some seconds."""
    matplotlib.image.imsave(png := io.BytesIO(), -frames.T[::-1].astype(float), cmap="gray")
    size = {"width": _WIDTH - 50, "height": 190}
    image = _chart([{"url": page.address("image/png", png)}], **size).mark_image(
        x=0, y=0, align="left", baseline="top", aspect=False, opacity=0.5, **size
    )
    scale = alt.Scale(domain=[0, seconds], nice=False)
    x, middle = (alt.X(f"{name}:Q", title="time (s)", scale=scale) for name in ("time", "middle"))
    rows = pd.concat(
        pd.DataFrame({"layer": layer, "curve": curve, "time": time.round(3), "z": z.round(2)})
        for (layer, curve), (time, z) in curves.items()
    )
    y = alt.Y("z:Q", title="z-score", scale=alt.Scale(domain=[-4, 6]))
    line = _chart(rows).mark_line(color=theme.BLUE, clip=True).encode(x, y)
    edges = _chart([{"time": time} for time in np.union1d(words["start"], words["end"])])
    labels = _chart(words[["label"]].assign(middle=(words["start"] + words["end"]) / 2))
    playhead = _chart([{"time": 0}]).transform_calculate(time="now")
    menus = [
        alt.param(
            name, options[len(options) // 2], alt.binding_select(options=options, name=f"{name} ")
        )
        for name in ("layer", "curve")
        for options in [rows[name].unique().tolist()]
    ]
    chart = alt.layer(
        image.encode(url="url:N"),
        edges.mark_rule(color=theme.RED).encode(x),
        labels.mark_text(y=-8, fontSize=12).encode(middle, text="label:N"),
        line.transform_filter("datum.layer == layer && datum.curve == curve"),
        playhead.mark_rule(color=theme.INK, strokeWidth=2).encode(x),
    )
    show(chart.add_params(*menus, alt.param("now", 0)), caption, sound)
