"""Kinds of file that are easy to misread in silence. inputs/README.md has the right results."""

import gzip
import json
import shutil

import pytest
from twelve import INPUTS, TEXTS, assert_twelve, cuts, each, table, uses

from wsi_lib import WsiError, load
from wsi_lib.formats.readers import delimited

MISREAD = INPUTS / "misread"
BANK = {"words": ["bank"]}
EIGHT = ["bank", "bank", "banks", "banks", "bank", "bank", "bank", "bank"]


def targets(dataset):
    return [use.target for use in uses(dataset)]


@pytest.mark.parametrize(
    ("name", "word", "found", "skipped"),
    [
        ("axolotl.tsv", "", ["banke", "bancks", "bank", "bank"], []),
        ("position-column.csv", "", ["bank"] * 2, [4]),
        ("item-column.csv", "bank", ["bank"] * 2, []),
        ("stray-quotes.csv", "", ["bank"] * 5, []),
        ("symbol-rows.csv", "", ["bank"] * 2, [3, 4]),
        ("kontext-long-titles.csv", "", EIGHT, []),
        ("cqp-cat.txt", "", EIGHT, []),
        ("dwds-context.csv", "Bank", ["Bank", "Bank", "Banken", "Bänke", "Bank", "Bank"], []),
        ("added-row.csv", "", ["bank"] * 3, []),
        ("split-phrases.txt", "give up", ["gave it up", "gave up", "gave the plan up"], []),
        ("names-and-verbs.txt", "hard", ["hard", "harder"], []),
        ("german-corpus.txt", "Schloss", ["Schloss"] * 2, []),
        ("german-corpus.txt", "aufnehmen", ["nimmt", "aufgenommen"], []),
    ],
)
def test_targets(name, word, found, skipped):
    dataset = load(MISREAD / name, words=[word])
    assert (targets(dataset), [row.number for row in dataset.skipped]) == (found, skipped)


def test_details():
    assert uses(load(MISREAD / "axolotl.tsv"))[2].right == "."
    assert list(load(MISREAD / "item-column.csv", **BANK).extra["item"]) == ["Q1", "Q2"]
    cqp = load(MISREAD / "cqp-cat.txt")
    assert (uses(cqp)[0].text[:8], cqp.extra["text_id"][7]) == ("She paid", "a7")
    german = load(MISREAD / "german-corpus.txt", words=["Schloss", "aufnehmen"])
    assert german["Schloss"][1].text.startswith("Am 3. Mai") and len(german["aufnehmen"]) == 2
    assert "look English: rows 2, 3" in load(MISREAD / "two-languages.csv").notes[1]


@pytest.mark.parametrize(
    ("name", "word", "cause"),
    [
        ("dwds-context.csv", "", "--word"),
        ("item-column.csv", "", "--word"),
        ("wic-pairs.txt", "bank", "columns 4 and 5 both hold sentences, as in WiC"),
        ("names-and-verbs.txt", "record.v", "has no tags"),
    ],
)
def test_refusals(name, word, cause):
    with pytest.raises(WsiError, match=cause):
        load(MISREAD / name, words=[word])


def test_what_the_user_typed_stands(read):
    assert len(load(MISREAD / "plural-headwords.csv")) == 6
    slashed = uses(load(MISREAD / "gold-with-slash.csv"))
    assert [use.gold for use in slashed[::2]] == [{"1/1": 1}, {"1/2": 1}, {"2/1": 1}]
    for cells in (["1:1", "1:2"], ["I/1", "I/2.1"], ["12/3/2020", "n/1"]):
        dataset = read("a.csv", table(("text", "gold"), *(("[bank]", cell) for cell in cells)))
        assert [use.main_gold for use in uses(dataset)] == cells


def test_each_role_is_announced_and_can_be_withheld(read):
    content = table(("Lemma", "Sentence", "label"), *(("bank", t, "positive") for t in TEXTS))
    (note,) = read("a.csv", content).notes
    assert "word = 'Lemma', text = 'Sentence', gold = 'label'" in note and "--column gold=" in note
    assert not read("a.csv", content, columns={"gold": ""}).has_gold


@pytest.mark.parametrize(
    ("name", "cell"),
    [("term", "autumn"), ("target", "positive"), ("word", "w17"), ("query", "[lemma=x]")],
)
def test_a_column_of_other_things_is_not_the_word(read, name, cell):
    dataset = read("a.csv", table((name, "text"), *((cell, text) for text in TEXTS)), **BANK)
    assert_twelve(dataset)
    assert dataset.extra.iloc[0].tolist() == [cell]


def test_a_vague_name_may_still_head_the_words(read):
    assert targets(read("a.csv", "item,text\nmouse,Two mice ran.\ngo,She went.\n")) == [
        "mice",
        "went",
    ]


def test_numbers_that_land_on_other_words_are_no_offsets(read):
    dataset = read("a.csv", each("bank\t0\t{text}", "word\tposition\ttext\n"))
    assert_twelve(dataset)
    assert "offsets" not in "".join(dataset.notes).lower()


def test_ranges_are_trusted_for_any_spelling(read):
    rows = [("use", "For his vse, and no other use.", "8:11"), ("ivy", "The yuie grew.", "4:8")]
    dataset = read(
        "a.tsv", table(("word", "example", "indices_target_token"), *rows, delimiter="\t")
    )
    assert targets(dataset) == ["vse", "yuie"]
    rows = [("väki", "Ja se wäki tuli", "6:10"), ("väki", "ja sotawäki tuli", "7:11")]
    dataset = read("a.csv", table(("word", "example", "target_span"), *rows))
    assert targets(dataset) == ["wäki", "sotawäki"]


def test_a_range_under_a_vague_name_must_hold_the_word(read):
    content = each("bank\t{a}\t{b}\t{text}", "word\tstart\tend\ttext\n", "bank\t4\t8\tHer back.\n")
    assert [row.number for row in read("a.tsv", content).skipped] == [14]


def test_names_and_inserted_clauses(read):
    text = "Mr. Banks met Dr Reading. The Banks shut while he was reading.\nSo.\nSo."
    assert [cut[0] for cut in cuts(read("a.txt", text, words=["bank", "read"]))] == [
        "The", "The Banks shut while he was",
    ]  # fmt: skip
    text = "Das Spiel fing, wie er sagte, spät an. Er fängt den Ball an der Wand.\nSo.\nSo."
    assert targets(read("a.txt", text, words=["anfangen"])) == ["fing"]


def test_one_bad_row_costs_that_row(read):
    rows = table(("word", "text"), *(("bank", text) for text in TEXTS))
    dataset = read("a.csv", rows + "bank,A bank.,checked\n" + "bank," + "a bank " * 15_000)
    assert len(uses(dataset)) == 12 and [row.number for row in dataset.skipped] == [14, 15]
    assert "3 cells, but the header has 2" in dataset.skipped[0].reason
    lines = [json.dumps({"word": "bank", "text": text}) for text in TEXTS]
    dataset = read("a.jsonl", "\n".join([*lines[:5], '{"word": "bank", "te', *lines[5:]]))
    assert len(uses(dataset)) == 12
    assert [(row.number, row.reason) for row in dataset.skipped] == [(6, "it is not JSON")]


def test_too_many_rows_are_refused_before_they_are_parsed(read, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_ROWS", 50)
    monkeypatch.delattr("wsi_lib.formats.reading.read_text")
    with pytest.raises(WsiError, match="beyond the limit"):
        read("a.jsonl.gz", gzip.compress(b'{"word": "bank", "text": "A bank."}\n' * 60))


def test_marked_files_are_lists():
    for data in (MISREAD / "folder-marked", sorted((MISREAD / "folder-marked").iterdir())):
        for words in ([], ["bank"]):
            assert [cut[0][-6:] for cut in cuts(load(data, words=words))] == [
                "grassy",
                "The",
                "ne the",
            ]


def test_outputs_in_a_folder_are_not_read_back(wsi):
    shutil.copytree(MISREAD / "folder-with-outputs", "texts")
    before = load("texts", **BANK).checksum
    outputs = [f"-otexts/out.{kind}" for kind in ("csv", "tsv", "xlsx", "txt")]
    wsi("induce", "texts", "-w", "bank", "--method", "one-sense", *outputs)
    assert load("texts", **BANK).checksum == before


def test_each_file_of_a_folder_has_its_own_header(tmp_path):
    (tmp_path / "1.csv").write_text("lemma,text\nbank,The bank shut.\n")
    (tmp_path / "2.csv").write_text("target,text\nbat,A bat flew.\nbat,The bat broke.\n")
    (tmp_path / "3.csv").write_text("annotator,judgment\nA,1\n")
    dataset = load(tmp_path)
    assert {word.word: len(word) for word in dataset} == {"bank": 1, "bat": 2}
    assert "No column of text is in 3.csv." in dataset.notes


def test_nordiachange_as_published(benchmarks):
    named = load("nordiachange")
    for path in ("nordiachange", "nordiachange/data"):
        pairs = list(zip(uses(load(benchmarks / path)), uses(named), strict=True))
        assert all((a.id, a.text, a.gold) == (b.id, b.text, b.gold) for a, b in pairs)
        assert sum(a.span != b.span for a, b in pairs) == 5  # published offsets that miss the word
    with pytest.raises(WsiError, match="no header"):
        load(benchmarks / "nordiachange/data/stoff/judgments.tsv", words=["stoff"])


def test_an_encoding_is_named_for_a_folder_and_found_after_a_megabyte(read):
    assert "a.txt. If accents" in load(MISREAD / "folder-cp1252", **BANK).notes[1]
    late = "The naïve café owner’s bank was “shut”, and his fiancée went to Zürich."
    content = ("So " * 300 + "\n") * 1300 + late
    assert uses(read("a.txt", content.encode("cp1252"), **BANK))[0].text == late


@pytest.mark.parametrize(
    ("word", "texts", "language"),
    [
        ("avocat", ["un avocat mûr", "son avocat"], "fr"),
        ("banco", ["el banco del parque", "un banco de peces", "banco central"], "es"),
    ],
)
def test_too_little_text_to_tell_the_language(word, texts, language):
    dataset = load(texts, words=[word])
    assert dataset.language == language
    assert "too little text" in dataset.notes[0] and "--language" in dataset.notes[0]
    assert not load(texts, words=[word], language=language).notes


def test_a_cap_is_applied_or_said_not_to_be(read):
    (word,) = read("a.txt", each("{text}"), max_uses=5, **BANK)
    assert (len(word), word.frequency) == (5, 12)
    assert "--max-uses" in read("a.csv", each("{text}", "text\n"), max_uses=5, **BANK).notes[-1]


def test_an_unknown_home_folder():
    with pytest.raises(WsiError, match="There is no file"):
        load("~nobody-at-all/a.csv")
