import json
from pathlib import Path

import pandas as pd
import pytest

import wsi_lib
from wsi_lib import WsiError, score_files

GOLD = pd.DataFrame(
    {
        "word": ["bank", "bat", "Bank", "bank", "bat", "bank", "bat", "bank"],
        "text": [
            "The [bank] shut.",
            "A bat flew.",
            "A steep bank.",
            "The bank lends.",
            "He swung the bat.",
            "A muddy bank.",
            "The bat hung there.",
            "No such word here.",
        ],
        "gold": ["money", "animal", "river", "money", "club", "river", "animal", "money"],
    }
)
IDS = list("abcdefgh")
RIGHT = GOLD.drop(columns="gold").assign(sense=["1", "1", "2", "1", "2", "2", "1", "1"])


@pytest.fixture
def scored(tmp_path):
    def score(gold, answer, **options):
        gold.to_csv(tmp_path / "gold.csv", index=False)
        answer.to_csv(tmp_path / "answer.csv", index=False)
        scores = score_files(tmp_path / "gold.csv", tmp_path / "answer.csv", **options)
        return scores["ari"], scores.as_dict()["unanswered"]

    return score


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "key", "txt"])
def test_every_output_scores_as_the_senses_do(tmp_path, kind):
    dataset = wsi_lib.load("sample-search")
    found = wsi_lib.induce(dataset, "random")
    wsi_lib.write(dataset, found, tmp_path / f"a.{kind}")
    expected = wsi_lib.score(dataset, found)["v_measure"]
    assert score_files("sample-search", tmp_path / f"a.{kind}")["v_measure"] == pytest.approx(
        expected
    )


@pytest.mark.parametrize("gold", [GOLD, GOLD.assign(id=IDS), GOLD.assign(id="same")])
@pytest.mark.parametrize("answer", [RIGHT, RIGHT.assign(id=IDS[::-1]), RIGHT.assign(id="same")])
def test_tables_that_share_no_ids_are_matched_by_row(scored, gold, answer):
    assert scored(gold, answer) == (1, 0)


@pytest.mark.parametrize(
    "answer",
    [
        RIGHT.assign(id=IDS)[::-1],
        RIGHT.assign(id=IDS)[["id", "sense"]][::-1],
        RIGHT.assign(id=IDS, gold="wrong").rename(columns={"sense": "predict_sense_id"}),
    ],
)
def test_tables_with_ids_are_matched_by_them(scored, answer):
    assert scored(GOLD.assign(id=IDS), answer) == (1, 0)


@pytest.mark.parametrize("answer", [RIGHT[::-1], RIGHT[::-1].assign(id=range(1, 9))])
def test_rows_whose_texts_differ_are_refused(scored, answer):
    with pytest.raises(WsiError, match="texts differ:\nrow 2 has 'No such word here.'"):
        scored(GOLD, answer)


def test_a_missing_row_is_refused_but_a_missing_word_is_counted(scored):
    with pytest.raises(WsiError, match="7 rows and the gold has 8"):
        scored(GOLD, RIGHT[:-1])
    assert scored(GOLD, RIGHT[RIGHT.word == "bat"]) == (0.5, 4)
    assert scored(GOLD, RIGHT, words=["bat"]) == (1, 0)


def test_our_table_may_be_sorted_and_scored_against_a_key(wsi):
    GOLD.to_csv("gold.csv", index=False)
    wsi("induce", "gold.csv", "--method", "random", "-o", "a.csv", "-o", "a.key")
    pd.read_csv("a.csv", dtype=str).sort_values("text").to_csv("sorted.csv", index=False)
    assert score_files("gold.csv", "sorted.csv").totals == score_files("gold.csv", "a.key").totals
    assert score_files("a.csv", "a.csv").totals == score_files("gold.csv", "a.key").totals
    Path("a.key").rename("key.txt")
    assert score_files("key.txt", "sorted.csv")["ari"] == 1
    RIGHT.to_csv("bare.csv", index=False)
    assert "needs an id" in wsi("score", "key.txt", "bare.csv", fails=True).err


def test_our_answer_is_never_the_gold(wsi):
    GOLD.drop(columns="gold").to_csv("uses.csv", index=False)
    wsi("induce", "uses.csv", "--method", "random", "-o", "a.csv")
    assert "never taken for gold" in wsi("score", "a.csv", "a.csv", fails=True).err
    pd.read_csv("a.csv", dtype=str).rename(columns={"sense": "gold"}).to_csv("b.csv", index=False)
    assert score_files("b.csv", "a.csv")["ari"] == 1


def test_two_words_get_no_interval_and_the_headline_comes_first(wsi):
    GOLD.to_csv("gold.csv", index=False)
    RIGHT.to_csv("a.csv", index=False)
    printed = wsi("score", "gold.csv", "a.csv", "--by-word")
    assert printed.out.startswith("ARI: 100.00\n") and "95%" not in printed.out
    assert ["bat", "3", "100.00"] in [line.split() for line in printed.out.split("\n")]
    assert "gold = 'gold'" in printed.err


def test_several_answers_are_tested_against_the_first(wsi):
    for name, senses in {"gold": "aabb", "lumped": "aaaa", "right": "xxyy"}.items():
        lines = (f"w{w} {n} {sense}\n" for w in range(8) for n, sense in enumerate(senses))
        Path(f"{name}.key").write_text("".join(lines))
    files = "gold.key", "lumped.key", "right.key"
    first, second = map(json.loads, wsi("score", *files, "--json").out.splitlines())
    assert (first["answer"], first["ari"], second["difference"]) == ("lumped.key", 0, 1)
    assert second["p"] == pytest.approx(2 / 2**8, abs=0.006)  # all eight words swapped, or none
    printed = wsi("score", *files).out
    assert "right.key minus lumped.key: +100.00, p = 0.0" in printed
    assert "95%" not in printed  # words that all agree show no spread
    assert printed.split("\n")[-2].split() == ["w7", "4", "0.00", "100.00"]
