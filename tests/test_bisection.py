from itertools import islice, pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity

from wsi_lib.clustering import stopping
from wsi_lib.clustering.bisection import bisect, fast_bisect, i2, repeated_bisection
from wsi_lib.clustering.partition import RULES, cosine_matrix, partition


def unit_vectors(n, seed):
    vectors = np.random.default_rng(seed).normal(0.3, size=(n, 4))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def plain_i2(unit, labels):
    return sum(np.linalg.norm(unit[labels == label].sum(axis=0)) for label in set(labels))


def planted(groups, size=12, seed=0):
    truth = np.repeat(np.arange(groups), size)
    noise = np.random.default_rng(seed).random((len(truth), 4 * groups))
    # With less noise the curve ends so soon that no score can stand out from the rest.
    return sparse.csr_array(np.eye(groups).repeat(4, axis=1)[truth] + noise - 0.5), truth


@pytest.mark.parametrize("seed", range(5))
def test_i2_agrees_with_the_definition(seed):
    unit, labels = unit_vectors(12, seed), np.random.default_rng(seed).integers(3, size=12)
    assert i2(unit @ unit.T, labels) == pytest.approx(plain_i2(unit, labels))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.integers(0, 29), min_size=2, max_size=25),
    st.integers(0, 99),
    st.integers(1, 3),
    st.integers(0, 3),
)
def test_the_fast_bisection_is_the_printed_one(rows, seed, trials, passes):
    unit = unit_vectors(30, seed)[rows]  # with repeats
    (leaves, gain), (fast_leaves, fast_gain) = (
        version(unit @ unit.T, np.random.default_rng(seed), trials, passes)
        for version in (bisect, fast_bisect)
    )
    assert fast_leaves.tolist() == leaves.tolist() and fast_gain == pytest.approx(gain, abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_a_small_bisection_is_the_best_of_all_splits(seed):
    unit = unit_vectors(9, seed)
    best = max(plain_i2(unit, np.array((0, *rest))) for rest in product((0, 1), repeat=8))
    leaves, gain = fast_bisect(unit @ unit.T, np.random.default_rng(seed))
    assert plain_i2(unit, leaves) == pytest.approx(best)
    assert gain == pytest.approx(best - np.linalg.norm(unit.sum(axis=0)))


def test_each_step_splits_one_cluster_and_raises_i2_until_all_are_alone():
    unit = unit_vectors(15, 0)
    steps = list(repeated_bisection(unit @ unit.T, np.random.default_rng(0)))
    assert [len(set(labels)) for labels in steps] == list(range(1, 16))
    for before, after in pairwise(steps):
        assert len(set(before[before != after])) == 1
        assert plain_i2(unit, after) > plain_i2(unit, before)


def test_the_cluster_with_most_to_gain_is_split_and_not_the_largest():
    angles = np.radians([0, 1, 2, 3, 4, 5, 150, 190])
    cosines = np.cos(angles[:, None] - angles)
    *_, labels = islice(repeated_bisection(cosines, np.random.default_rng(0)), 3)
    assert adjusted_rand_score(labels, [0, 0, 0, 0, 0, 0, 1, 2]) == 1


@pytest.mark.parametrize(
    ("values", "curve"),
    [
        ([3.141, 4.0, 4.02, 4.03, 9], [3.14, 4.0, 4.02, 4.03]),
        ([9.0, 10.0, 10.1, 20], [9.0, 10.0, 10.1]),
        ([99.0, 101.2, 102.4, 102.3, 200], [99.0, 101, 102, 102]),
        ([5.0, 7.0], [5.0, 7.0]),
    ],
)
def test_the_curve_ends_at_the_first_gain_of_one_printed_unit(values, curve):
    assert stopping.criterion_curve(values).tolist() == curve


def test_the_rules_on_a_worked_curve():
    curve = np.array([20, 30, 42, 44, 45, 45.5, 45.6])
    # Mean 38.87 and deviation 9.24: the score of 3 is the first above -0.7.
    assert stopping.pk1_scores(curve)[:2] == pytest.approx([-0.960, 0.339], abs=1e-3)
    # Mean 1.164 and deviation 0.205: 2 and 3 stand out, and 3 has the smaller score.
    assert stopping.pk2_scores(curve)[:3] == pytest.approx([1.5, 1.4, 44 / 42])
    # Mean 1.025 and deviation 0.057: only 3 stands out.
    assert stopping.pk3_scores(curve)[:2] == pytest.approx([60 / 62, 84 / 74])
    assert [rule(curve) for rule in (stopping.pk1, stopping.pk2, stopping.pk3)] == [2, 3, 3]


def test_an_outlier_below_one_never_counts_and_ties_go_to_the_smaller_number():
    assert stopping.least_outlier(np.array([0.9, 1, 1, 1, 1, 1.1, 1.1])) == 7
    assert stopping.least_outlier(np.array([1.1, 1.1, 1.1])) == 1


def test_gap_stops_where_the_lead_stops_growing_by_more_than_the_spread():
    curve = np.array([20, 30, 34, 35, 35.5])
    reference = np.array([20, 22, 24, 26, 28.0])  # so the gaps are 0, 8, 10, 9, 7.5
    assert stopping.gap(curve, reference[None]) == 3
    assert stopping.gap(curve, np.array([reference - 2, reference + 2])) == 2


@pytest.mark.parametrize("shift", [0, 0.5])
def test_the_reference_matrix_keeps_the_sums_and_not_the_cells(shift):
    vectors = sparse.random_array((30, 20), density=0.3, format="csr", random_state=0)
    vectors.data -= shift
    reference = stopping.random_like(vectors, np.random.default_rng(0))
    for axis in (0, 1):
        assert reference.sum(axis=axis) == pytest.approx(vectors.sum(axis=axis))
    assert abs(np.corrcoef(reference.toarray().ravel(), vectors.toarray().ravel())[0, 1]) < 0.3


@pytest.mark.parametrize("density", [0.02, 0.5])
def test_cosines_equal_scikit_learns(density):
    vectors = sparse.random_array((30, 200), density=density, format="csr", random_state=0)
    assert cosine_matrix(vectors) == pytest.approx(cosine_similarity(vectors))


@pytest.mark.parametrize("settings", [{"n_clusters": 3}, {}, {"fresh_runs": True}, {"rule": "pk3"}])
def test_planted_groups_are_found(settings):
    vectors, truth = planted(3)
    found = partition(vectors, np.random.default_rng(0), **settings)
    assert adjusted_rand_score(truth, found.labels) == 1


def test_gap_finds_planted_groups():
    vectors, truth = planted(3, size=30)
    found = partition(vectors, np.random.default_rng(0), rule="gap")
    assert adjusted_rand_score(truth, found.labels) == 1


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("rows", "labels"),
    [([[0, 0]], [-1]), ([[1, 2]], [0]), ([[1, 2], [0, 0], [2, 4], [1, 2]], [0, -1, 0, 0])],
)
def test_zero_vectors_are_left_out_and_parallel_ones_stay_together(rule, rows, labels):
    vectors, rng = sparse.csr_array(np.array(rows, float)), np.random.default_rng(0)
    assert partition(vectors, rng, rule=rule).labels.tolist() == labels
    assert partition(vectors, rng, n_clusters=3).labels.tolist() == labels
