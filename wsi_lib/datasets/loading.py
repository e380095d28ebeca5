"""`load`: from a name, a path or objects in memory to a data set."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from wsi_lib.datasets.catalogue import BENCHMARKS, NAMES, SAMPLES
from wsi_lib.datasets.downloads import fetch
from wsi_lib.errors import WsiError
from wsi_lib.formats.assemble import assemble
from wsi_lib.formats.guesses.columns import NAMES as ROLES
from wsi_lib.formats.guesses.naming import names, tidy_word
from wsi_lib.formats.reading import data_files, read_objects, read_path
from wsi_lib.formats.rows import MAX_USES, Request, Source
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
    max_uses: int | None = None,
    seed: int = 0,
    by: str | None = None,
    breaks: Sequence[float] = (),
    top: int | None = None,
    exact: bool = False,
    scheduler: str | None = None,
) -> Dataset:
    """Read `data`: one of `NAMES`, a file, a folder, a pandas DataFrame or a list of strings.

    A list may also hold paths, or a mapping for each row.
    `words` selects among the words of the data, or names them where it does not. `language` is a
    code or name, and otherwise comes from the file or is detected. `columns` names a table's
    columns by role, as in `{"text": "Beleg"}`.

    From a corpus come the forms of `words`, or only their `exact` spellings, or the `top` content
    words. At most `max_uses` (1,000) of each are drawn with `seed`, for each value of the
    attribute `by`, or for each period if it holds years. `breaks` are where periods begin.
    `scheduler` is the address of a Dask cluster to spread a corpus's files over.

    >>> load(["Two mice nested here.", "Click the mouse."], words=["mouse"])["mouse"][0].target
    'mice'
    """
    named = [words] if isinstance(words, str) else words or []
    asked = tuple(dict.fromkeys(filter(None, map(tidy_word, named))))
    if unknown := sorted((columns or {}).keys() - ROLES.keys()):
        raise WsiError(f"A column cannot be {unknown[0]!r}. The roles are {', '.join(ROLES)}.")
    if max_uses is not None and not 1 <= max_uses <= MAX_USES:
        raise WsiError(f"The cap on uses must be from 1 to {MAX_USES:,}, not {max_uses:,}.")
    if top is not None and (top < 1 or asked or exact):
        raise WsiError("Ask for one or more of the commonest words, or name words, but not both.")
    if isinstance(data, Dataset):
        return data.select(asked) if asked else data
    code = language_code(language) if language else ""
    groups = partial(_periods, by=by or "", breaks=breaks)
    request = Request(asked, code, columns or {}, max_uses, seed, by or "", top or 0, exact, groups)
    dataset = _read(data, replace(request, scheduler=scheduler))
    if top:
        order = sorted(dataset, key=lambda uses: -(uses.frequency or len(uses)))[:top]
        dataset = replace(dataset.select(uses.word for uses in order), words=tuple(order))
    if dataset.words[0].frequency:
        return dataset
    if exact:
        raise WsiError(f"{dataset.name} is a table of uses. Exact forms come only from a corpus.")
    if max_uses and any(len(uses) > max_uses for uses in dataset):
        note = "Every row of a table or list is kept: --max-uses draws only from a corpus."
        return replace(dataset, notes=(*dataset.notes, note))
    return dataset


def open_corpus(data: str | Path | Sequence[Path]) -> list[Path]:
    """The files of a corpus, as `load` chooses them from a path or from several."""
    return data_files([_path(it) for it in ([data] if isinstance(data, str | Path) else data)])[0]


def _read(data: Any, request: Request) -> Dataset:
    if isinstance(data, str) and data in NAMES:
        return _sample(data, request) if data in SAMPLES else _benchmark(data, request)
    if isinstance(data, str | os.PathLike):
        name, source = _path(data).resolve().name, read_path(_path(data), request)
    else:
        name, source = "the data", read_objects(data, request)
    source.language = request.language or source.language
    return assemble(name, source, request.words)


def _periods(values: set[str], by: str, breaks: Sequence[float]) -> dict[str, str]:
    """The period of each value, as the report will have it, or nothing for other values."""
    if not values:
        return {}
    import pandas as pd

    from wsi_lib.datasets.groups import grouping

    column = pd.DataFrame({by: sorted(values)})
    groups = grouping(Dataset("The corpus", (), extra=column), by, breaks)
    return dict(zip(column[by], groups, strict=True)) if groups.cat.ordered else {}


def _path(typed: str | os.PathLike) -> Path:
    # Unlike Path's, these functions bear an unknown ~user and a name that is too long.
    path = os.path.expanduser(typed)  # noqa: PTH111
    if not os.path.exists(path):  # noqa: PTH110
        raise WsiError(f"There is no file {str(typed)[:200]!r}. Named data: {', '.join(NAMES)}.")
    return Path(path)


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
    parts = ("sample", "sample-russian", "sample-search")
    fitting = [part for part in parts if request.language in ("", SAMPLES[part][1])]
    for part in [*(fitting if name == "sample" else ()), name]:
        file, language = SAMPLES[part]
        source = read_path(ROOT / "data" / "sample" / file, Request())
        if wanted <= set().union(*map(names, {row.word for row in source.rows})):
            break
    return assemble(
        part, replace(source, language=request.language or language, notes=[]), request.words
    )
