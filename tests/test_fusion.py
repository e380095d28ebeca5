"""The substitute methods, on the real default model."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from wordfreq import word_frequency

from wsi_lib import Use, Uses, WsiError, find_substitutes, load, make_method, score
from wsi_lib.experiments.search import scores_by_senses, search
from wsi_lib.methods import fusion
from wsi_lib.methods.substitution import LISTING, WITH_JOINT
from wsi_lib.models import masked
from wsi_lib.models.lemma_layer import lemma_layer
from wsi_lib.models.masked import MaskedModel, candidates, load_masked
from wsi_lib.models.pieces import Pieces
from wsi_lib.substitutes.languages import ENGLISH_MODEL, MULTILINGUAL_MODEL, can_be


@pytest.fixture(scope="module", autouse=True)
def _cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSI_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def sample():
    return load("sample", words=["spring"])


@pytest.fixture(scope="module")
def spring(sample):
    return sample["spring"]


def word(*texts):
    """Uses of "bank", headless where the text lacks it."""
    spans = [(t.find("bank"), t.find("bank") + 4) if "bank" in t else None for t in texts]
    return Uses("bank", "bank", tuple(Use(str(i), t, spans[i]) for i, t in enumerate(texts)))


@pytest.mark.parametrize("name", WITH_JOINT)
def test_every_method_gives_described_senses(name, spring):
    method = make_method(name, n_senses=3).fit(spring)
    senses = method.senses_
    assert senses.weights.shape == (len(spring), 3) and len(senses.terms) == 3
    np.testing.assert_allclose(senses.weights.sum(axis=1), 1)
    assert ((senses.confidence >= 0) & (senses.confidence <= 1)).all()
    assert not {"spring", "springs", "seasons", ""} & set(method.vocabulary_)
    assert method.model_ == ENGLISH_MODEL


def test_bcomb_3_finds_the_senses_of_spring(sample, spring):
    senses = make_method("bcomb-3").fit(spring).senses_
    assert score(sample, {"spring": senses})["ari"] > 0.5


def test_original_has_s_bags_of_2l_draws_and_follows_its_seed(spring):
    bags = [make_method("original", random_state=seed).bags(spring) for seed in (0, 0, 1)]
    assert bags[0] == bags[1] != bags[2]
    assert {len(use) for use in bags[0]} == {20}
    assert max(len(bag) for use in bags[0] for bag in use) == 8


def test_representatives_give_graded_senses_and_one_bag_does_not(spring):
    drawn, listed = (make_method(name, n_senses=9).fit(spring) for name in ("original", "base"))
    assert set(np.unique(listed.senses_.weights)) == {0, 1} < set(np.unique(drawn.senses_.weights))


@pytest.mark.parametrize("name", ["original", "bcomb-3"])
def test_row_order_and_other_rows_change_nothing(name, spring):
    method, n = make_method(name, n_senses=4), len(spring)
    order = np.random.default_rng(0).permutation(n)
    labels, bags = method.fit_predict(spring), method.bags_
    assert adjusted_rand_score(labels[order], method.fit_predict(spring.take(order))) == 1
    for rows in ([5], [n - 1, 0, 7]):
        assert method.bags(spring.take(rows)) == [bags[row] for row in rows]


def test_each_side_sees_only_its_own_text():
    uses = word("We sat on the bank and fished.", "We sat on the bank of England's steps.")
    first, second = (make_method("bcomb-3").distributions(uses, i) for i in (0, 1))
    np.testing.assert_array_equal(first["forward"], second["forward"])
    assert not np.allclose(first["backward"], second["backward"], atol=0.1)
    np.testing.assert_allclose(np.exp(first).sum(), 1, atol=1e-3)


def test_the_fast_lists_are_the_top_of_the_whole_distributions():
    uses = word("They paid it into the bank on Monday.")
    for name in ("avg", "bcomb-lms", "bcomb-3"):
        method = make_method(name, lemmatise=False)
        whole = method.distributions(uses)[name].drop(["bank", "banks", "banking"])
        assert method.substitutes(uses, 5) == [whole.nlargest(5).index.tolist()]


def test_a_given_part_of_speech_limits_the_substitutes():
    noun = replace(word("The bank of it."), pos="n")
    same, free = (make_method("avg", same_pos=s).substitutes(noun, 60)[0] for s in (True, False))
    assert all(can_be(found, "n") for found in same)
    assert not all(can_be(found, "n") for found in free)


def test_without_its_bias_a_side_is_divided_by_each_word_s_frequency():
    uses = word("We sat on the bank and fished.")
    kept, left_out = (make_method("avg", bias=b).distributions(uses) for b in (True, False))
    ratio = kept["forward"] - left_out["forward"]
    frequency = np.log([word_frequency(found, "en") for found in ("the", "river", "harbour")])
    np.testing.assert_allclose(
        np.diff(ratio[["the", "river", "harbour"]]), np.diff(frequency), 0.01
    )


def test_a_lemma_counts_once_for_each_of_its_forms():
    (bag,) = make_method("bcomb-3").bags(word("They robbed the bank of its gold."))[0]
    assert len(set(bag)) < len(bag) <= 200


def test_rare_substitutes_can_be_ignored(spring):
    every, common = (make_method("bcomb-3", min_bags=n).fit(spring) for n in (None, 3))
    holders = Counter(found for (bag,) in every.bags_ for found in set(bag))
    assert set(every.vocabulary_) == set(holders)
    assert set(common.vocabulary_) == {found for found, n in holders.items() if n >= 3}


def test_joint_is_the_library_s_own_prediction_at_a_mask_with_both_sides_in_view():
    from transformers import pipeline

    model = MaskedModel(ENGLISH_MODEL, calibrate=False)
    states = model.joint_states([("She drew the ", "rope", " tight around the post.")], 20)
    ours = model.log_probs(states, "both")[0].topk(3).indices
    fill = pipeline("fill-mask", model=str(model.encoder.folder), device="cpu")
    theirs = fill("She drew the [MASK] tight around the post.", top_k=3)
    assert {model.words[i] for i in ours} == {guess["token_str"] for guess in theirs}


def test_joint_reads_the_target_only_if_it_is_shown():
    uses = Uses(
        "bank", "bank", (Use("1", "A bank here.", (2, 6)), Use("2", "A banks here.", (2, 7)))
    )
    hidden, shown = (make_method("joint", show_target=s).substitutes(uses) for s in (False, True))
    assert hidden[0] == hidden[1] != shown[0] != shown[1]


def test_a_lemma_s_row_does_not_depend_on_which_of_its_forms_the_model_knows():
    rng = np.random.default_rng(0)
    meanings, plural = rng.normal(size=(3, 8)), rng.normal(size=8)

    def rows(last):
        forms = {"cat": (0, 0), "cats": (0, 1), "dog": (1, 0), "dogs": (1, 1)}
        forms[last] = (2, last == "mice")
        weights = np.array([meanings[m] + n * plural for m, n in forms.values()], np.float32)
        layer = {"words": np.array(list(forms)), "weights": weights, "biases": weights[:, 0]}
        return lemma_layer(layer | {"log_frequency": np.log([1, 1, 5, 1, 3])}, "en")

    one, other = rows("mouse"), rows("mice")
    assert one["words"].tolist() == other["words"].tolist() == ["dog", "mouse", "cat"]
    np.testing.assert_allclose(np.exp(one["log_frequency"]), [6, 3, 2], 1e-5)
    np.testing.assert_allclose(one["weights"], other["weights"], atol=1e-5)
    assert np.linalg.matrix_rank(one["weights"]) == 3


def test_russian_substitutes_are_nouns_that_follow_the_sense_and_not_the_case():
    texts = (
        "Он открыл дверь [ключом].",
        "Он потерял [ключ] от двери.",
        "Из скалы бьёт горячий [ключ].",
    )
    lists = [find_substitutes(text, "joint", top=30)["joint"] for text in texts]
    assert all(can_be(found, "n", "ru") for some in lists for found in some)
    key, same, spring = map(set, lists)
    assert len(key & same) > len(same & spring)


def test_a_stem_stands_for_the_commonest_word_that_it_begins():
    vocabulary = Pieces(MULTILINGUAL_MODEL)
    whole, stems = (candidates(vocabulary, "ru", stems) for stems in (False, True))
    assert {len(vocabulary.pieces(found)) for found in list(whole)[:500]} == {1}
    longer = [found for found in stems if len(vocabulary.pieces(found)) > 1]
    assert len(longer) > 1000 and not any(map(str.isascii, stems))
    assert all(vocabulary.pieces(found)[0] == stems[found] for found in longer)


def test_a_long_text_is_read_near_the_target_only():
    near = "and then " * 20 + "the bank closed " + "and then " * 20
    lists = make_method("bcomb-3").substitutes(word(near, "Cows. " * 9000 + near + "Go. " * 9000))
    assert lists[0] == lists[1]


def test_candidates_are_whole_words_by_frequency_and_long_targets_have_an_embedding():
    model = load_masked(ENGLISH_MODEL, "en")
    assert model.words[0] == "the" and all(map(str.isalpha, model.words))
    assert model.words.index("water") < model.words.index("harbour")
    assert len(model.encoder.pieces("riverbank")) > 1
    nearest = (model.embeddings @ model.embed("riverbank")).topk(10).indices
    assert "river" in [model.words[i] for i in nearest]


@pytest.mark.parametrize("name", ["original", "bcomb-3"])
def test_tiny_repeated_and_headless_uses(name):
    assert make_method(name, n_senses=7).fit(word("bank")).n_senses_ == 1
    assert make_method(name, n_senses=7).fit(word(*["The bank closed."] * 5)).n_senses_ == 1
    assert len(make_method(name).fit(word("bank", "", "Cheap loans", "a bank")).labels_) == 4


def test_uses_beyond_the_tree_join_the_nearest_cluster(spring, monkeypatch):
    whole = make_method("bcomb-3", n_senses=3).fit_predict(spring)
    monkeypatch.setattr(fusion, "MOST_BAGS", 24)
    method = make_method("bcomb-3", n_senses=3).fit(spring)
    assert method._distances.shape == (24, 24) and len(spring) > 30
    assert adjusted_rand_score(whole, method.labels_) > 0.6


def test_cutting_one_tree_equals_fitting_again(sample, spring):
    found = scores_by_senses(sample, make_method("original"), [2, 5, None])
    for number, scores in found.items():
        again = make_method("original", n_senses=number).fit(spring).senses_
        assert scores.totals == score(sample, {"spring": again}).totals


def test_a_second_run_loads_no_model_and_follows_an_edited_equation(spring):
    before = make_method("bcomb-3").substitutes(spring)
    assert before != make_method("bcomb-lms").substitutes(spring)
    code = f"""
import sys, wsi_lib
from wsi_lib.substitutes import fusion
uses = wsi_lib.load("sample", words=["spring"])["spring"]
def listed(name):
    return wsi_lib.make_method(name).substitutes(uses)
assert listed("bcomb-3") == {before!a}
fusion.bcomb_3 = lambda forward, backward, _, prior: fusion.bcomb_lms(forward, backward, prior)
assert listed("bcomb-3") == listed("bcomb-lms")
assert "transformers" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_one_more_row_is_the_only_one_that_the_model_reads(monkeypatch):
    texts = ["One bank failed today.", "Two men sat on a bank to rest.", "A new bank opened."]
    make_method("avg").fit(word(*texts[:2]))
    read, states = [], MaskedModel.states

    def watched(model, contexts, *rest):
        read.extend(contexts)
        return states(model, contexts, *rest)

    monkeypatch.setattr(MaskedModel, "states", watched)
    make_method("bcomb-3", top_k=5, temperature=1).fit(word(*texts))
    assert read == ["A new", "opened."]


def test_an_edited_input_or_rule_for_candidates_is_not_served_from_the_cache(monkeypatch):
    def listed():
        return make_method("avg", model=MaskedModel(ENGLISH_MODEL)).substitutes(word("A bank."))

    def few(vocabulary, language, stems):
        return {name: vocabulary.pieces(name)[0] for name in ("river", "money")}

    def no_filler(vocabulary, seen, _, direction, usual=masked.one_sided_input):
        return usual(vocabulary, seen, [], direction)

    before = listed()
    monkeypatch.setattr(masked, "one_sided_input", no_filler)
    assert listed() != before
    monkeypatch.setattr(masked, "candidates", few)
    monkeypatch.setattr(masked, "candidate_table", masked.candidate_table.__wrapped__)  # a new run
    assert sorted(listed()[0]) == ["money", "river"]


def test_a_changed_text_or_setting_is_not_served_from_the_cache():
    uses = word("They rowed across to the far bank of the river.")
    lists = [make_method("bcomb-3").substitutes(word("They robbed the bank of its gold."))]
    for settings in ({}, {"temperature": 1}, {"zipf_s": 0}, {"window": 1}, {"pattern": True}):
        lists.append(make_method("bcomb-3", **settings).substitutes(uses))
    assert len({str(found) for found in lists}) == len(lists)


def test_the_language_picks_the_model():
    for language in ("ru", "de", "sw"):
        dataset = replace(load("sample", words=["bank"]), language=language)
        assert make_method("avg").prepare(dataset).model_ == MULTILINGUAL_MODEL


@pytest.mark.parametrize(
    "settings",
    [
        {"top_k": 0},
        {"fusion": "sum"},
        {"temperature": 0},
        {"zipf_k": -1},
        {"pattern": "yes"},
        {"n_senses": 0},
        {"window": 2.5},
        {"zipf_s": np.inf},
    ],
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(WsiError, match=f"^{min(settings)} must be"):
        make_method("bcomb-3", **settings)


def test_find_substitutes_follows_the_sense():
    river = find_substitutes("They rowed across to the far [bank].")
    assert tuple(river) == LISTING and {len(set(words)) for words in river.values()} == {10}
    money = find_substitutes("She paid the cheque into her [bank].", "bcomb-3", top=3)
    assert "shore" in river["bcomb-3"] and "shore" not in money["bcomb-3"]
    assert len(money["bcomb-3"]) == 3


@pytest.mark.parametrize(
    "text, method, message",
    [("a bank", None, "brackets"), ("[a] [b]", None, "More than"), ("[a]", "random", "no subst")],
)
def test_find_substitutes_explains_a_mistake(text, method, message):
    with pytest.raises(WsiError, match=message):
        find_substitutes(text, method)


def test_search_ranks_every_combination_for_any_method(sample):
    table = search(sample, "bcomb-3", {"top_k": [1, 100], "n_senses": [3, None]})
    assert len(table) == 4 and table["top_k"][0] == 100 and table["behind"][0] == 0
    assert table["ari"].is_monotonic_decreasing
    assert search(sample, "random", {"n_senses": [1, 30]}, "bcubed")["n_senses"][0] == 1
    with pytest.raises(WsiError, match="no setting 'k'"):
        search(sample, "bcomb-3", {"k": [1]})


def test_settings_are_checked_however_they_are_given(spring):
    assert make_method("avg", top_k=np.int64(5), zipf_s=1).top_k == 5
    with pytest.raises(WsiError, match="^top_k must be greater than or equal to 1, not 0.$"):
        fusion.Fusion(top_k=0).fit(spring)
