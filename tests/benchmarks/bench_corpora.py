"""`wsi survey`, `change` and tagging on the sample's real sentences, and how a survey grows."""

import os
import tempfile
from pathlib import Path

import pandas as pd
from measure import WSI, command, empty_cache, report

from wsi_lib.paths import ROOT


def corpus(path, share):
    texts = pd.read_csv(ROOT / "data" / "sample" / "sotu.csv")["text"].drop_duplicates()
    path.write_text("\n\n".join(texts.sample(frac=share, random_state=0)), encoding="utf-8")
    return path


def growth_with_the_corpus(folder):
    """As many uses are drawn from both, so memory should stay level and only the reading grow."""
    files, timings = sorted(Path(os.environ["WSI_DATA"], "sotu").rglob("*.txt")), []
    for part in files[5::10], files:
        with empty_cache():
            options = "--top", 20, "--max-uses", 50, "--out", folder / "words.csv"
            timings.append(command(*WSI, "survey", *part, *options))
    tenth, whole = timings
    work = f"1,000 uses drawn from sotu's {len(files)} files, against every tenth file"
    report(work, whole, tenth, times=10, megabytes=round(1.2 * tenth.megabytes))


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
    if os.environ.get("WSI_DATA"):
        growth_with_the_corpus(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
