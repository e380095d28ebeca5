"""`wsi survey`, `change` and tagging on the sample's real sentences, and how a survey grows."""

import tempfile
from pathlib import Path

import pandas as pd
from measure import WSI, command, empty_cache, report

from wsi_lib.paths import ROOT


def corpus(path, share):
    texts = pd.read_csv(ROOT / "data" / "sample" / "sotu.csv")["text"].drop_duplicates()
    path.write_text("\n\n".join(texts.sample(frac=share, random_state=0)), encoding="utf-8")
    return path


def main(folder):
    small, large = corpus(folder / "small.txt", 0.1), corpus(folder / "large.txt", 1)
    saved = folder / "words.wsi"
    with empty_cache():
        tenth = command(*WSI, "survey", small, "--top", 200, "--out", saved)
    with empty_cache():
        whole = command(*WSI, "survey", large, "--top", 200, "--out", saved)
        report("a survey of 200 words in 3,000 sentences, against 300", whole, tenth, times=10)
        report("tagging the 300", command(*WSI, "assign", saved, small, "-o", folder / "a.conllu"))
        options = "--by", "year", "--out", folder / "change.csv"
        report("change in 20 words, 3,272 uses", command(*WSI, "change", "sample-sotu", *options))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
