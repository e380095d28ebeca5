"""The measures against worked examples, scikit-learn and plain twins, and their invariants."""

import itertools
import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from wsi_lib import Dataset, Senses, Use, Uses, WsiError
from wsi_lib.metrics import (
    CONVENTIONS,
    MEASURES,
    Scores,
    fuzzy,
    hard,
    hard_measures,
    ranked,
    score,
    score_substitutes,
)
from wsi_lib.metrics.fuzzy import Graded

quick = settings(max_examples=60, derandomize=True, deadline=None)
partitions = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), min_size=1, max_size=25)
weights = st.sampled_from([0, 0.05, 0.1, 0.3, 0.55, 1])
graded_use = st.builds(
    lambda rest, main: rest | {main: 1.0},
    st.dictionaries(st.sampled_from("abcd"), weights, max_size=2),
    st.sampled_from("abcd"),
)
graded = st.lists(st.tuples(graded_use, graded_use), min_size=1, max_size=15)


def word(labels):
    """One word of a key from a label, or a mapping, for each use; "-" is no line."""
    uses = enumerate(labels)
    return {str(i): x if isinstance(x, dict) else {str(x): 1.0} for i, x in uses if x != "-"}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("xxyy", (1, 1, 1, 1)),
        ("xxxx", (0, 1, 1 / 3, 1 / 2)),
        ("xyzu", (0.2877664099472582, 0, 0, 0)),
        ("xxy-", (0.6556390622295665, 1 / 2, 1 / 2, 1 / 2)),
        ("xxyyy", (0.7162690338831563, 1, 3 / 4, 6 / 7)),
        ([{"x": 1, "y": 0}, *"xyy"], (1, 1, 7 / 12, 14 / 19)),
        ([{"x": 1, "y": 0.1}, *"xyy"], (1, 1, 7 / 12, 14 / 19)),
        ([{"x": 1, "y": 0.11}, *"xyy"], (0.8, 1, 7 / 12, 14 / 19)),
        ([{"x": 1, "y": 1}, *"xyy"], (0.6556390622295665, 1, 7 / 12, 14 / 19)),
    ],
)
def test_small_cases_from_the_official_programs(answer, expected):
    scores = score({"w": word("aabb")}, {"w": word(answer)}, "semeval2013", keep_extra=True)
    names = "fuzzy_nmi", "fuzzy_precision", "fuzzy_recall", "fuzzy_bcubed"
    assert [scores[name] for name in names] == pytest.approx(expected, abs=1e-12)


def test_a_worked_example():
    # Clusters {aaa}, {abb} and {b}: of 21 pairs, 4 are together in both, 2 + 5 in one only.
    expected = {
        "rand": 14 / 21,
        "jaccard": 4 / 11,
        "paired_f": 8 / 15,
        "ari": (4 - 6 * 9 / 21) / (7.5 - 6 * 9 / 21),
        "f1_13": 6 / 7,
        "f_sc": 2 * 5 / (6 + 7),
        "bcubed": 2 / (21 / 17 + 42 / 25),
        "clusters": 3,
        "cluster_size": 7 / 3,
    }
    found = hard_measures(list("aaaabbb"), [0, 0, 0, 1, 1, 1, 2])
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@quick
@given(partitions)
def test_hard_measures_agree_with_scikit_learn_and_with_counting(rows):
    gold, labels = np.array(rows).T
    found = hard_measures(gold, labels)
    assert found["ari"] == pytest.approx(sk.adjusted_rand_score(gold, labels))
    assert found["rand"] == pytest.approx(sk.rand_score(gold, labels))
    assert found["v_measure"] == pytest.approx(sk.v_measure_score(gold, labels), abs=1e-9)
    same_sense, same_cluster = gold[:, None] == gold, labels[:, None] == labels
    both = (same_sense & same_cluster).sum(axis=1)
    precision, recall = (np.mean(both / same.sum(axis=1)) for same in (same_cluster, same_sense))
    assert found["bcubed"] == pytest.approx(2 * precision * recall / (precision + recall))

    def pairs(x):
        together = {p for p in itertools.combinations(range(len(x)), 2) if x[p[0]] == x[p[1]]}
        return together | {(i, i) for i in range(len(x)) if np.sum(x == x[i]) == 1}

    f = 2 * len(pairs(gold) & pairs(labels)) / (len(pairs(gold)) + len(pairs(labels)))
    assert hard.paired_f(hard.contingency(gold, labels), self_pairs=True) == pytest.approx(f)


@quick
@given(partitions)
def test_f_sc_takes_the_middle_of_all_the_best_matchings(rows):
    table = hard.contingency(*np.array(rows).T)
    senses, clusters = table.shape
    padded = np.pad(table, [(0, 0), (0, max(senses - clusters, 0))])
    outcomes = [
        (padded[range(senses), chosen].sum(), padded[:, chosen].sum())
        for chosen in itertools.permutations(range(padded.shape[1]), senses)
    ]
    hits = max(outcomes)[0]
    attempted = [a for h, a in outcomes if h == hits]
    middle = (min(attempted) + max(attempted)) / 2
    assert hard.f_sc(table) == pytest.approx(2 * hits / (middle + len(rows)))


def plain_fuzzy_bcubed(gold, answer):
    def agree(key, i, j):
        return fuzzy.agreement(key[i], key[j])

    def side(key):
        for i in range(len(key)):
            partners = [j for j in range(len(key)) if j != i and key[i].keys() & key[j].keys()]
            kept = [min(agree(gold, i, j), agree(answer, i, j)) for j in partners]
            ratios = [k and k / agree(key, i, j) for k, j in zip(kept, partners, strict=True)]
            yield sum(ratios) / max(len(ratios), 1)

    return [sum(side(key)) / len(gold) for key in (gold, answer)]


@quick
@given(graded, st.sampled_from([1, 20, 10**6]))
def test_fuzzy_bcubed_equals_its_plain_twin_whatever_the_block(rows, block):
    gold, answer = zip(*rows, strict=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fuzzy, "_BLOCK", block)
        found = fuzzy.fuzzy_bcubed(Graded.from_dicts(gold), Graded.from_dicts(answer))
    assert found == pytest.approx(plain_fuzzy_bcubed(gold, answer))


@quick
@given(graded)
def test_the_fast_fuzzy_nmi_is_the_printed_one(rows):
    sides = list(zip(*rows, strict=True))
    dense = [np.array([[use.get(s, 0) for use in x] for s in set().union(*x)]) for x in sides]
    fast = fuzzy.fast_fuzzy_nmi(*map(Graded.from_dicts, sides), undefined=7)
    assert fast == pytest.approx(fuzzy.fuzzy_nmi(*dense, undefined=7), abs=1e-9)


@quick
@given(graded, st.randoms(use_true_random=False), st.sampled_from(list(CONVENTIONS)))
def test_names_order_and_scale_never_change_a_score(rows, random, convention):
    gold, answer = (word(side) for side in zip(*rows, strict=True))
    names = dict(zip("abcd", random.sample("wxyz", 4), strict=True))
    renamed = {id_: {names[s]: 4 * w for s, w in x.items()} for id_, x in answer.items()}
    shuffled = dict(random.sample(list(gold.items()), len(gold)))
    first = score({"w": gold}, {"w": answer}, convention).totals
    second = score({"w": shuffled}, {"w": renamed}, convention).totals
    assert second == pytest.approx(first, nan_ok=True, abs=1e-7)
    assert not any(first[name] > 1 + 1e-12 or first[name] < -(name == "ari") for name in MEASURES)


@quick
@given(partitions)
def test_the_gold_scores_one_unless_fuzzy_bcubed_meets_a_lone_use(rows):
    labels = [sense for sense, _ in rows]
    scores = score({"w": word(labels)}, {"w": word(labels)})
    company = np.mean([labels.count(sense) > 1 for sense in labels])
    expected = dict.fromkeys(MEASURES, 1) | {"fuzzy_bcubed": company, "avg": company**0.5}
    assert {name: scores[name] for name in MEASURES} == pytest.approx(expected)


def test_arrays_senses_and_keys_score_alike():
    rng = np.random.default_rng(0)
    gold, soft = rng.integers(3, size=30), rng.dirichlet(np.ones(4), 30)
    senses = Senses.from_weights("w", list(word(gold)), np.where(soft > 0.2, soft, 0))
    by_senses = score({"w": word(gold)}, {"w": senses})
    assert by_senses.totals == score({"w": word(gold)}, {"w": senses.as_key()}).totals
    sides = Graded.from_labels(gold), Graded.from_dicts(list(senses.as_key().values()))
    assert fuzzy.fast_fuzzy_nmi(*sides) == pytest.approx(by_senses["fuzzy_nmi"])
    assert fuzzy.fuzzy_bcubed(*sides)[1] == pytest.approx(by_senses["fuzzy_recall"])
    assert hard_measures(gold, senses.labels)["ari"] == pytest.approx(by_senses["ari"])


@pytest.mark.parametrize("singletons", [False, True])
def test_no_matrix_of_all_pairs_is_made(singletons):
    rng, n = np.random.default_rng(0), 4000
    answer = [{i: 1} if singletons else dict(enumerate(rng.random(3))) for i in range(n)]
    sides = Graded.from_labels(rng.integers(3, size=n)), Graded.from_dicts(answer)
    tracemalloc.start()
    fuzzy.fuzzy_bcubed(*sides)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n  # not even a byte for each pair


def test_conventions_differ_as_stated():
    gold = {"big": word("aaaabbbb"), "single": word("aa")}
    answer = {"big": word("xxxxxxxx"), "single": word("xx")}
    found = {name: score(gold, answer, name) for name in CONVENTIONS}
    assert [found[name]["ari"] for name in ("textbook", "russe", "task11")] == [0.5, 0.2, 0]
    assert found["textbook"]["fuzzy_nmi"] == 0.5
    assert found["semeval2013"].as_dict()["fuzzy_nmi"] is None
    assert "'single'" in found["semeval2013"].notes[0]
    with pytest.raises(WsiError, match="Choose from: textbook"):
        score(gold, answer, "semeval")


def test_semeval2010_takes_the_first_label_and_others_the_heaviest():
    gold, answer = {"w": word("aabb")}, {"w": word([{"y": 1, "x": 9}, *"xyy"])}
    assert score(gold, answer)["ari"] == 1
    assert score(gold, answer, "semeval2010")["ari"] == 0


def test_partial_gold_and_missing_answers_are_counted():
    uses = [Use(str(i), "", gold={s: 1} if s != "-" else {}) for i, s in enumerate("aabb--")]
    words = [Uses(name, name, tuple(uses)) for name in ("seen", "absent")]
    dataset = Dataset("toy", (*words, Uses("bare", "bare", tuple(uses[4:]))), convention="russe")
    scores = score(dataset, {"seen": word("xxy-xy"), "bare": word("----xy")})
    flat = json.loads(json.dumps(scores.as_dict(), allow_nan=False))
    counts = {"words": 2, "uses": 8, "unanswered": 5, "dropped": 4, "convention": "russe"}
    assert flat.items() >= counts.items()
    assert not scores.by_word.loc["absent", list(MEASURES)].any()
    assert scores.by_word.loc["seen", ["f_sc", "clusters"]].tolist() == pytest.approx([6 / 7, 2])
    assert len(scores.notes) == 3


@pytest.mark.parametrize(
    ("gold", "answer", "message"),
    [
        ({"w": word("ab")}, {"w": {"w.0": {"x": 1}}}, "No id matches.*'0'.*'w.0'"),
        ({"w.n": word("ab")}, {"w": word("xy")}, "No id matches.*'w.n'.*'w'"),
        ({"w": {"0": {}}}, {"w": word("xy")}, "No use has a gold sense"),
        ({"w": word("ab")}, {}, "gives no use a sense"),
        ({"w": word("ab")}, {"w": word([{"x": -1}])}, "negative"),
        ({"w": word([{"a": np.nan}])}, {"w": word("x")}, "gold.*not a number"),
    ],
)
def test_what_cannot_be_scored_is_refused(gold, answer, message):
    with pytest.raises(WsiError, match=message):
        score(gold, answer)


def test_diversity_follows_the_order_of_clusters_and_of_typical_uses():
    ranking = [{"a"}, {"a"}, set(), {"b"}, {"c"}]
    assert [ranked.s_recall(ranking, 4, k) for k in (1, 4, 40)] == [0.25, 0.5, 0.75]
    assert [ranked.s_precision(ranking, 4, r) for r in (0.5, 0.6, 0.8)] == [0.5, 0.6, 0]
    gold = {"w": word("aaaaaaab")}
    lumped = Senses.from_labels("w", list(gold["w"]), [0] * 8)
    rare_first = Senses(**vars(lumped) | {"examples": (tuple(range(7, -1, -1)),)})
    split = Senses.from_labels("w", list(gold["w"]), [0] * 7 + [1])
    found = [score(gold, {"w": senses}, "task11") for senses in (lumped, rare_first, split)]
    assert [(s["s_recall_5"], s["s_precision_80"]) for s in found] == [(0.5, 0.25), (1, 1), (1, 1)]


def test_substitutes_are_averaged_over_sentences():
    shore = ({"shore", "edge", "side", "slope"}, ["shore", "money", "edge"])
    scores = score_substitutes({"bank": [shore, shore], "run": [({"jog"}, []), (set(), ["go"])]})
    assert scores.totals == pytest.approx({"precision_at_10": 0.4 / 3, "recall_at_10": 1 / 3})
    assert scores.dropped == 1


def scores_of(values):
    rows = {f"w{i}": {"uses": 10, "ari": value} for i, value in enumerate(values)}
    return Scores.from_rows(rows, CONVENTIONS["textbook"])


def test_the_interval_is_as_wide_as_the_standard_error_says():
    values = np.random.default_rng(0).normal(0.5, 0.1, 200)
    margin = 1.96 * values.std() / 200**0.5
    expected = values.mean() - margin, values.mean() + margin
    assert scores_of(values).interval("ari") == pytest.approx(expected, abs=0.1 * margin)
    assert np.isnan(scores_of([0.5]).interval("ari")).all()


def test_the_paired_test_finds_a_small_steady_gain_and_keeps_its_level():
    rng = np.random.default_rng(0)
    base = rng.uniform(size=40)
    gain = scores_of(base + rng.normal(0.01, 0.005, 40)).compare(scores_of(base), "ari")
    assert 0 < gain.low < gain.value < gain.high < 0.02 and gain.p < 0.001
    assert scores_of(base).compare(scores_of(base), "ari")[::3] == (0, 1)
    noise = [scores_of(base + rng.normal(0, 0.1, 40)) for _ in range(100)]
    assert 0.1 < np.mean([n.compare(scores_of(base), "ari").p < 0.2 for n in noise]) < 0.3
    # Three words can be swapped in eight ways, two of which are as extreme.
    exact = scores_of([0.5, 0.6, 0.9]).compare(scores_of([0, 0, 0]), "ari")
    assert exact.p == pytest.approx(0.25, abs=0.03)


def test_the_paired_test_matches_words_by_name():
    scores = scores_of([0.1, 0.5, 0.9])
    assert scores.compare(scores.select(["w2", "w0", "w1"]), "ari")[::3] == (0, 1)
    with pytest.raises(WsiError, match="same words"):
        scores.compare(scores.select(["w0"]), "ari")


def test_scoring_imports_nothing_heavy():
    code = (
        "import sys, wsi_lib; key = {'w': {'1': {'a': 1}}}; wsi_lib.score(key, key).as_dict();"
        "sys.exit(bool({'torch', 'pandas', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
