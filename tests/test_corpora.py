from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

import wsi_lib
from wsi_lib.corpora import reading
from wsi_lib.corpora.difference import change_score, mean_distances, p_value
from wsi_lib.models.adapter import SenseEncoder

SAMPLE = wsi_lib.load("sample")


@pytest.fixture
def corpus(wsi):
    """A folder of running text in which bat and bicycle are the commonest words."""
    Path("corpus").mkdir()
    for word in ("bat", "bicycle"):
        text = "\n\n".join(use.text for use in SAMPLE[word])
        Path(f"corpus/{word}.txt").write_text(text, encoding="utf-8")
    return "corpus"


@pytest.fixture
def years(wsi):
    """A table in which bat changes its sense, and bicycle does not."""
    first = SAMPLE["bat"][0].main_gold
    rows = [("bat", u.text, 1850 if u.main_gold == first else 1950) for u in SAMPLE["bat"]]
    rows += [("bicycle", u.text, (1850, 1950)[i % 2]) for i, u in enumerate(SAMPLE["bicycle"])]
    rows += [("bat", "A bat lay there.", "NA"), ("bank", "We sat on the bank.", 1850)]
    pd.DataFrame(rows, columns=["word", "text", "year"]).to_csv("years.csv", index=False)
    return "years.csv"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sets(st.integers(0, 299), min_size=1, max_size=40), st.integers(1, 25))
def test_every_target_keeps_its_window_in_a_short_passage(places, window):
    targets = [range(place, place + 1) for place in sorted(places)]
    found = list(reading.passages(list(range(300)), targets, window))
    assert [pieces[t.start] for pieces, own in found for t in own] == sorted(places)
    for pieces, own in found:
        assert len(pieces) <= reading.LONGEST_PASSAGE
        assert pieces[0] == max(pieces[own[0].start] - window, 0)
        assert pieces[-1] == min(pieces[own[-1].start] + window, 299)


def test_one_pass_gives_each_word_the_vector_that_it_gets_alone():
    text = "The bat flew over the river bank ."
    both = wsi_lib.load([{"word": word, "text": text} for word in ("bank", "bat", "river bank")])
    view = reading.learnt_view(both.words[0], None)
    for found in reading.read_words(both.words, view, reading.Workers(None, True)):
        alone = next(view.parts(found.uses))
        np.testing.assert_allclose(found.vectors[:, 0], alone.matrix, atol=2e-3)
        np.testing.assert_allclose(found.vectors[:, 1], alone.context, atol=2e-3)


def test_a_survey_finds_what_induce_finds_and_saves_it(wsi, corpus, monkeypatch):
    wsi("survey", corpus, "--top", 2, "-o", "words.csv", "-o", "all.wsi", "-o", "all.html")
    table = pd.read_csv("words.csv", index_col="word")
    assert list(table)[:3] == ["frequency", "senses", "ambiguity"]
    assert table["senses"].to_dict() == {"bicycle": 1, "bat": 2}
    assert table["ambiguity"]["bat"] > 2 * table["ambiguity"]["bicycle"]
    monkeypatch.delattr(SenseEncoder, "vectors")  # a second run finds its vectors on disk
    found = wsi_lib.survey(corpus, top=2)
    monkeypatch.undo()
    alone = wsi_lib.induce(found.dataset)
    assert adjusted_rand_score(found.senses["bat"].labels, alone["bat"].labels) > 0.85


def test_the_frequency_is_the_corpus_s_and_not_the_sample_s(corpus):
    row = wsi_lib.survey(corpus, top=1, max_uses=7).table.iloc[0]
    assert row["uses"] == 7 and row["frequency"] >= len(SAMPLE[row["word"]])


def test_a_survey_needs_an_adapter(wsi, corpus):
    said = wsi("survey", corpus, "--model", "FacebookAI/xlm-roberta-base", fails=True).err
    assert "needs an adapter" in said


def test_a_changed_word_ranks_first_and_the_other_is_not_flagged(wsi, years):
    outputs = [part for kind in ("csv", "svg", "pdf", "html") for part in ("-o", f"change.{kind}")]
    said = wsi("change", years, "--by", "year", *outputs).err
    table = pd.read_csv("change.csv", index_col="word")
    assert list(table.index) == ["bat", "bicycle", "bank"]
    assert list(table)[:4] == ["change", "p_value", "gained", "lost"]
    assert table["p_value"]["bat"] < 0.01 and table["p_value"]["bicycle"] > 0.05
    assert (
        table["gained"].notna().tolist() == table["lost"].notna().tolist() == [True, False, False]
    )
    assert table["uses (unknown)"]["bat"] == 1 and np.isnan(table["change"]["bank"])
    assert "No score" in said and "bank" in said
    assert Path("change.pdf").read_bytes().startswith(b"%PDF")
    assert "share of uses" in Path("change.svg").read_text(encoding="utf-8")


def test_one_group_is_nothing_to_compare(wsi, years):
    said = wsi("change", years, "--by", "year", "--breaks", 1700, fails=True).err
    assert "nothing to compare" in said


def test_mean_distances_are_means_over_pairs():
    vectors = normalize(np.random.default_rng(0).normal(size=(9, 4)))
    groups, distances = np.arange(9) // 5, 1 - vectors @ vectors.T
    within = [distances[:5, :5].sum() / 20, distances[5:, 5:].sum() / 12]
    expected = distances[:5, 5:].mean(), np.mean(within)
    assert mean_distances(vectors, groups) == pytest.approx(expected)
    periods = np.arange(40) // 20
    steady, changed = np.eye(2)[np.arange(40) % 2], np.eye(2)[periods]
    assert change_score(steady, periods) < 0.3 and change_score(changed, periods) > 0.5


def test_documents_that_differ_are_not_taken_for_change():
    rng, documents = np.random.default_rng(0), np.arange(100) // 5
    groups, flagged = documents // 10, []
    for _ in range(200):
        vectors = normalize(rng.normal(size=(100, 8)) + rng.normal(size=(20, 8))[documents])
        by = documents, np.arange(100)
        flagged.append([p_value(vectors, groups, units, 400, rng) <= 0.05 for units in by])
    by_document, by_use = np.mean(flagged, axis=0)
    assert 0.01 < by_document < 0.09 and by_use > 0.5


def test_two_documents_prove_nothing():
    vectors, groups = np.eye(2)[np.arange(40) // 20], np.arange(40) // 20
    assert p_value(vectors, groups, groups, 1000, np.random.default_rng(0)) == 1
