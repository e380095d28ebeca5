"""The fusion equations and the bags, against worked examples and plain probability."""

import numpy as np
import pytest
import torch
from scipy.cluster.hierarchy import cut_tree
from sklearn.metrics import adjusted_rand_score, silhouette_score

from wsi_lib import Use, Uses
from wsi_lib.clustering.agglomerative import cosine_distances, cut, silhouette, tree
from wsi_lib.clustering.joining import mean_vectors
from wsi_lib.clustering.sampled import confidence, joined, to_cluster
from wsi_lib.substitutes import fusion
from wsi_lib.substitutes.bags import as_substitutes, draw_representatives
from wsi_lib.substitutes.contexts import around_target


@pytest.mark.parametrize("seed", range(5))
def test_fusion_is_the_true_posterior_when_the_evidence_is_independent(seed):
    rng = np.random.default_rng(seed)
    prior = rng.dirichlet(np.ones(30))
    likelihoods = rng.uniform(size=(3, 30))  # of the left side, the right side and the target

    def posterior(evidence):
        joint = prior * evidence.prod(axis=0)
        return torch.tensor(joint / joint.sum()).log()

    forward, backward, similar = (posterior(row[None]) for row in likelihoods)
    log_prior = torch.tensor(prior).log()
    two = fusion.bcomb_lms(forward, backward, log_prior)
    torch.testing.assert_close(two, posterior(likelihoods[:2]))
    three = fusion.bcomb_3(forward, backward, similar, log_prior)
    torch.testing.assert_close(three, posterior(likelihoods))


def test_products_of_tiny_probabilities_do_not_underflow():
    forward, backward = torch.tensor([-500.0, -900.0]), torch.tensor([-900.0, -501.0])
    fused = fusion.bcomb_lms(forward, backward, torch.zeros(2)).exp()
    assert fused.tolist() == pytest.approx([1 / (1 + np.e**-1), 1 / (1 + np.e)])


def test_similarity_is_a_softmax_of_dot_products():
    embeddings, target = torch.tensor([[1.0, 0], [0, 1]]), torch.tensor([1.0, 0.5])
    first, second = fusion.target_similarity(embeddings, target, 0.25).exp().tolist()
    assert first / second == pytest.approx(np.exp(2)) and first + second == pytest.approx(1)


def test_representatives_draw_from_each_side_in_proportion():
    words = np.array([["a", "b"], ["x", "y"]])
    log_probs = np.log([[0.3, 0.1], [0.05, 0.05]])
    bags = np.array(draw_representatives(words, log_probs, 2000, 4, np.random.default_rng(0)))
    assert bags.shape == (2000, 8)
    assert np.mean(bags[:, :4] == "a") == pytest.approx(0.75, abs=0.02)
    assert np.mean(bags[:, 4:] == "x") == pytest.approx(0.5, abs=0.02)


def test_substitutes_are_lemmas_without_any_form_of_the_target():
    draw = Uses("draw.v", "draw", (), "en", "v")
    assert as_substitutes(["drew", "painted", "saw"], draw) == ["", "paint", "see"]
    assert as_substitutes(["drew", "painted"], draw, lemmas=False) == ["", "painted"]
    assert as_substitutes(["ключами", "замки"], Uses("ключ", "ключ", (), "ru")) == ["", "замок"]


def test_german_capitals_tell_the_noun_from_the_verb():
    noun = Uses("Essen", "Essen", (), "de")
    assert as_substitutes(["Essen", "essen", "Bänke"], noun) == ["", "essen", "Bank"]


def test_a_headless_use_is_cut_at_the_word_or_read_by_both_sides():
    uses = Uses("jaguar", "jaguar", (Use("1", "Two jaguars sleep"), Use("2", "Used cars")))
    assert around_target(uses[0], uses) == ("Two ", "jaguars", " sleep")
    assert around_target(uses[1], uses) == ("Used cars ", "jaguar", " Used cars")


@pytest.mark.parametrize("k", [2, 5, 20, 29])
def test_the_silhouette_is_scikit_learns(k):
    points = np.random.default_rng(k).normal(size=(25, 4))
    distances = cosine_distances(np.vstack([points, points[:5]]))
    labels = cut(tree(distances), k)
    expected = silhouette_score(distances, labels, metric="precomputed")
    assert silhouette(distances, labels) == pytest.approx(expected)


@pytest.mark.parametrize("k", [1, 2, 7, 25])
def test_the_cut_is_scipys(k):
    merges = tree(cosine_distances(np.random.default_rng(k).normal(size=(25, 4))))
    assert adjusted_rand_score(cut(merges, k), cut_tree(merges, k)[:, 0]) == 1


def test_repeats_are_clustered_while_they_fit_and_always_share_a_label():
    texts = list("abacadb")
    assert sorted(to_cluster(texts, 7, seed=0)) == list(range(7))
    sample = to_cluster(texts, 3, seed=0)
    chosen = [texts[i] for i in sample]
    assert len(set(chosen)) == 3
    assert chosen == [texts[::-1][i] for i in to_cluster(texts[::-1], 3, seed=0)]
    labels = joined(texts, sample, np.arange(3), np.full(7, 9))
    assert labels.tolist() == [chosen.index(text) if text in chosen else 9 for text in texts]


def test_confidence_is_low_between_senses_and_for_a_use_that_only_resembles_itself():
    angles = np.radians([0, 2, 4, 6, 44, 84, 86, 88, 90])
    vectors = np.vstack([np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]), [0, 0, 1]])
    labels = np.array([0] * 5 + [1] * 4 + [2])
    sure = confidence(vectors @ mean_vectors(vectors, labels).T, labels)
    assert max(sure[4], sure[9]) < 0.6 < np.delete(sure, [4, 9]).min()
    assert confidence(np.ones((1, 1)), np.array([0])).tolist() == [0]
