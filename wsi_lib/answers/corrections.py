"""Reading the senses back from an output table, with whatever the user changed in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wsi_lib.answers.inducing import induce
from wsi_lib.datasets import load
from wsi_lib.descriptions.labels import QUOTE, complete
from wsi_lib.errors import WsiError
from wsi_lib.formats.answers import NEAREST, NONE
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Skipped, Uses

_ANSWER = ["sense", "confidence", "label"]
_NO_SENSE = ("", NONE, "none of these")
_NEAREST = re.compile("(.+)".join(map(re.escape, NEAREST.split("{}"))))


def read_senses(table: Any, **options: Any) -> tuple[Dataset, dict[str, Senses]]:
    """The uses and senses in an output table, with whatever the user changed. Options: `load`'s.

    Any other table gives its gold senses, which then cease to be gold.
    """
    dataset = load(table, **options)
    cells = dataset.extra
    if cells is not None and "sense" in cells:
        dataset = replace(dataset, extra=cells.drop(columns=_ANSWER, errors="ignore"))
    elif dataset.has_gold:
        cells = pd.DataFrame({"sense": {use.row: use.main_gold for u in dataset for use in u}})
        plain = (replace(u, items=tuple(replace(use, gold={}) for use in u)) for u in dataset)
        dataset = replace(dataset, words=tuple(plain))
    else:
        raise WsiError(f"{dataset.name} has no column 'sense'. Make one with wsi induce --out.")
    filled = set(cells.index[cells["sense"].str.strip() != ""])
    if not (answered := {u.word for u in dataset if any(use.row in filled for use in u)}):
        raise WsiError(f"No row gives {dataset.words[0].word!r} a sense. Fill one in.")
    dataset = only_words(dataset, answered, "no row gives {!r} a sense")
    return dataset, {uses.word: complete(uses, senses_in(uses, cells)) for uses in dataset}


def only_words(dataset: Dataset, words: Container[str], reason: str) -> Dataset:
    """`dataset` with the rows of other words skipped, for a `reason` with a gap for the word."""
    others = [
        Skipped(use.row, 0, use.id, uses.word, use.text, reason.format(uses.word))
        for uses in dataset
        if uses.word not in words
        for use in uses
    ]
    skipped = tuple(sorted([*dataset.skipped, *others], key=lambda row: row.row))
    return replace(dataset, words=tuple(u for u in dataset if u.word in words), skipped=skipped)


def with_vectors(
    dataset: Dataset, senses: Mapping[str, Senses], model: str | None = None, whole: bool = False
) -> dict[str, Senses]:
    """The same senses in the default method's space, which gives them a map and typical uses."""
    spaces = induce(dataset, "auto", whole_vectors=whole, model=model, n_senses=1)
    placed = {w: replace(senses[w], vectors=it.vectors, examples=()) for w, it in spaces.items()}
    return {uses.word: complete(uses, placed[uses.word]) for uses in dataset}


def senses_in(uses: Uses, table: pd.DataFrame) -> Senses:
    """The senses that a table gives `uses`, from the `sense`, `confidence` and `label` of its rows.

    Names that differ only in letter case or spacing are one sense. A row that the user moved
    brings no label along, and is certain.
    """
    cells = table.reindex(index=[use.row for use in uses], columns=_ANSWER, fill_value="")
    typed = [" ".join(name.split()) for name in cells["sense"]]
    folded = ["" if name.casefold() in _NO_SENSE else name.casefold() for name in typed]
    spelling = dict(zip(folded[::-1], typed[::-1], strict=True))
    order = [name for name, _ in Counter(filter(None, folded)).most_common()]
    remarks = [label.strip() for label in cells["label"]]
    near = [found[1] if (found := _NEAREST.fullmatch(text)) else "" for text in remarks]
    # If no use has a sense, the word still has senses: those that its uses did not fit.
    names = [spelling[name] for name in order] or sorted(set(near) - {""}) or ["1"]
    position = {name.casefold(): k for k, name in enumerate(names)}
    members = np.array([position.get(name, -1) for name in folded])[:, None] == range(len(names))

    labels = ["" if text.startswith("(") else text for text in remarks]
    homes = _homes(labels, folded)
    given = pd.to_numeric(cells["confidence"].str.replace(",", "."), errors="coerce")
    confidence = given.fillna(1.0).clip(0, 1).to_numpy(copy=True)
    for i, (label, remark, name) in enumerate(zip(labels, remarks, folded, strict=True)):
        if label:
            moved = homes.get(label) != name
        else:  # it had no sense, unless the method gave neither labels nor confidence
            had_none = remark or (confidence[i] == 0 and (homes or not name.isdigit()))
            moved = bool(name and had_none)
        confidence[i] = 1 if moved else confidence[i]
    terms = _terms(labels, folded, homes)
    return Senses(
        uses.word, uses.ids, 1.0 * members, tuple(names), confidence,
        terms=tuple(terms.get(name, ()) for name in position),
        nearest=np.array([position.get(name.casefold(), -1) for name in near]),
    )  # fmt: skip


def _homes(labels: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """For each label, the sense in which its rows were left, as opposed to moved.

    That is a sense where no other label is commoner; of those, one that still has the number it
    was given; and of those, the one that has most of the label's rows and fewest of any others.
    """
    pairs = Counter(pair for pair in zip(labels, names, strict=True) if all(pair))
    sizes = Counter(names)
    number = {
        label: n for n, (label, _) in enumerate(Counter(filter(None, labels)).most_common(), 1)
    }
    numbers = set(map(str, number.values()))
    most = {name: count for (_, name), count in reversed(pairs.most_common())}

    def merit(pair: tuple[str, str]) -> tuple[bool, bool, bool, float]:
        (label, name), count = pair, pairs[pair]
        numbered = name == str(number[label]), name in numbers
        return count == most[name], *numbered, count**2 / sizes[name]

    return dict(sorted(pairs, key=merit))  # the best comes last, and stays


def _terms(
    labels: Sequence[str], names: Sequence[str], homes: Mapping[str, str]
) -> dict[str, tuple[str, ...]]:
    """Each sense's terms, from the labels that are at home in it. Merged senses each have a say."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for (label, name), count in Counter(zip(labels, names, strict=True)).most_common():
        if homes.get(label) == name and not label.startswith(QUOTE):
            for rank, term in enumerate(re.sub(r" \(\d+\)$", "", label).split(", "), 1):
                votes[name][term] += 1000 * count // rank
    return {name: tuple(term for term, _ in cast.most_common()) for name, cast in votes.items()}
