"""`auto` and `wsi survey` against the BERT-large recipe, and `auto` on a very frequent word."""

import itertools
import os
import tempfile
from pathlib import Path

import pandas as pd
import torch
import transformers
from measure import WSI, call, command, empty_cache, report

from wsi_lib import load

LARGE = "google-bert/bert-large-uncased"
DATA = "semeval2013" if os.environ.get("WSI_DATA") else "sample"


def recipe(uses, tokenizer, model):
    """The model's share of Amrami and Goldberg (2019): two passes, whole sentences, tens."""
    for start in range(0, len(uses), 10):
        batch, logits = uses[start : start + 10], 0
        for after in ("", " (or even [MASK])"):
            texts = [use.left + use.target + after + use.right for use in batch]
            inputs = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
            places = [
                inputs.char_to_token(i, use.span[1] + 10 if after else use.span[0]) or 0
                for i, use in enumerate(batch)
            ]
            with torch.inference_mode():
                states = model.bert(**inputs).last_hidden_state[range(len(batch)), places]
                logits = logits + 0.4 * model.cls(states)
        logits.topk(200)


def frequent_word(path, n):
    """`n` different short uses, from the left half of one sample use and the right of another."""
    uses = [use for word in load("sample") for use in word]
    lefts = sorted({" ".join(use.left.split()[-4:]) for use in uses})
    rights = sorted({" ".join(use.right.split()[:4]) for use in uses})
    texts = pd.Series([f"{a} [bank] {b}" for a, b in itertools.product(lefts, rights)])
    pd.DataFrame({"word": "bank", "text": texts.sample(n, random_state=0)}).to_csv(
        path, index=False
    )
    return path


def main(folder):
    uses = [use for word in load(DATA) for use in word]
    part = uses[::10]  # the recipe is timed on a tenth, in the order of the file
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(LARGE)
    model = transformers.AutoModelForMaskedLM.from_pretrained(LARGE).eval()
    baseline = call(lambda: recipe(part, tokenizer, model)).scaled(len(uses) / len(part))  # noqa: F821
    del model

    def induce(data, *options):
        return command(*WSI, "induce", data, "--out", folder / "senses.csv", *options)

    induce("sample", "--word", "bank")  # downloads the model if need be
    with empty_cache():
        work = f"auto on {DATA}, empty cache, against the BERT-large recipe (a tenth, scaled)"
        report(work, induce(DATA), baseline, speedup=10, megabytes=2000)
        report("the same with --senses 7", induce(DATA, "--senses", 7), seconds=15)
        if os.environ.get("WSI_DATA"):
            options = "--top", 2000, "--max-uses", 200, "--out", folder / "words.csv"
            survey = command(*WSI, "survey", Path(os.environ["WSI_DATA"], "sotu"), *options)
            drawn = pd.read_csv(folder / "words.csv")["uses"].sum()
            work = f"a survey of sotu's 2,000 commonest words ({drawn:,} uses), against the recipe"
            report(
                work,
                survey,
                baseline.scaled(drawn / len(uses)),
                speedup=150,
                seconds=900,
                megabytes=3000,
            )
        few, many = (frequent_word(folder / f"{n}.csv", n) for n in (5000, 50000))
        induce(few)
        report("50,000 short uses of one word, empty cache", induce(many), megabytes=4000)
        work = "the same after the model, against 5,000"
        report(work, induce(many), induce(few), times=10, megabytes=4000)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
