"""Whole commands, start-up included, and how time and memory grow with the number of words."""

import os
import tempfile
from pathlib import Path

import pandas as pd
from measure import WSI, command, empty_cache, report

from wsi_lib import load

SAMPLE = load("sample")


def table(path, words, uses):
    """Write `uses` uses for each of `words` made-up entries, by repeating the sample's words.

    The entries of one sample word have the same texts, so the model runs for ten of them at most.
    """
    rows = []
    for number in range(words):
        source = SAMPLE.words[number % len(SAMPLE)]
        for i in range(uses):
            use = source[i % len(source)]
            text = use.text + " Yes." * (i // len(source))
            rows.append((source.word + "_" * (number // len(SAMPLE)), text, *use.span))
    pd.DataFrame(rows, columns=["word", "text", "start", "end"]).to_csv(path, index=False)
    return path


def main(folder):
    report("wsi --help", command(*WSI, "--help", repeat=5), seconds=0.5)

    data = "semeval2013" if os.environ.get("WSI_DATA") else "sample"
    for answer in (folder / "answer.key", folder / "answer.csv"):
        command(*WSI, "induce", data, "--method", "random", "--out", answer)
        timing = command(*WSI, "score", data, answer, repeat=3)
        report(f"wsi score {data} {answer.name}", timing, seconds=2)

    def induce(path, *options, out="senses.csv"):
        return command(*WSI, "induce", path, "--out", folder / out, *options)

    fifty = table(folder / "fifty.csv", 1, 50)
    induce(fifty)  # downloads the model if need be
    with empty_cache():
        report("50 uses of one word, empty cache", induce(fifty), seconds=3.5)
        report("the same with --senses 4", induce(fifty, "--senses", 4))
        report("the same as a report", induce(fifty, out="senses.html"))
        few, many = (table(folder / f"{n}.csv", n, 100) for n in (100, 1000))
        induce(table(folder / "10.csv", 10, 100))
        work = "100,000 uses of 1,000 words after the model, against 10,000 of 100"
        report(work, induce(many), induce(few), times=10)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
