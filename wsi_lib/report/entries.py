"""What the terminal, the page and the table of entries say about a sense, as in a dictionary."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wsi_lib.descriptions.collocates import Collocates
from wsi_lib.descriptions.examples import best_examples
from wsi_lib.descriptions.phrases import Phrases
from wsi_lib.formats.answers import labels
from wsi_lib.progress import track
from wsi_lib.report.wording import one_line
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Use, Uses

COLUMNS = "word", "sense", "uses", "share", "label", "phrase", "collocates", "forms", "examples"
NO_SENSE = "none of these"


@dataclass(frozen=True)
class Entry:
    """One sense. `forms` counts the target's spellings; `examples` are by position of the use."""

    name: str
    label: str
    size: int
    phrase: str
    collocates: tuple[str, ...]
    forms: dict[str, int]
    examples: dict[int, Use]


class Lexicographer:
    """Writes entries for any groups of one word's uses."""

    def __init__(self, uses: Uses) -> None:
        self.uses, self.phrases, self.collocates = uses, Phrases(uses), Collocates(uses)

    def entry(self, name: str, label: str, ranked: Sequence[int], examples: int = 3) -> Entry:
        """The entry for the uses at `ranked`, the most typical first."""
        company = self.phrases.of(ranked), self.collocates.of(ranked)
        chosen = best_examples(self.uses, ranked, examples) if examples else {}
        return Entry(name, label, len(ranked), *company, self._forms(ranked), chosen)

    def entries(self, senses: Senses, examples: int = 3) -> dict[int, Entry]:
        """Position -> entry, for the senses that have uses, and -1 for the uses that have none."""
        assigned, found = senses.labels, {}
        names, terms = [*senses.names, NO_SENSE], [*labels(senses), ""]
        for k in [*range(senses.n_senses), -1]:
            members = np.flatnonzero(assigned == k).tolist()
            typical = senses.examples[k] if senses.examples and k >= 0 else ()
            if members:
                ranked = list(dict.fromkeys([*(i for i in typical if assigned[i] == k), *members]))
                found[k] = self.entry(names[k], terms[k], ranked, examples)
        return found

    def _forms(self, rows: Sequence[int]) -> dict[str, int]:
        """Spellings that differ only in letter case are one form, written as it most often is."""
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for target, count in Counter(self.uses[i].target for i in rows).most_common():
            forms[target.lower()][one_line(target)] += count
        counts = Counter({next(iter(own)): own.total() for form, own in forms.items() if form})
        return dict(counts.most_common())


def entries(dataset: Dataset, senses: Mapping[str, Senses]) -> pd.DataFrame:
    """A row of `COLUMNS` for each sense that has uses. Words are joined by ", ", examples by " | ".

    `share` is the sense's part of its word's uses, from 0 to 1.
    """
    rows = []
    for uses in track(dataset.words, "Entries"):
        for k, it in Lexicographer(uses).entries(senses[uses.word]).items():
            examples = [one_line(use.text) for use in it.examples.values()]
            lists = ", ".join(it.collocates), ", ".join(it.forms), " | ".join(examples)
            share = round(it.size / len(uses), 4)
            if k >= 0:
                rows.append((uses.word, it.name, it.size, share, it.label, it.phrase, *lists))
    return pd.DataFrame(rows, columns=list(COLUMNS))
