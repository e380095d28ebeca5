"""`load`: from a name, a path or objects in memory to a data set."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wsi_lib.datasets.catalogue import BENCHMARKS, NAMES, SAMPLES
from wsi_lib.datasets.downloads import fetch
from wsi_lib.errors import WsiError
from wsi_lib.formats.assemble import MAX_USES, assemble
from wsi_lib.formats.guesses.columns import NAMES as ROLES
from wsi_lib.formats.guesses.naming import names, tidy_word
from wsi_lib.formats.reading import read_objects, read_path
from wsi_lib.formats.rows import Request, Source
from wsi_lib.paths import ROOT
from wsi_lib.text.language import language_code
from wsi_lib.text.tokens import fold
from wsi_lib.uses import Dataset


def load(
    data: Any,
    *,
    words: Iterable[str] | None = None,
    language: str | None = None,
    columns: Mapping[str, str] | None = None,
    max_uses: int = Request.max_uses,
    seed: int = 0,
    by: str | None = None,
) -> Dataset:
    """Read `data`: one of `NAMES`, a file, a folder, a pandas DataFrame or a list of strings.

    A list may also hold paths, or a mapping for each row.
    `words` selects among the words of the data, or names them where it does not. `language` is a
    code or name, and otherwise comes from the file or is detected. `columns` names a table's
    columns by role, as in `{"text": "Beleg"}`. From a raw corpus, at most `max_uses` of each
    word are drawn with `seed`, or that many for each value of the column `by`.

    >>> load(["Two mice nested here.", "Click the mouse."], words=["mouse"])["mouse"][0].target
    'mice'
    """
    named = [words] if isinstance(words, str) else words or []
    asked = tuple(dict.fromkeys(filter(None, map(tidy_word, named))))
    if unknown := sorted((columns or {}).keys() - ROLES.keys()):
        raise WsiError(f"A column cannot be {unknown[0]!r}. The roles are {', '.join(ROLES)}.")
    if not 1 <= max_uses <= MAX_USES:
        raise WsiError(f"The cap on uses must be from 1 to {MAX_USES:,}, not {max_uses:,}.")
    request = Request(
        asked, language_code(language) if language else "", columns or {}, max_uses, seed, by or ""
    )
    if isinstance(data, Dataset):
        return data.select(asked) if asked else data
    if isinstance(data, str) and data in NAMES:
        return _sample(data, request) if data in SAMPLES else _benchmark(data, request)
    if isinstance(data, str | os.PathLike):
        path = Path(data).expanduser()
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
            raise WsiError(f"There is no file {str(data)[:200]!r}. Named data: {', '.join(NAMES)}.")
        name, source = path.resolve().name, read_path(path, request)
    else:
        name, source = "the data", read_objects(data, request)
    return assemble(name, replace(source, language=request.language or source.language), asked)


def _benchmark(name: str, request: Request) -> Dataset:
    benchmark = BENCHMARKS[name]
    files, notes = fetch(benchmark.remote)
    rows = benchmark.read(files).rows
    rows = [row for row in rows if not benchmark.words or row.word in benchmark.words]
    language = request.language or benchmark.language
    source = Source(rows, language, benchmark.convention, notes, files)
    return assemble(name, source, request.words, keep_all=True)


def _sample(name: str, request: Request) -> Dataset:
    """`sample` stands for whichever part has the words or the language that were asked for."""
    wanted = set(map(fold, request.words))
    fitting = [part for part in SAMPLES if request.language in ("", SAMPLES[part][1])]
    for part in [*(fitting if name == "sample" else ()), name]:
        file, language = SAMPLES[part]
        source = read_path(ROOT / "data" / "sample" / file, Request())
        if wanted <= set().union(*map(names, {row.word for row in source.rows})):
            break
    return assemble(part, replace(source, language=request.language or language), request.words)
