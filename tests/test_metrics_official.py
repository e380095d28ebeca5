"""Our scores against the official programs' outputs and the makers' own figures."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import wsi_lib
from wsi_lib import score
from wsi_lib.experiments.results import published
from wsi_lib.formats.writers.keys import read_key

FUZZY = {
    "fuzzy_nmi": "fuzzy_nmi",
    "bcubed_precision": "fuzzy_precision",
    "bcubed_recall": "fuzzy_recall",
    "bcubed_f": "fuzzy_bcubed",
}


@pytest.fixture(scope="module")
def key():
    return cache(read_key)


def official(folder, name, index):
    return pd.read_csv(folder / "official-scores" / name, sep="\t", index_col=index).sort_index()


@pytest.mark.parametrize("version", ["released-2013", "fixed-2014"])
def test_fuzzy_scores_equal_every_official_row(benchmarks, key, version):
    folder, pair = benchmarks / "semeval2013-task13", ["gold_key", "system_key"]
    overall = official(folder, f"{version}.overall.tsv", pair)
    by_lemma = official(folder, f"{version}.per-lemma.tsv", [*pair, "lemma"])
    assert len(overall) == 36
    for (gold, system), totals in overall.iterrows():
        keys = key(folder / gold), key(folder / system)
        ours = score(*keys, "semeval2013", keep_extra=version == "released-2013")
        expected = by_lemma.loc[gold, system]
        assert sorted(ours.words) == list(expected.index)
        table = ours.by_word.loc[expected.index, list(FUZZY.values())]
        close = {"rtol": 0, "atol": 1e-9, "err_msg": system}
        np.testing.assert_allclose(table, expected[list(FUZZY)], **close)
        np.testing.assert_allclose([ours[m] for m in FUZZY.values()], totals[list(FUZZY)], **close)


def test_withdrawn_uses_are_dropped_and_counted(benchmarks, key):
    keys = benchmarks / "semeval2013-task13/keys"
    gold = key(keys / "gold/all.key")
    answer = key(keys / "systems/AI-KU/base/y-22-cluster-test.key")
    assert score(gold, answer).dropped == 142
    published = score(gold, answer, keep_extra=True)
    assert (published.dropped, round(published["avg"], 3)) == (0, 0.159)


def test_the_semeval2013_data_set_carries_the_official_gold(benchmarks, key):
    folder = benchmarks / "semeval2013-task13"
    answer = key(folder / "extra-keys/SymPatternWSI/sp_lem.key")
    by_key = score(key(folder / "keys/gold/all.key"), answer, "semeval2013")
    assert score(wsi_lib.load("semeval2013"), answer).totals == pytest.approx(by_key.totals)


def test_v_measure_and_paired_f_equal_every_official_row(benchmarks):
    folder = benchmarks / "semeval2010-task14"
    overall = official(folder, "overall.tsv", "system_key")
    by_lemma = official(folder, "per-lemma.tsv", ["system_key", "lemma"])
    gold, both = read_key(folder / "evaluation/unsup_eval/keys/all.key"), ["v_measure", "paired_f"]
    printed = 0.0005 + 1e-12  # the programs round to three decimals, except the total F
    assert len(overall) == 26
    for system, totals in overall.iterrows():
        ours, expected = score(gold, read_key(folder / system), "semeval2010"), by_lemma.loc[system]
        assert sorted(ours.words) == list(expected.index)
        table = ours.by_word.loc[expected.index, both]
        np.testing.assert_allclose(table, expected[both], rtol=0, atol=printed, err_msg=system)
        assert ours["v_measure"] == pytest.approx(totals["v_measure"], abs=printed)
        assert ours["paired_f"] == pytest.approx(totals["paired_f"], abs=1e-9)
        assert ours["avg"] == pytest.approx(np.sqrt(ours["v_measure"] * ours["paired_f"]))


@pytest.mark.parametrize(
    ("name", "weighted", "plain"),
    [("bts-rnc", 0.223731, 0.233351), ("active-dict", 0.159930, 0.178948)],
)
def test_adagram_gets_the_organisers_score(benchmarks, name, weighted, plain):
    path = benchmarks / "russe2018/data/main" / name / "train.baseline-adagram.csv"
    answer = {}
    for row in pd.read_csv(path, sep="\t", dtype=str, na_filter=False).itertuples():
        answer.setdefault(row.word, {})[row.context_id] = {row.predict_sense_id: 1.0}
    dataset = wsi_lib.load(f"{name}-dev")
    assert score(dataset, answer)["ari"] == pytest.approx(weighted, abs=5e-7)
    assert score(dataset, answer, "textbook")["ari"] == pytest.approx(plain, abs=5e-7)


def test_one_cluster_on_semcor_gets_the_makers_figures(benchmarks):
    dataset = wsi_lib.load("semcor-dev")
    answer = {uses.word: {id_: {"1": 1.0} for id_ in uses.ids} for uses in dataset}
    scores = score(dataset, answer)
    assert round(100 * scores["bcubed"], 2) == 73.65
    assert round(100 * scores.by_word["bcubed"].mean(), 2) == 85.17


def test_one_sense_on_task11_gets_pedersens_mfs_row(benchmarks):
    dataset = wsi_lib.load("task11")
    scores = score(dataset, wsi_lib.induce(dataset, "one-sense"))
    for row in published(source="pedersen2013", system="MFS").itertuples():
        assert scores[row.measure] == pytest.approx(row.value, abs=5e-5), row.measure
