import pytest

from firstwords import tables
from firstwords.corpora.catalogue import in_letters
from firstwords.corpora.transcripts import Transcript
from firstwords.segmentation import beyond, paper_conditions
from firstwords.segmentation.experiments import token_f
from firstwords.segmentation.methods import named_method
from firstwords.segmentation.paper_conditions import Effort, chain_scores


@pytest.fixture(scope="module")
def text():
    gold = in_letters(12)
    return Transcript("toy", "a toy", gold.corpus, gold, tuple(range(12)))


def test_every_run_has_the_papers_sampler_and_annealing_unless_its_name_says_otherwise(text):
    runs = [
        *paper_conditions._on_the_whole_corpus(text, Effort(), 0),
        *paper_conditions._on_the_excerpt(text, 11_000, 0),
        *paper_conditions._on_the_toy_corpus(text, 11_000, 0),
        *paper_conditions._with_known_words(text, 11_000, 0),
    ]
    assert len({run.name for run in runs}) == len(runs)
    for name, job, *_ in runs:
        assert job.plan.moves == ("site",)
        annealed = "no annealing" not in name and "not annealed" not in name
        assert job.plan.beta(1) == pytest.approx(0.1 if annealed else 1), name
        if not name.startswith(("Goldwater", "ten times")):
            assert (job.plan.sweeps, job.plan.annealed, job.samples) == (11_000, 1000, 1100)
        uniform = name.startswith(("Goldwater", "uniform"))
        assert job.model.phonemes == ("uniform" if uniform else "empirical"), name


def test_the_table_has_the_runs_that_were_recorded(text):
    table = chain_scores(text, Effort(110, 10, chains=1, slow_chains=1, vocabularies=1))
    recorded = tables.recorded("paper_conditions", "chains")
    assert set(zip(table["run"], table["measure"], strict=True)) == set(
        zip(recorded["run"], recorded["measure"], strict=True)
    )
    knowing_all = tables.value(table, "F", run="all words, b = inf")
    assert knowing_all > tables.value(table, "F", run="no words")


def test_each_result_is_labelled_with_the_seed_that_made_it(text):
    methods = {"draws nothing": named_method("ngs1"), "draws": named_method("random")}
    table = tables.select(beyond.by_seed(text, methods, [5, 6, 7]), measure="F")
    assert table["seed"].tolist() == [5, 5, 6, 7]
    for row in table.itertuples():
        found = methods[row.learner].segment(text.corpus, seed=row.seed)
        assert row.value == token_f(found, text.gold)
