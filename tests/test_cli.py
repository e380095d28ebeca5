import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wsi_lib

INPUTS = Path(__file__).parent / "inputs"
CLEAN = INPUTS / "same" / "clean.csv"
RANDOM = ("--method", "random")


def imports(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "wsi_lib", *arguments],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_imports_nothing_heavy():
    loaded = imports("--help")
    assert "typer" in loaded and not loaded & {"numpy", "pandas", "torch"}


def test_scoring_imports_no_model_or_clustering(wsi):
    wsi("induce", CLEAN, *RANDOM, "-o", "a.key")
    loaded = imports("score", "a.key", "a.key")
    assert "numpy" in loaded and not loaded & {"torch", "transformers", "sklearn"}


def test_without_out_the_senses_are_summed_up(wsi):
    printed = wsi("induce", CLEAN, *RANDOM, "--senses", 2)
    assert "12 uses of 1 word" in printed.err and "English" in printed.err
    assert printed.out.startswith("bank: 2 senses in 12 uses\n") and "[bank" in printed.out
    assert not list(Path().iterdir())


def test_shares_by_period_are_printed(wsi):
    command = ("induce", INPUTS / "years.csv", "--method", "one-sense", "--by", "year")
    assert "(unknown), 1 use.  1: 100% (21-100)" in wsi(*command).out
    assert "1850–1899, 16 uses." in wsi(*command, "--breaks", "1900").out


def test_entries_and_vectors_are_written(wsi):
    absent = INPUTS / "awkward" / "absent-target.csv"
    wsi("induce", absent, "--senses", 2, "--entries", "a.xlsx", "-o", "a.npy")
    assert list(pd.read_excel("a.xlsx")["sense"]) == [1, 2]
    whole = wsi_lib.induce(wsi_lib.load(absent), whole_vectors=True)["bank"].vectors
    stored = np.load("a.npy")
    assert len(stored) == 6 and np.isnan(stored[4:]).all()
    assert stored[:4] == pytest.approx(whole, abs=1e-5)


def test_the_language_is_detected_and_named(wsi):
    Path("de.txt").write_text("Wir saßen im Park auf einer der alten Bänke.\n", encoding="utf-8")
    printed = wsi("induce", "de.txt", "-w", "Bank", "--language", "de", *RANDOM)
    assert "German (de)" in printed.err and "[Bänke]" in printed.out


def test_rows_without_a_sense_are_named(wsi):
    said = wsi("induce", INPUTS / "awkward" / "absent-target.csv", *RANDOM).err
    assert "row 6: no form of 'bank'" in said and "row 7: the text is empty" in said


def test_control_characters_do_not_reach_the_terminal(wsi):
    Path("a.jsonl").write_text(json.dumps({"word": "bank", "text": "The \x1b[2J bank shut."}))
    assert "The [2J [bank] shut." in wsi("induce", "a.jsonl", *RANDOM).out


def test_options_reach_the_reader_and_the_method(wsi):
    Path("a.csv").write_text(
        "A,B\n" + "bank,The bank shut.\n" * 30 + "bat,A bat flew.\n", encoding="utf-8"
    )
    common = ("induce", "a.csv", "--column", "word=A", "--column", "text=B", "-w", "bank", *RANDOM)
    assert "bank: 5 senses in 30 uses" in wsi(*common, "-p", "n_senses", 5).out
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        wsi(*common, "--seed", seed, "-o", f"{name}.key")
    a, b, c = (Path(f"{name}.key").read_bytes() for name in "abc")
    assert a == b != c and b"bat" not in a


def test_json_scores_are_one_flat_object(wsi):
    wsi("induce", "sample", "-w", "bat", "--method", "one-sense", "-o", "a.key")
    scores = json.loads(wsi("score", "sample", "a.key", "-w", "bat", "--json").out)
    assert (scores["ari"], scores["uses"], scores["convention"]) == (0, 30, "textbook")
    assert not any(isinstance(value, dict | list) for value in scores.values())
    assert "Convention: russe" in wsi("score", "sample", "a.key", "--convention", "russe").out


def test_substitutes_are_listed(wsi):
    printed = wsi("substitutes", "We sat on the [bank] of the river.", "--method", "bcomb-3")
    assert "English" in printed.err and printed.out.startswith("bcomb-3") and "shore" in printed.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["induse"], "No such command"),
        (["induce"], "Missing argument"),
        (["induce", "absent.csv"], "no file 'absent.csv'"),
        (["induce", CLEAN, "--method", "magic"], "no method 'magic'"),
        (["induce", CLEAN, "--senses", "0"], "--senses"),
        (["induce", CLEAN, "--granularity", "3"], "--granularity"),
        (["induce", CLEAN, "--senses", "2", "--granularity", "1"], "leave out --granularity"),
        (["induce", CLEAN, "--language", "klingonese"], "klingonese"),
        (["induce", CLEAN, "--word", "bat"], "No use of 'bat'"),
        (["induce", CLEAN, "--column", "text"], "NAME=VALUE"),
        (["induce", CLEAN, *RANDOM, "-p", "depth", "3"], "no setting 'depth'"),
        (["induce", CLEAN, "--method", "duluth-sys7", "-p", "window", "wide"], "not 'wide'"),
        (["induce", CLEAN, "-o", "a.pdf"], "ending in .csv"),
        (["induce", CLEAN, "-o", CLEAN / "a.csv"], "not a folder"),
        (["induce", CLEAN, "--breaks", "1850"], "Add --by"),
        (["induce", CLEAN, "--by", "year", "--breaks", "old"], "as in 1850,1900"),
        (["induce", CLEAN, "--keep", "email"], "NAME.html"),
        (["induce", CLEAN, "--keep", "email", "-o", "a.html"], "no column 'email'"),
        (["induce", CLEAN, "--entries", "a.html"], "ending in .csv, .tsv, .xlsx."),
        (["induce", CLEAN, "--entries", CLEAN], "never overwritten"),
        (["induce", CLEAN, "--entries", "a.csv", "-o", "a.csv"], "both name"),
        (["induce", CLEAN, "-o", "~nobody-here/a.csv"], "no home folder"),
        (["induce", CLEAN, "--by", "year", "-o", "a.html"], "no column 'year'"),
        (["induce", INPUTS / "awkward" / "vectors.txt", "-w", "bank"], "No use of 'bank'"),
        (["score", "sample", "absent.key"], "no file 'absent.key'"),
        (["score", CLEAN, INPUTS / "awkward" / "gold.key"], "No use has a gold sense"),
        (["score", *(INPUTS / "awkward" / f"{n}.key" for n in ("gold", "other-ids"))], "No id"),
        (["score", "sample", INPUTS / "version-1.wsi"], "cannot be scored"),
        (["induce", CLEAN, "-p", "random_state", "-1"], "--seed"),
        (["report", CLEAN], "no column 'sense'"),
        (["assign", "absent.wsi", CLEAN], "Cannot read absent.wsi"),
        (["substitutes", "No word is marked."], "brackets"),
        (["reproduce", "magic"], "no experiment 'magic'"),
        (["book", "-p", "out", "x"], "cannot be set with -p"),
        (["book", "--chapter", "magic"], "no chapter 'magic'"),
    ],
)
def test_a_mistake_gets_a_line_or_two(wsi, arguments, cause):
    printed = wsi(*arguments, fails=True)
    assert cause in printed.err and len(printed.err.splitlines()) <= 2
    assert not printed.out and not list(Path().iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_nested_progress_shows_on_a_terminal():
    import pty

    program = (
        "from wsi_lib.progress import track\n"
        "print([x for xs in track(['ab', 'cd'], 'Words') for x in track(xs, '[/odd]')])"
    )
    screen, terminal = pty.openpty()
    done = subprocess.run(
        [sys.executable, "-c", program],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    )
    shown = os.read(screen, 100_000)
    os.close(screen), os.close(terminal)
    assert (
        done.stdout.strip() == b"['a', 'b', 'c', 'd']" and b"Words" in shown and b"[/odd]" in shown
    )
