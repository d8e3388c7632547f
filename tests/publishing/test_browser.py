"""The built site in a real browser, from disk, on a phone's screen."""

import shutil

import nbformat
import pytest
import yaml
from playwright.sync_api import expect, sync_playwright

from firstwords.corpora.phonemes import from_words
from firstwords.figures import interactive
from firstwords.publishing.chapters import chapters
from firstwords.sources import ROOT

CONTENTS = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
PAGES = [CONTENTS["root"], *(c["file"] for part in CONTENTS["parts"] for c in part["chapters"])]
CONTROLS = ".interactive :is(input, select)"
# Text outside code that still has TeX in it
RAW_MATHEMATICS = """() => {
  const text = document.querySelector("article").cloneNode(true);
  text.querySelectorAll("pre, code, script, mjx-container").forEach((each) => each.remove());
  return text.textContent.match(/\\\\[([a-z].{0,30}|\\$.{0,30}\\$/g) ?? [];
}"""


@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not program:
        pytest.skip("needs chromium or google-chrome on PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser):
    """A page that fails its test if it logs an error, or asks for more than the site's files."""
    context, faults = browser.new_context(viewport={"width": 375, "height": 740}, offline=True), []
    page = context.new_page()
    page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
    page.on("pageerror", faults.append)
    page.on("requestfailed", lambda request: faults.append(request.url[:200]))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    yield page
    context.close()
    assert not faults


def visit(tab, book, name):
    tab.goto((book / "html" / f"{name}.html").as_uri())
    tab.evaluate("async () => { await window.MathJax?.startup?.promise }")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_and_fits_a_phone(name, tab, book):
    visit(tab, book, name)
    tab.evaluate("document.querySelectorAll('article details').forEach((d) => d.open = true)")
    expect(tab.locator(".interactive svg")).to_have_count(tab.locator(".interactive").count())
    assert tab.locator(".math mjx-container").count() == tab.locator(".math").count()
    assert tab.locator("[data-mjx-error], article img:not([alt]), article img[alt='']").count() == 0
    assert tab.evaluate(RAW_MATHEMATICS) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert tab.evaluate(
        "(a => a.scrollWidth <= a.clientWidth)(document.querySelector('.bd-article-container'))"
    )
    anchors = tab.eval_on_selector_all(
        "article a[href^='#']", "all => all.map((a) => a.hash.slice(1))"
    )
    assert (
        tab.evaluate("ids => ids.filter((id) => !document.getElementById(decodeURI(id)))", anchors)
        == []
    )


@pytest.mark.parametrize("chapter", chapters())
def test_a_chapter_offers_its_notebook_and_its_tables(chapter, tab, book):
    visit(tab, book, f"notebooks/{chapter}")
    address = tab.locator("a.btn-download-source-button").first.get_attribute("href")
    assert len(nbformat.read(book / "html" / "notebooks" / address, 4).cells) > 10
    links = tab.locator(".firstwords a[download]")
    assert sorted(links.all_inner_texts()) == sorted(
        f.name for f in (book / "tables" / chapter).iterdir()
    )
    with tab.expect_download() as download:
        links.first.click()
    table = book / "tables" / chapter / download.value.suggested_filename
    assert download.value.path().read_bytes() == table.read_bytes()


def test_the_sliders_step_through_a_run_and_move_over_the_grid(tab, book):
    visit(tab, book, "notebooks/unigram_bigram")
    run, grid = tab.locator(".interactive").all()
    expect(run).to_contain_text("random start")
    before = [run.locator(f".{kind}").last.inner_html() for kind in ("mark-text", "mark-rect")]
    run.locator("input").fill("40")
    expect(run).to_contain_text("sweep 40, 1/γ = 1.0")
    assert not any(part in run.inner_html() for part in before)
    expect(grid).to_contain_text("α₀ = 20, p# = 0.5")
    grid.locator("[name=alpha]").fill("4")
    grid.locator("[name=stop]").fill("0")
    expect(grid).to_contain_text("α₀ = 500, p# = 0.1")
    expect(grid.locator(".mark-rect path")).to_have_count(9)


def test_a_layer_is_chosen_and_the_playhead_follows_the_sound(tab, book):
    visit(tab, book, "notebooks/temporal_dynamics")
    figure = tab.locator(".interactive")
    line, playhead = (
        figure.locator(".mark-line path"),
        figure.locator(".role-mark.mark-rule line").last,
    )
    for menu, choice in {"layer": "log-mel", "curve": "rise of the magnitude"}.items():
        before = line.get_attribute("d")
        figure.locator(f"[name={menu}]").select_option(choice)
        expect(line).not_to_have_attribute("d", before)
    start = playhead.get_attribute("transform")
    figure.locator("audio").evaluate("(audio) => audio.play()")
    expect(playhead).not_to_have_attribute("transform", start)
    expect(figure.locator(".mark-image image")).to_be_visible()


def controls_and_drawings(tab):
    expect(tab.locator(".interactive svg")).to_have_count(tab.locator(".interactive").count())
    tab.wait_for_timeout(300)  # The browser restores controls a moment after the page has loaded.
    return (
        tab.locator(CONTROLS).evaluate_all("all => all.map((control) => control.value)"),
        tab.locator(".interactive svg").all_text_contents(),
        tab.locator(".interactive path").evaluate_all("all => all.map((p) => p.getAttribute('d'))"),
    )


@pytest.mark.parametrize("chapter", ["temporal_dynamics", "unigram_bigram"])
def test_after_back_the_controls_agree_with_the_drawing(chapter, tab, book):
    visit(tab, book, f"notebooks/{chapter}")
    default = controls_and_drawings(tab)
    for menu in tab.locator(".interactive select").all():
        menu.press("Home")
    for slider in tab.locator(".interactive input").all():
        slider.press("End")
    chosen = controls_and_drawings(tab)
    assert chosen[0] != default[0]
    visit(tab, book, CONTENTS["root"])
    tab.go_back()
    assert controls_and_drawings(tab) in (default, chosen)


def test_a_users_words_stay_text_in_an_interactive_figure(tab, monkeypatch, tmp_path):
    word, shown = "</script><img src=x>", []
    monkeypatch.setattr(interactive.page, "html", lambda markup, **_: shown.append(markup))
    interactive.gibbs_run({"start": from_words([[word]])}, None, word)
    (file := tmp_path / "page.html").write_text("<meta charset=utf-8>" + shown[0], "utf-8")
    tab.goto(file.as_uri())
    expect(tab.locator("svg")).to_contain_text(word)
    assert tab.locator("img").count() == 0
