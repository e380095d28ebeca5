"""Phrases, collocates, forms, examples and labels, on senses that are given."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

import wsi_lib
from wsi_lib import Senses
from wsi_lib.descriptions.labels import characteristic_terms, describe
from wsi_lib.descriptions.outline import outline
from wsi_lib.descriptions.phrases import Phrases
from wsi_lib.descriptions.vectors import vectors
from wsi_lib.experiments.labels import score_labels
from wsi_lib.report.entries import Lexicographer, entries
from wsi_lib.report.wording import percentages
from wsi_lib.text.tokens import tokenise


def uses_of(word, texts, language="en"):
    return wsi_lib.load(pd.DataFrame({"word": word, "text": texts}), language=language).words[0]


def true_senses(uses):
    return describe(uses, Senses.from_labels(uses.word, uses.ids, [u.main_gold for u in uses]))


@pytest.mark.parametrize(
    ("word", "middles", "phrase"),
    [
        ("hard", ["hard drives", "hard drive", "hard drives", "hard disk"], "hard drive"),
        ("office", ["took office", "take office", "taking office", "left office"], "take office"),
        ("hand", ["on the other hand"] * 5, "on the other hand"),
        ("court", ["the Supreme Court"] * 5, "Supreme Court"),
        ("spite", ["in spite of"] * 5, "in spite of"),
        ("bank", ["the bank of"] * 6, ""),
        ("hard", ["hard drive"] * 3 + ["hard work"] * 3, ""),
        ("hard", ["hard. Drive"] * 5, ""),
    ],
)
def test_a_phrase_is_what_most_uses_stand_in(word, middles, phrase):
    uses = uses_of(word, [f"Line {i}: {middle}, it says." for i, middle in enumerate(middles)])
    assert Phrases(uses).of(range(len(uses))) == phrase


def test_a_phrase_leads_the_label_and_a_repeated_text_makes_none():
    texts = [f"The hard drive {verb}." for verb in ("broke", "spun", "is full")]
    uses = uses_of("hard", texts + ["It is hard work."] * 3)
    found = Senses.from_labels("hard", uses.ids, [0, 0, 0, 1, 1, 1])
    found = describe(uses, replace(found, terms=(("disk", "drive"), ("difficult",))))
    assert found.terms == (("hard drive", "disk"), ("difficult",))


def test_collocates_are_in_the_sense_and_tell_it_from_the_others():
    dataset = wsi_lib.load("sample", words=["bank", "bat"])
    found = {uses.word: true_senses(uses) for uses in dataset}
    table = entries(dataset, found)
    assert (
        ", ".join(table) == "word, sense, uses, share, label, phrase, collocates, forms, examples"
    )
    assert table.groupby("word")["share"].sum().tolist() == pytest.approx([1, 1], abs=1e-3)
    for row in table.itertuples():
        uses, senses = dataset[row.word], found[row.word]
        own = uses.take(np.flatnonzero(senses.labels == senses.names.index(row.sense)))
        assert row.uses == len(own) and set(row.forms.split(", ")) <= {u.target for u in own}
        for word in filter(None, row.collocates.lower().split(", ")):
            assert any(word in tokenise(use.text) for use in own) and word != row.word
    money, river = table["collocates"][:2]
    assert "river" in river and "river" not in money and "loan" in money


def test_with_nothing_to_say_the_label_shows_the_use():
    uses = uses_of("bank", ["Years ago, abroad, the bank adapted an acute adaptation quickly."])
    found = describe(uses, Senses.from_labels("bank", uses.ids, [0]))
    assert found.terms == (("“…ago, abroad, the bank adapted an acute…”",),)


def test_a_label_does_not_end_inside_a_tie():
    counts = np.array([[3, 1, 1, 1, 1], [2, 1, 1, 1, 1]])
    assert characteristic_terms(counts, "zabcd", np.zeros(2, int), 3) == (("z",),)


def test_examples_are_whole_sentences_and_differ():
    good = [
        "We sat on the bank of the river all day.",
        "Reeds grow along the far bank in summer.",
        "An otter slid down the muddy bank at dusk.",
    ]
    texts = [
        "of the bank and then the",
        good[0],
        good[0],
        good[0].replace("all day", "all night"),
        f"It had rained for a week. {good[1]} Nobody came to cut them.",
        "See bank [12], p. 4/5 | http://a.b/c=1.",
        good[2],
    ]
    uses = uses_of("bank", texts)
    chosen = Lexicographer(uses).entry("1", "", range(len(uses))).examples
    assert [(use.text, use.target) for use in chosen.values()] == [(t, "bank") for t in good]


@settings(derandomize=True)
@given(st.lists(st.integers(1, 500), min_size=1, max_size=12))
def test_shares_add_up_to_100(sizes):
    points = [
        {"<1%": 0, ">99%": 100}.get(p) or int(p[:-1].replace("<1", "0")) for p in percentages(sizes)
    ]
    assert sum(points) == 100
    assert np.abs(np.array(points) - 100 * np.array(sizes) / sum(sizes)).max() < 1


def test_the_outline_is_average_linkage_around_the_senses():
    rng = np.random.default_rng(0)
    truth = rng.permutation(np.arange(60) % 6)
    points = (np.eye(6) + rng.random((6, 6)))[truth] + rng.normal(0, 0.01, (60, 6))
    reference = linkage(points, "average", "cosine")
    tree = outline(points, fcluster(reference, 3, "maxclust") - 1, 3)
    for level in range(-2, 4):
        labels = np.zeros(60, int)
        for k, branch in enumerate(tree):
            while tree[k].parent is not None and tree[k].level > level:
                k = tree[k].parent
            labels[branch.rows] = k
        assert adjusted_rand_score(labels, fcluster(reference, 3 + level, "maxclust")) == 1


def test_there_is_a_vector_for_each_row_in_order():
    rows = [("bat", "A bat flew."), ("bank", "Not here."), ("bank", "A bank."), ("bat", "A bat.")]
    dataset = wsi_lib.load(pd.DataFrame(rows, columns=["word", "text"]), language="en")
    found = wsi_lib.induce(dataset, "one-sense")
    with pytest.raises(wsi_lib.WsiError, match="not found from vectors"):
        vectors(dataset, found)
    found["bat"] = replace(found["bat"], vectors=sparse.csr_array([[1, 2], [3, 4]]))
    found["bank"] = replace(found["bank"], vectors=np.array([[5]]))
    np.testing.assert_array_equal(vectors(dataset, found), [[1, 2], [np.nan] * 2, [5, 0], [3, 4]])


def test_labels_are_scored_by_people_s_substitutes():
    people = ["shore:2, edge:1", "lender:3"]
    frame = pd.DataFrame({"word": "bank", "text": ["A bank.", "The bank."], "substitutes": people})
    dataset = wsi_lib.load(frame, language="en")
    found = replace(wsi_lib.induce(dataset, "one-sense")["bank"], terms=(("Shore", "side"),))
    scores = score_labels(dataset, {"bank": found})
    assert (scores["label_hit"], scores["label_precision"]) == (0.5, 0.25)
