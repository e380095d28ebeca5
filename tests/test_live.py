"""A word or two of a benchmark, induced now, against that word's score in data/results/."""

import pytest

import wsi_lib
from wsi_lib.experiments import results
from wsi_lib.experiments.harness import versions
from wsi_lib.models.adapter import load_adapter
from wsi_lib.models.device import precision

FUSED = {"method": "bcomb-3", "pattern": False}

#: (experiment, what tells the run from its others, words, measure)
CASES = [
    ("fusion", {**FUSED, "senses": 7}, ["board.n"], "avg"),
    ("russian-dev", {**FUSED, "data": "bts-rnc-dev", "senses": 3}, ["мина"], "ari"),
    ("auto", {"method": "auto", "data": "semeval2013", "senses": "chosen"}, ["board.n"], "avg"),
    ("auto", {"method": "auto", "data": "active-dict-dev"}, ["дар"], "ari"),
    ("auto", {"method": "best", "data": "active-dict-test"}, ["давление"], "ari"),
]


@pytest.fixture(params=["auto", "float32"] if precision() == "float32" else ["auto"])
def setting(request, monkeypatch):
    """Where adapters default to int8, only float32 can be held closely to a float32 record."""
    if request.param == "float32":
        monkeypatch.setenv("WSI_PRECISION", "float32")
        load_adapter.cache_clear()
        request.addfinalizer(load_adapter.cache_clear)


@pytest.mark.usefixtures("setting")
@pytest.mark.parametrize(("experiment", "wanted", "words", "measure"), CASES)
def test_live_scores_are_the_recorded_ones(benchmarks, experiment, wanted, words, measure):
    run = results.recorded(experiment, **wanted)
    dataset = wsi_lib.load(run.data).select(words)
    # Today's defaults, and not the recorded settings, so that a changed default shows too.
    asked = run.tags.get("senses")
    found = wsi_lib.induce(dataset, run.method, n_senses=asked if isinstance(asked, int) else None)
    live, recorded = (
        s.by_word[measure][words] for s in (wsi_lib.score(dataset, found), run.scores)
    )
    # Another precision moves a few uses. Lines that state none were recorded in bfloat16.
    same = versions(run.model)["precision"] == (run.precision or "bfloat16")
    tolerance = 0.01 if same else 0.1
    assert live.tolist() == pytest.approx(recorded.tolist(), abs=tolerance)
    assert recorded.min() > 2 * tolerance, "choose a word that a broken method would fail on"
