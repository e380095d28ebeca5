import csv
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wsi_lib
from wsi_lib import WsiError

INPUTS = Path(__file__).parent / "inputs"
RANDOM = ("--method", "random")
FORMATS = ["csv", "tsv", "xlsx"]
OURS = ["id", "word", "target", "sense", "confidence", "text", "label"]


def cells(path):
    """A table as another program reads it."""
    if Path(path).suffix == ".xlsx":
        return pd.read_excel(path, dtype=str, keep_default_na=False)
    separator = "\t" if Path(path).suffix == ".tsv" else ","
    return pd.read_csv(path, sep=separator, dtype=str, keep_default_na=False)


def contents(dataset):
    return [(u.word, use.id, use.text, use.span, use.gold) for u in dataset for use in u]


@pytest.mark.parametrize("kind", FORMATS)
def test_rows_order_and_columns_are_kept(wsi, kind):
    mine = pd.DataFrame(
        {
            "Year": ["1990", "2001", "", "1990", "1875"],
            "word": ["bat", "Bank", "bank", "bat", "bank"],
            "text": ["A bat flew.", "The bank shut.", "Not here.", "A bat flew.", "A steep bank."],
            "Confidence": ["high", "007", "1.10", "-3", "NA"],
        }
    )
    mine.to_csv("mine.csv", index=False)
    wsi("induce", "mine.csv", *RANDOM, "-o", f"out.{kind}")
    table = cells(f"out.{kind}")
    assert list(table) == [*OURS, "Year", "input_word", "input_Confidence"]
    kept = table[["Year", "input_word", "text", "input_Confidence"]]
    assert kept.to_numpy().tolist() == mine.to_numpy().tolist()
    assert list(table["sense"] != "") == [True, True, False, True, True]
    assert "no form of 'bank'" in table["label"][2]


@pytest.mark.parametrize("kind", FORMATS)
def test_ids_come_back_as_typed(wsi, kind):
    wsi("induce", INPUTS / "awkward" / "strings.csv", *RANDOM, "-o", f"out.{kind}")
    table = cells(f"out.{kind}")
    assert list(table) == OURS
    assert list(table["id"]) == ["007", "1.1", "1.10", "NA"]
    assert list(table["word"]) == ["nan", "nan", "null", "null"]


def test_no_cell_is_a_formula(wsi):
    mine = pd.read_csv(INPUTS / "awkward" / "markup.csv")
    mine["=note"] = ["+A1", "-A1", "@SUM(1)", "#N/A"]
    mine["year"] = 1990
    mine.to_csv("mine.csv", index=False)
    wsi("induce", "mine.csv", *RANDOM, "-o", "out.xlsx", "-o", "out.csv")
    columns = {c[0].value: c[1:] for c in openpyxl.load_workbook("out.xlsx").active.columns}
    for name in ("text", "=note"):
        assert [(c.value, c.data_type) for c in columns[name]] == [(t, "s") for t in mine[name]]
    assert columns["year"][0].value == 1990
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(
    "data",
    ["awkward/markup.csv", "awkward/inflected.csv", "awkward/strings.csv", "same/cqpweb.txt"]
    + ["same/senseval2.xml", "same/dwug-uses.csv", "sample-search", "sample-russian"],
)
def test_a_table_reads_back_as_its_input(tmp_path, data, kind):
    dataset = wsi_lib.load(INPUTS / data if "/" in data else data)
    wsi_lib.write(dataset, wsi_lib.induce(dataset, "random"), tmp_path / f"out.{kind}")
    assert contents(wsi_lib.load(tmp_path / f"out.{kind}")) == contents(dataset)


AWKWARD = st.text("=+-@'\"\t\n,; 01.e_xé", max_size=6)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(AWKWARD, AWKWARD, AWKWARD), min_size=1, max_size=3), st.sampled_from(FORMATS)
)
def test_any_text_survives_the_round_trip(tmp_path_factory, rows, kind):
    frame = pd.DataFrame(
        [("bank", f"{left} bank or [bank] {right}", note) for left, right, note in rows],
        columns=["word", "text", "note"],
    )
    dataset = wsi_lib.load(frame, language="en")
    path = tmp_path_factory.mktemp("table") / f"out.{kind}"
    wsi_lib.write(dataset, wsi_lib.induce(dataset, "one-sense"), path)
    again = wsi_lib.load(path, language="en")
    assert contents(again) == contents(dataset)
    assert list(again.extra["note"]) == list(dataset.extra["note"])


@pytest.mark.parametrize("name", ["sense", "label", "gold", "Meaning"])
def test_gold_stays_gold_and_our_answer_never_is(wsi, name):
    frame = pd.DataFrame({"word": "bank", "text": ["The bank shut.", "A steep bank."]})
    frame.to_csv("plain.csv", index=False)
    frame.assign(**{name: ["money", "river"]}).to_csv("gold.csv", index=False)
    for source in ("plain", "gold"):
        wsi("induce", f"{source}.csv", *RANDOM, "-o", f"{source}-out.csv")
    assert not wsi_lib.load("plain-out.csv").has_gold
    assert contents(wsi_lib.load("gold-out.csv")) == contents(wsi_lib.load("gold.csv"))


def test_inducing_again_keeps_the_earlier_answer(wsi):
    wsi("induce", INPUTS / "same" / "clean.csv", *RANDOM, "-o", "first.csv")
    said = wsi("induce", "first.csv", "--method", "one-sense", "-o", "second.csv").err
    assert "wsi report" in said and set(cells("second.csv")["sense"]) == {"1"}
    assert list(cells("second.csv")["input_sense"]) == list(cells("first.csv")["sense"])
    assert not wsi_lib.load("second.csv").has_gold


def test_an_input_is_never_overwritten(wsi):
    Path("folder").mkdir()
    source = Path(shutil.copyfile(INPUTS / "same" / "clean.csv", "folder/uses.csv"))
    Path("alias.csv").hardlink_to(source)
    before = source.read_bytes()
    for data, out in [(source, source.resolve()), ("folder", source), (source, "alias.csv")]:
        assert "never overwritten" in wsi("induce", data, *RANDOM, "-o", out, fails=True).err
    dataset = wsi_lib.load(source)
    with pytest.raises(WsiError, match="never overwritten"):
        wsi_lib.write(dataset, wsi_lib.induce(dataset, "random"), source)
    assert source.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and links")
def test_a_replaced_file_keeps_its_permissions_and_links(wsi):
    Path("private.csv").touch(0o640)
    Path("link.csv").symlink_to("private.csv")
    wsi("induce", INPUTS / "same" / "clean.csv", *RANDOM, "-o", "link.csv")
    assert len(cells("private.csv")) == 12 and Path("private.csv").stat().st_mode & 0o777 == 0o640


@pytest.mark.skipif(sys.platform != "linux", reason="Linux locks a program while it runs")
def test_a_locked_file_is_refused_before_anything_is_read(wsi):
    shutil.copy(shutil.which("sleep"), "open.xlsx")
    with subprocess.Popen(["sleep", "60"], executable="./open.xlsx") as holder:
        try:
            said = wsi("induce", "absent.csv", "-o", "open.xlsx", fails=True).err
        finally:
            holder.kill()
    assert "open in another program" in said


def test_a_text_too_long_for_excel_is_refused_and_not_cut(wsi):
    Path("long.csv").write_text("word,text\nbank,The bank " + "is shut " * 5000, encoding="utf-8")
    assert ".csv file instead" in wsi("induce", "long.csv", *RANDOM, "-o", "a.xlsx", fails=True).err


def test_senses_of_other_data_are_refused(tmp_path):
    dataset = wsi_lib.load(INPUTS / "same" / "clean.csv")
    other = wsi_lib.induce(wsi_lib.load("sample", words=["bank"]), "random")
    with pytest.raises(WsiError, match="not found for the uses of 'bank'"):
        wsi_lib.write(dataset, other, tmp_path / "a.csv")
