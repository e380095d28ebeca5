import json
import subprocess
import sys
from dataclasses import asdict, astuple, replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import clone
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from wsi_lib import Senses, Use, Uses, WsiError, load, make_method
from wsi_lib.clustering.agglomerative import tree
from wsi_lib.clustering.evidence import chances, divide, fast_divide, membership
from wsi_lib.descriptions.projection import dense, sketch, unit_rows
from wsi_lib.experiments import rules
from wsi_lib.experiments.auto import is_right
from wsi_lib.methods import auto
from wsi_lib.methods.auto.calibration import calibrated_rule
from wsi_lib.methods.auto.gap import Gap
from wsi_lib.methods.auto.recipes import RECIPES, recipe_for
from wsi_lib.methods.auto.space import Blend, Frame
from wsi_lib.methods.auto.views import Learnt, Part, View
from wsi_lib.methods.auto.vocabulary import substitutes_of
from wsi_lib.methods.inventory import Inventory
from wsi_lib.models.adapter import SenseEncoder
from wsi_lib.models.encoder import load_encoder
from wsi_lib.models.masked import candidate_table
from wsi_lib.text import english_stop_words
from wsi_lib.text.frequencies import zipf

SAMPLE = load("sample")


def gold(uses):
    return [use.main_gold for use in uses]


def fitted(word, **settings):
    return make_method("auto", **settings).fit(SAMPLE[word])


def new(word, *texts):
    return load(list(texts), words=[word], language="en")[word]


def test_a_word_with_one_sense_gets_one():
    assert (len(SAMPLE["bicycle"]), fitted("bicycle").n_senses_) == (40, 1)


def test_twelve_uses_give_their_two_senses(benchmarks):
    uses = load(benchmarks.parent / "inputs/same/senseval2.xml").words[0]
    assert adjusted_rand_score(gold(uses), make_method("auto").fit_predict(uses)) == 1


def test_clear_senses_are_found_and_labelled_with_real_words():
    senses = fitted("spring").senses_
    assert adjusted_rand_score(gold(SAMPLE["spring"]), senses.labels) > 0.7
    assert {"summer", "stream"} <= {term for terms in senses.terms for term in terms}
    assert all(zipf(term, "en") > 2 for terms in senses.terms for term in terms)
    assert [senses.labels[examples[0]] for examples in senses.examples] == [0, 1, 2]


def test_words_that_are_fitted_together_get_what_they_get_alone():
    words = [SAMPLE["bat"], SAMPLE["spring"], SAMPLE["bicycle"]]
    methods = [make_method("auto") for _ in words]
    auto.fit_together(methods, words)
    for method, uses in zip(methods, words, strict=True):
        together, alone = method.senses_, fitted(uses.word).senses_
        assert (together.terms, together.examples) == (alone.terms, alone.examples)
        assert np.array_equal(method.labels_, alone.labels)


def test_order_and_repeats_change_nothing():
    uses, first = SAMPLE["draw"], fitted("draw").senses_
    order = [*np.random.default_rng(0).permutation(len(uses)), 0, 0, 0]
    items = tuple(replace(uses[i], id=str(n)) for n, i in enumerate(order))
    second = make_method("auto").fit(replace(uses, items=items)).senses_
    assert adjusted_rand_score(first.labels[order], second.labels) == 1
    np.testing.assert_allclose(first.confidence[order], second.confidence)


def test_other_clustering_settings_read_no_use_again(monkeypatch):
    fitted("draw"), fitted("paper")
    monkeypatch.delattr(SenseEncoder, "vectors")
    counts = [fitted("paper", granularity=g, random_state=3).n_senses_ for g in (-1, 0, 1)]
    assert counts[0] < counts[1] < counts[2]
    assert [fitted("draw", n_senses=k).n_senses_ for k in (1, 4, 99)] == [1, 4, 36]


@pytest.mark.parametrize("word", ["draw", "sharp", "bicycle"])
def test_a_finer_granularity_never_gives_fewer_senses(word):
    method = fitted(word)
    divided = partial(method.recipe_.rule.senses, method.distances_, method.merges_)
    counts = [divided(granularity).max() for granularity in (0, 0.2, 0.5, 1)]
    assert counts == sorted(counts)


def test_confidence_is_higher_for_right_answers():
    senses = [fitted(uses.word).senses_ for uses in SAMPLE]
    right = np.concatenate([is_right(gold(SAMPLE[s.word]), s.labels) for s in senses])
    confidence = np.concatenate([s.confidence for s in senses])
    assert confidence[right].mean() > confidence[~right].mean() + 0.1


def test_new_uses_get_a_sense_or_none():
    method = fitted("bat")
    texts = (
        "Bats hunt moths after dark.",
        "He swung the bat and missed.",
        "She didn't bat an eyelid.",
    )
    animal, club, neither = method.predict(new("bat", *texts))
    assert ("bird" in method.senses_.terms[animal], animal + club, neither) == (True, 1, -1)
    assert (method.predict(SAMPLE["bat"]) == method.labels_).all()


def test_beyond_the_sample_uses_are_assigned(monkeypatch):
    whole = fitted("spring").labels_
    monkeypatch.setattr(auto, "SAMPLE", 20)
    monkeypatch.setattr(auto, "_BLOCK", 5)
    method = fitted("spring")
    assert method.distances_.shape == (20, 20)
    assert adjusted_rand_score(whole, method.labels_) > 0.9


def test_a_use_embeds_alike_inside_and_outside_the_sample():
    space = (method := fitted("spring")).space_
    again = space.embed(method.sample_.take([4, 1]))
    np.testing.assert_allclose((again * space.vectors[[4, 1]]).sum(axis=1), 1, atol=5e-3)
    np.testing.assert_allclose(np.linalg.norm(space.vectors, axis=1), 1, atol=1e-4)


def test_only_what_sets_a_context_apart_is_added_to_a_sense_vector():
    targets, contexts = np.random.default_rng(0).normal(size=(2, 5, 8))
    blend, forms = Blend((), centre=0.3, context=0.5), [""] * 5
    expected = targets - 0.3 * targets.mean(axis=0) + 0.5 * (contexts - contexts.mean(axis=0))
    for shared in 0, 7:
        part = Part("sense", 1, targets, context=contexts + shared)
        found = Frame(blend, part, forms).apply(part, forms)
        np.testing.assert_allclose(found, normalize(expected), atol=1e-6)


def test_an_inventory_keeps_corrections_and_survives_json():
    uses = SAMPLE["bat"]
    labels = fitted("bat").labels_.copy()
    labels[0] = 1 - labels[0]
    corrected = Senses.from_labels("bat", uses.ids, labels)
    saved = json.loads(json.dumps(asdict(Inventory.from_senses(uses, corrected))))
    saved["examples"] = [(text, tuple(span), sense) for text, span, sense in saved["examples"]]
    assert (Inventory(**saved).assign(uses).labels == corrected.labels).all()


def test_search_results_are_grouped_by_topic():
    uses = load("sample-search")["python"]
    method = make_method("auto", model="sentence-transformers/all-MiniLM-L6-v2").fit(uses)
    labelled = [i for i, use in enumerate(uses) if use.gold]
    assert adjusted_rand_score(gold(uses.take(labelled)), method.labels_[labelled]) > 0.6
    assert len(method.predict(Uses("python", "python", (Use("1", "?"),)))) == 1


@pytest.mark.parametrize("key", RECIPES)
def test_a_recipe_weighs_one_and_only_unsupervised_needs_no_labels(key):
    blend = RECIPES[key].blend
    learnt = [view.weight for view in blend.views if isinstance(view, Learnt)]
    plain = [v.state + v.substitutes + v.topic for v in blend.views if isinstance(v, View)]
    gaps = [view.weight for view in blend.views if isinstance(view, Gap)]
    assert blend.words + sum(learnt + plain + gaps) == pytest.approx(1)
    assert bool(learnt) == (key[0] != "unsupervised" and not key[2])


@pytest.mark.parametrize(("language", "more"), [("de", True), ("zh", False), ("sw", False)])
def test_best_adds_substitutes_only_in_a_language_whose_words_are_known(language, more):
    uses = replace(SAMPLE["bat"], language=language)
    assert (recipe_for(uses, "best") != recipe_for(uses)) == more


def test_naming_the_default_model_keeps_the_default_recipe():
    uses = SAMPLE["bat"]
    for name in ("bert-base-uncased", "wsi-english"):
        assert recipe_for(uses, model=name) == recipe_for(uses)
    with pytest.raises(WsiError, match="sense labels"):
        recipe_for(uses, "unsupervised", "wsi-english")


def test_calibration_gives_bert_its_tuned_rule():
    tuned = RECIPES["unsupervised", True, False]
    found = calibrated_rule(tuned.blend, "en")
    assert astuple(found) == pytest.approx(astuple(tuned.rule), abs=0.01)


def test_another_model_can_say_one_sense():
    texts = [
        "We meet again on Tuesday.", "The shop is shut on Tuesdays.", "Tuesday was cold and wet.",
        "By Tuesday the fever had gone.", "She flew home last Tuesday.", "It opens next Tuesday.",
        "The vote on Tuesday was close.", "He said Tuesday that he would resign.",
        "I lost my keys on Tuesday morning.", "From Tuesday to Friday he works in town.",
    ]  # fmt: skip
    method = make_method("auto", model="FacebookAI/roberta-base")
    assert method.fit(new("Tuesday", *texts)).n_senses_ == 1
    assert method.fit(SAMPLE["bat"]).n_senses_ > 1


def test_elmo_is_refused_with_the_way_out():
    with pytest.raises(WsiError, match="bcomb-3"):
        fitted("bat", model="elmo")


@pytest.mark.parametrize("setting", [{"granularity": 2}, {"granularity": "fine"}, {"recipe": "x"}])
def test_bad_settings_are_refused(setting):
    with pytest.raises(WsiError, match=next(iter(setting))):
        fitted("bat", **setting)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.integers(0, 10**6),
    st.sampled_from([1, 2, 5, 12, 30, 130]),
    st.floats(0.15, 0.9),
    st.floats(0, 0.3),
    st.integers(1, 4),
)
def test_the_fast_rule_agrees_with_the_plain_one(seed, n, height, doubt, fewest):
    points = np.random.default_rng(seed).random((n, 2))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    given = distances, tree(distances), height, doubt, fewest
    labels = fast_divide(*given)
    assert adjusted_rand_score(labels, divide(*given)) == 1
    to_senses = np.stack([distances[:, labels == k].mean(axis=1) for k in set(labels)], axis=1)
    assert (membership(to_senses, labels, 0.1).argmax(axis=1) == labels).all()
    assert (chances(to_senses, np.bincount(labels) / n, height, 0.1).sum(axis=1) <= 1 + 1e-9).all()


def test_leftovers_are_no_sense_but_four_uses_that_agree_are():
    money = [use.text for use in SAMPLE["bank"] if use.gold == {"money": 1}]
    money += [
        use.text.replace("bank", "savings bank") for use in SAMPLE["bank"] if use.text in money
    ]
    turning = [
        "The pilot banked the plane hard to the left.",
        "The jet banks sharply over the harbour.",
        "We felt the aircraft bank as it turned for home.",
        "The glider was banking steeply above the hill.",
    ]
    odd = "A bank of fog rolled in from the sea."
    senses = make_method("auto").fit(new("bank", *money, *turning, odd)).senses_
    assert len(money) >= 30 and senses.n_senses == 2
    assert set(senses.labels[: len(money)]) == {0} and set(senses.labels[len(money) : -1]) == {1}
    assert senses.confidence[-1] < 0.5 < senses.confidence[:-1].mean()


def test_the_rules_are_the_ones_that_the_recorded_search_chose():
    for row in rules.chosen().itertuples():
        recipe = RECIPES[row.method, row.english, False]
        ours = recipe.blend.centre, recipe.rule.base, recipe.rule.drop, recipe.rule.doubt
        assert ours == (row.centre, row.base, row.drop, row.doubt)
        assert recipe.blend.context == row.context


def test_the_shipped_substitutes_are_those_that_the_rule_gives():
    """After a change to the rule or to wordfreq, call `vocabulary.ship`."""
    model = load_encoder(RECIPES["auto", True, False].labels.model)
    shipped, made = substitutes_of(model, "en"), candidate_table(model, "en", True)
    assert shipped is not made
    assert all(np.array_equal(shipped[name], made[name]) for name in ("words", "pieces"))


def test_a_default_run_is_spared_the_slow_imports(tmp_path, monkeypatch):
    monkeypatch.setenv("WSI_CACHE", str(tmp_path))
    code = "import sys, wsi_lib as w; w.induce(w.load('sample', words='bat')); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "torch" in loaded and not {"transformers", "sklearn", "seaborn", "sympy"} & set(loaded)


def test_what_stands_in_for_scikit_learn_agrees_with_it():
    assert english_stop_words.ENGLISH_STOP_WORDS == ENGLISH_STOP_WORDS
    assert repr(clone(make_method("best", n_senses=3))) == "Auto(n_senses=3, recipe='best')"
    rng = np.random.default_rng(0)
    points = rng.normal(size=(60, 10)) @ rng.normal(size=(10, 90)) * (np.arange(60) > 0)[:, None]
    for matrix in points, sparse.csr_matrix(points):
        np.testing.assert_allclose(dense(unit_rows(matrix)), normalize(points))
        small = sketch(matrix)  # of a rank under 16, so nothing is lost
        np.testing.assert_allclose(small @ small.T, cosine_similarity(points), atol=1e-4)
