"""The user's own columns in a report: only those that were asked for, as it is sent to others."""

from collections.abc import Iterable

import pandas as pd

from wsi_lib.datasets.groups import own_column
from wsi_lib.formats.guesses.columns import OURS
from wsi_lib.formats.guesses.gold import format_gold
from wsi_lib.uses import Dataset


def shown_columns(dataset: Dataset, names: Iterable[str]) -> dict[str, pd.Series]:
    """The named columns, under their titles in our table, with the rows of `dataset` alone."""
    rows = sorted([*(use.row for u in dataset for use in u), *(it.row for it in dataset.skipped)])
    shown = {}
    for name in names:
        if name.casefold() == "gold" and dataset.has_gold:  # whatever the input called it
            gold = {use.row: format_gold(dict(use.gold)) for uses in dataset for use in uses}
            column = pd.Series(gold, name="gold")
        else:
            column = own_column(dataset, name)
        title = f"input_{column.name}" if str(column.name).casefold() in OURS else column.name
        shown[str(title)] = column.reindex(rows, fill_value="")
    return shown
