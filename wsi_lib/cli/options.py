"""The options that commands share, and how their values are read."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from wsi_lib.errors import WsiError

DATA_HELP = "A file, a folder, 'sample' or a benchmark's name."
Files = Annotated[list[str], Argument(metavar="DATA", help=f"{DATA_HELP} Or several files.")]
Folder = Annotated[Path, Option("--out", "-o", metavar="DIR", help="The folder to write.")]
Words = Annotated[
    list[str] | None, Option("--word", "-w", metavar="WORD", help="Only this word. Repeatable.")
]
Language = Annotated[
    str | None, Option(metavar="CODE", help="Such as en or ru. Default: detected.")
]
Model = Annotated[
    str | None, Option(metavar="ID", help="A Hugging Face id or a folder. Default: by language.")
]
Number = Annotated[
    int | None, Option(min=1, metavar="N", help="This many senses. Default: the method chooses.")
]
Granularity = Annotated[
    float | None, Option(min=-1, max=1, metavar="G", help="Higher gives finer senses. Default: 0.")
]
Seed = Annotated[
    int | None, Option(min=0, max=2**32 - 1, metavar="N", help="For everything random. Default: 0.")
]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="ROLE=NAME", help="Name a column, as in text=Beleg. Repeatable."),
]
MaxUses = Annotated[
    int | None,
    Option(
        min=1,
        metavar="N",
        help="The most uses of a word to draw from a corpus (with --by, from each group).",
    ),
]
Exact = Annotated[
    bool, Option("--exact", help="From a corpus, only the word as typed, and no other form.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask cluster.")]
Pairs = Annotated[
    list[str] | None, Option("-p", metavar="NAME VALUE", help="Any other setting. Repeatable.")
]


def source(data: Sequence[str]) -> str | list[Path]:
    return data[0] if len(data) == 1 else [Path(name) for name in data]


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def pairs(items: Sequence[str] | None, option: str) -> dict[str, str]:
    if bad := [item for item in items or () if "=" not in item[1:]]:
        raise WsiError(f"{option} needs a name and a value, as in NAME=VALUE, not {bad[0]!r}.")
    return dict(item.split("=", 1) for item in items or ())


def parse_settings(items: Sequence[str] | None) -> dict[str, Any]:
    """Values are numbers, booleans or lists where JSON would read them so, and otherwise text."""
    settings: dict[str, Any] = {}
    for name, text in pairs(items, "-p").items():
        spelt = {"true": "true", "false": "false", "none": "null"}.get(text.lower(), text)
        try:
            value = text if name in ("word", "language", "model") else json.loads(spelt)
        except ValueError:
            value = text
        settings[name.replace("-", "_")] = value
    return settings
