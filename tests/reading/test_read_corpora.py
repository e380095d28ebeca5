"""Collecting uses from running text and CoNLL-U."""

import gzip
import textwrap
import tracemalloc
from collections import Counter

import pytest
from twelve import TEXTS, cuts, uses

from wsi_lib import WsiError, load

BANK = {"words": ["bank"]}
FILLER = "Mr. Smith, a banker, walked along the embankment in 1999."
PROSE = " ".join(f"{text} {FILLER}" for text in TEXTS)


@pytest.mark.parametrize(
    "content",
    [
        PROSE,
        " ".join(TEXTS),
        textwrap.fill(PROSE, 72),
        textwrap.fill(" ".join(TEXTS), 70),
        "\n\n".join(" ".join(TEXTS[at : at + 3]) for at in range(0, 12, 3)),
        "".join(f"{text}\n{FILLER}\n{FILLER}\n" for text in TEXTS),
        "".join(f"{n}\t{text}\n{n}\t{FILLER}\n{n}\t{FILLER}\n" for n, text in enumerate(TEXTS)),
    ],
    ids=["a line", "dense", "wrapped", "wrapped and dense", "paragraphs", "sentences", "numbered"],
)
def test_each_use_comes_with_its_sentence(read, content):
    dataset = read("corpus.txt", content, **BANK)
    assert [use.text for use in uses(dataset)] == TEXTS
    assert dataset.notes == ("Read as running text, with 12 uses.",)


def test_lines_without_full_stops_stay_apart(read):
    lines = ["we sat on the bank for an hour", "it was late", "nobody had brought anything to eat"]
    lines += ["the rain came down and we all ran back to the car as fast as we could", "oh well"]
    assert {use.text for use in uses(read("a.txt", "\n".join(lines * 9), **BANK))} == {lines[0]}


def test_a_folder(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "a.txt").write_text("No.\nOne bank sued two banks. She gave\tup. He won't win.")
    (tmp_path / "b" / "c.txt.gz").write_bytes(gzip.compress("The café's bank.".encode("cp1252")))
    (tmp_path / ".hidden").write_text("A bank.")
    dataset = load(tmp_path, words=["bank", "give up", "win", "heron"])
    assert [use.target for use in uses(dataset)] == ["bank", "banks", "gave up", "win", "bank"]
    assert dataset.extra.iloc[[0, 4]].to_dict("list") == {
        "file": ["a.txt", "b/c.txt.gz"], "line": ["2", "1"], "folder": ["", "b"],
    }  # fmt: skip
    assert "c.txt.gz. If accents look wrong" in dataset.notes[-2]
    assert dataset.notes[-1] == "No use was found of 'heron'."
    with pytest.raises(WsiError, match="--word"):
        load(tmp_path)


def test_the_cap_is_a_seeded_uniform_sample_in_text_order(read):
    content = "".join(f"Bank {n} shut. It rained.\nSo.\nSo.\n" for n in range(2000))

    def drawn(**options):
        dataset = read("a.txt", content, max_uses=400, **BANK | options)
        return [int(use.right.split()[0]) for use in dataset["bank"]]

    first = drawn()
    assert first == sorted(set(first)) == drawn(words=["rain", "bank"]) != drawn(seed=1)
    quarters = Counter(n // 500 for n in first)
    assert len(first) == 400 and all(70 < quarters[q] < 130 for q in range(4))


def test_memory_does_not_grow_with_the_corpus(tmp_path):
    def peak(lines):
        (tmp_path / "a.txt").write_text(
            (f"{'word' * 120}.\n" * 9 + "A bank. So.\n") * (lines // 10)
        )
        tracemalloc.start()
        load(tmp_path / "a.txt", max_uses=10, language="en", **BANK)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(10)  # loads the lemmatiser
    assert peak(7000) < peak(3000) + 500_000


def test_a_sentence_without_end_is_cut_around_the_target(read):
    (use,) = uses(read("a.txt", "word " * 5000 + "bank " + "word " * 5000, **BANK))
    assert (
        use.target == "bank" and len(use.text) < 850 and set(use.text.split()) == {"word", "bank"}
    )


def test_russian_and_german(read):
    russian = "Он открыл за́мок. Ёжик спал. В замка́х было холодно. Замочек мал. Ежики ушли."
    found = read("ru.txt", russian, words=["замок", "ёжик"])
    assert [use.target for use in uses(found)] == ["за́мок", "Ёжик", "замка́х", "Ежики"]
    german = "Wir essen auf den Bänken. Das Essen ist gut. Er isst es. Die Bank ist zu."
    found = read("de.txt", german, words=["essen", "Essen", "Bank"])
    assert {word.word: [use.target for use in word] for word in found} == {
        "Bank": ["Bänken", "Bank"],
        "Essen": ["Essen"],
        "essen": ["essen", "isst"],
    }


CONLLU = """\
# text = We banked at the banks, didn't we
1 We we PRON _
2 banked bank VERB _
3 at at ADP _
4 the the DET _
5 banks bank NOUN SpaceAfter=No
6 , , PUNCT _
7-8 didn't _ _ _
7 did do AUX _
8 n't not PART _
8.1 bank bank VERB _
9 we we PRON _
"""


@pytest.mark.parametrize("name", ["a.conllu", "a.txt"])
def test_conllu(read, name):
    rows = (line.split() for line in CONLLU.splitlines()[1:])
    content = "".join("\t".join([*row[:4], *"_____", row[4]]) + "\n" for row in rows)
    content = CONLLU.splitlines()[0] + "\n" + content
    assert [use.target for use in uses(read(name, content, **BANK))] == ["banked", "banks"]
    assert cuts(read(name, content, words=["bank.n"])) == [
        ("We banked at the", "banks", ", didn't we")
    ]
    assert uses(read(name, content, words=["bank at"]))[0].target == "banked at"
    with pytest.raises(WsiError, match="line 14 is not CoNLL-U"):
        read("b.conllu", content + "\noops\n", **BANK)
