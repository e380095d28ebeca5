import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wsi_lib
from wsi_lib import WsiError
from wsi_lib.answers.assigning import new_uses
from wsi_lib.answers.saving import read_inventories

INPUTS = Path(__file__).parent / "inputs"
CLEAN = INPUTS / "same" / "clean.csv"
VERSION_1 = INPUTS / "version-1.wsi"  # never to be rewritten
NEW = {
    "An otter slid down the muddy bank into the stream.": "river",
    "My bank has raised the interest on the loan.": "money",
    "The pilot banked the plane hard to the left.": "none",
}


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture
def named(wsi):
    """The default method's table for twelve uses of bank, with its senses renamed."""
    wsi("induce", CLEAN, "-o", "senses.csv")
    table = read("senses.csv")
    table["sense"] = np.where(table["sense"] == table["sense"][0], "money", "river")
    table.to_csv("named.csv", index=False)
    Path("new.txt").write_text("\n".join(NEW), encoding="utf-8")
    return table


def test_renamed_senses_are_saved_and_assigned(wsi, named):
    wsi("report", "named.csv", "-o", "bank.wsi")
    for source in ("bank.wsi", "named.csv"):
        wsi("assign", source, "new.txt", "-o", "new.csv")
        assert list(read("new.csv")["sense"]) == list(NEW.values())
    printed = wsi("assign", "bank.wsi", "new.txt")
    assert "none of these" in printed.out and "get 'none': 1 of 3 for 'bank'" in printed.err
    assert (
        "never overwritten" in wsi("assign", "named.csv", CLEAN, "-o", "named.csv", fails=True).err
    )


def test_saved_senses_give_their_own_uses_back(wsi):
    wsi("induce", CLEAN, "-o", "senses.csv", "-o", "bank.wsi")
    wsi("assign", "bank.wsi", CLEAN, "-o", "again.csv")
    assert read("again.csv")[["sense", "label"]].equals(read("senses.csv")[["sense", "label"]])


def test_merging_correcting_and_setting_aside(wsi):
    wsi("induce", CLEAN, "--method", "random", "-o", "senses.csv")
    table = read("senses.csv").assign(confidence="0,5")
    table["label"] = ["cash, loan"] * 6 + ["shore"] * 4 + ["lender"] * 2
    moved = ["river  side", "none", "aircraft"]
    table["sense"] = moved + ["money"] * 3 + ["river side"] * 4 + [" Money"] * 2
    table.to_csv("edited.csv", sep=";", index=False)
    dataset, found = wsi_lib.read_senses("edited.csv")
    senses = found["bank"]
    assert senses.names == ("river side", "money", "aircraft") and not dataset.has_gold
    assert list(senses.labels) == [0, -1, 2, 1, 1, 1, 0, 0, 0, 0, 1, 1]
    assert senses.terms[:2] == (("shore",), ("cash", "lender", "loan"))
    assert senses.terms[2][0].startswith("“") and "bank" in senses.terms[2][0]
    assert list(senses.confidence) == [1] * 3 + [0.5] * 9


def edited(before, after, confidence=0.5, labels=None):
    """The senses in a table whose column `sense` was changed from `before` to `after`."""
    table = pd.DataFrame({"word": "bank", "target": "bank", "sense": after})
    table["text"] = [f"The bank is number {i}." for i in table.index]
    table["label"] = labels or [f"like {name}" for name in before]
    return wsi_lib.read_senses(table.assign(confidence=confidence), language="en")[1]["bank"]


@pytest.mark.parametrize(
    ("names", "sizes", "moved", "to"),
    [
        ("12", (20, 2), 1, "1"),
        ("12", (20, 2), 1, "new"),
        ("12", (20, 14), 8, "1"),
        ("12", (20, 14), 13, "1"),
        ("12", (20, 14), 8, "new"),
        ("12", (20, 14), 8, "3"),
        ("12", (20, 14), 8, "None of these"),
        ("21", (3, 14), 8, "2"),
        (("money", "river"), (20, 14), 8, "money"),
        (("money", "river"), (3, 14), 8, "money"),
    ],
)
def test_moved_uses_are_certain_and_their_sense_keeps_its_label(names, sizes, moved, to):
    before = [names[0]] * sizes[0] + [names[1]] * sizes[1]
    after = before[: sizes[0]] + [to] * moved + before[sizes[0] + moved :]
    found = edited(before, after)
    assert list(found.confidence) == [
        0.5 if a == b else 1 for a, b in zip(before, after, strict=True)
    ]
    terms = dict(zip(found.names, found.terms, strict=True))
    assert [terms[name] for name in names] == [(f"like {name}",) for name in names]
    assert all(found.terms) and "None of these" not in found.names


@pytest.mark.parametrize("remark", ["", "(nearest: river)"])
def test_a_corrected_none_is_certain(remark):
    found = edited(None, ["river", "river", "none"], [0.7, 0, 0], ["shore", remark, remark])
    assert list(found.confidence) == [0.7, 1, 0] and found.terms == (("shore",),)


def test_a_word_with_no_sense_at_all_is_reported(wsi):
    dataset = wsi_lib.load(CLEAN)
    found = wsi_lib.Senses("bank", dataset["bank"].ids, np.zeros((12, 2)), ("a", "b"), np.zeros(12))
    wsi_lib.write(dataset, {"bank": replace(found, nearest=np.arange(12) % 2)}, "a.csv")
    assert list(read("a.csv")["label"][:2]) == ["(nearest: a)", "(nearest: b)"]
    wsi("report", "a.csv", "-o", "b.csv", "-o", "b.html", "-o", "b.wsi")
    assert read("b.csv").equals(read("a.csv"))
    assert "0 senses in 12 uses" in wsi("report", "a.csv").out


def test_a_row_added_by_hand_has_its_target():
    dataset, found = wsi_lib.read_senses(INPUTS / "added-row.csv", language="en")
    assert [use.target for use in dataset["bank"]] == ["bank"] * 3
    assert found["bank"].terms == (("firm",), ("shore",))


def test_a_line_with_two_saved_words_has_a_use_of_each(wsi):
    wsi("induce", "sample", "-w", "bat", "-w", "bank", "--method", "one-sense", "-o", "a.wsi")
    dataset = new_uses(read_inventories("a.wsi"), ["A bat flew over the bank."], language="en")
    assert sorted(use.target for uses in dataset for use in uses) == ["bank", "bat"]


def test_the_report_shows_the_new_names(wsi, named, page):
    named.loc[3, "sense"] = "none"
    named.to_excel("named.xlsx", index=False)
    wsi("report", "named.xlsx", "-o", "a.html", "-o", "again.csv")
    assert read("again.csv")["sense"].equals(named["sense"]) and list(read("again.csv")) == list(
        named
    )
    page.goto(Path("a.html").resolve().as_uri())
    assert page.locator(".sense .tag").all_text_contents() == ["money", "river", "none of these"]
    assert page.locator("circle").count() == 12 and page.locator(".scores").count() == 0


def test_a_table_cut_down_to_its_senses_still_serves(named):
    dataset, found = wsi_lib.read_senses(named[["word", "text", "sense"]])
    assert found["bank"].names == ("money", "river") and not dataset.has_gold


def test_other_words_come_back_without_a_sense(wsi, named):
    Path("mixed.csv").write_text("word,text\nbat,A bat flew.\nbank,The bank lends money.\n")
    assert (
        "no senses were saved for 'bat'"
        in wsi("assign", "named.csv", "mixed.csv", "-o", "a.csv").err
    )
    assert list(read("a.csv")["sense"]) == ["", "money"]
    wsi("report", "a.csv", "-o", "b.csv")
    assert list(read("b.csv")["sense"]) == ["", "money"]
    assert "only for: bank" in wsi("assign", "named.csv", "mixed.csv", "-w", "bat", fails=True).err
    assert (
        "look German" in wsi("assign", "named.csv", "mixed.csv", "--language", "de", fails=True).err
    )


def test_a_corpus_is_written_back_with_its_senses(wsi):
    Path("new.txt").write_text(" ".join(list(NEW)[:2]), encoding="utf-8")
    command = ("assign", VERSION_1, "new.txt", "-o", "new.conllu")
    assert "saved for 'bat'" in wsi(*command, "-w", "bat", fails=True).err
    printed = wsi(*command)
    assert "with a sense on 2 words" in printed.err and not printed.out
    assert (
        "never overwritten"
        in wsi("assign", VERSION_1, "new.conllu", "-o", "new.conllu", fails=True).err
    )


def test_a_file_of_version_1_still_assigns():
    found = wsi_lib.assign(VERSION_1, list(NEW)[:2])[1]["bank"]
    assert [found.names[k] for k in found.labels] == ["river", "money"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version": 1', b'"version": 2', "format version 2"),
        (b"wsi-senses", b"other", "damaged"),
        (b"\n]}", b"", "damaged"),
        (b'"lemma"', b'"lemon"', "damaged"),
        (b"], 1]", b"], 7]", "damaged"),
        (b'"auto"', b'"random"', "damaged"),
        (b"{", pickle.dumps({}), "damaged"),
    ],
)
def test_other_files_are_refused(tmp_path, old, new, message):
    (tmp_path / "a.wsi").write_bytes(VERSION_1.read_bytes().replace(old, new))
    with pytest.raises(WsiError, match=message):
        read_inventories(tmp_path / "a.wsi")
