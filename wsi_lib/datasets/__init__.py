"""Loading data: the named benchmarks, the sample, and the user's own files, frames and strings."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from wsi_lib.datasets.downloads import Remote, fetch
from wsi_lib.errors import WsiError
from wsi_lib.formats.assemble import MAX_USES, assemble
from wsi_lib.formats.guesses.columns import NAMES as ROLES
from wsi_lib.formats.guesses.naming import names, tidy_word
from wsi_lib.formats.readers.benchmarks import parse_substitutes, read_lexsub, read_semeval
from wsi_lib.formats.readers.search import read_search
from wsi_lib.formats.reading import read_objects, read_path
from wsi_lib.formats.rows import Request, Source
from wsi_lib.paths import ROOT
from wsi_lib.text.language import language_code
from wsi_lib.text.tokens import fold
from wsi_lib.uses import Dataset

#: The words of bts-rnc's test set on the public leaderboard, inferred from others' cuts of the set.
PUBLIC_WORDS = (
    "байка", "бум", "гипербола", "икра", "карьер", "ключ", "кольцо", "котелок", "мандарин",
    "опора", "полоз", "пробка", "скат", "слог", "стопка", "шах", "шашка",
)  # fmt: skip


def _table(files: Sequence[Path]) -> Source:
    return read_path(files[0], Request())


def _results(files: Sequence[Path]) -> Source:
    return read_search(files[0].parent)


@dataclass(frozen=True)
class Benchmark:
    """A public data set: where it is, how it is read and scored, and whom to credit."""

    remote: Remote
    read: Callable[[Sequence[Path]], Source]
    convention: str
    citation: str
    terms: str
    language: str = "en"
    words: tuple[str, ...] = ()


def _russe(file: str, words: tuple[str, ...] = ()) -> Benchmark:
    address = "nsykhr/russe-wsi-kit/bf4053dd1353962ee34d5978ba498bf81722695e"
    citation = (
        "A. Panchenko, A. Lopukhina, D. Ustalov, K. Lopukhin, N. Arefyev, A. Leontyev and"
        " N. Loukachevitch (2018). RUSSE'2018: A Shared Task on Word Sense Induction for the"
        " Russian Language. Dialogue 2018, 547-564."
    )
    remote = Remote("russe2018", address, f"data/main/{file}")
    return Benchmark(remote, _table, "russe", citation, "No licence is stated.", "ru", words)


def _lexsub(first: int, last: int) -> Benchmark:
    address = "orenmel/lexsub/4197fccf489670fdc4e5510971f4288b9d0b1625"
    return Benchmark(
        Remote("semeval2007-task10", address),
        partial(read_lexsub, ids=range(first, last + 1)),
        "textbook",
        "D. McCarthy and R. Navigli (2007). SemEval-2007 Task 10: English Lexical Substitution"
        " Task. SemEval 2007, 48-53.",
        "The makers' terms are not stated in the copy used, whose repository is under Apache 2.0.",
    )


_CONTEXT_EVAL = "uhh-lt/context-eval/2f200427bf82645e1cedb39fd02b6fafd8eb47c9"

BENCHMARKS = {
    "semeval2013": Benchmark(
        Remote("semeval2013-task13", f"{_CONTEXT_EVAL}/semeval_2013_13"),
        read_semeval,
        "semeval2013",
        "D. Jurgens and I. Klapaftis (2013). SemEval-2013 Task 13: Word Sense Induction for Graded"
        " and Non-Graded Senses. SemEval 2013, 290-299.",
        "No licence is stated. The sentences are from the Open American National Corpus.",
    ),
    "semeval2010": Benchmark(
        Remote(
            "semeval2010-task14",
            "NoahAmsel/GCN-4-Word-Sense-Induction/275243edc956d0ca848d1f5c5961b67004d2b665"
            "/SemEval-2010",
        ),
        read_semeval,
        "semeval2010",
        "S. Manandhar, I. Klapaftis, D. Dligach and S. Pradhan (2010). SemEval-2010 Task 14: Word"
        " Sense Induction & Disambiguation. SemEval 2010, 63-68.",
        "No licence is stated. The texts are from OntoNotes: assume no right to redistribute them.",
    ),
    "twsi": Benchmark(
        Remote("twsi2/context-eval", _CONTEXT_EVAL),
        _table,
        "textbook",
        "C. Biemann (2012). Turk Bootstrap Word Sense Inventory 2.0: A Large-Scale Resource for"
        " Lexical Substitution. LREC 2012, 4038-4042.",
        "CC BY-SA 3.0.",
    ),
    "semcor-dev": Benchmark(
        Remote(
            "semcor-wsi",
            "anya-bel/fullcorpus_wsi/1f3d23945cbcbbad89c9719ce244cd9b1ac215c3/datasets",
        ),
        _table,
        "semcor",
        "A. Mosolova, M. Candito and C. Ramisch (2025). In the LLM era, Word Sense Induction"
        " remains unsolved. Findings of ACL 2025, 17161-17178.",
        "The licence of SemCor 3.0, from Princeton University.",
    ),
    "lexsub2007": _lexsub(1, 2010),
    "lexsub2007-trial": _lexsub(1, 300),
    "lexsub2007-test": _lexsub(301, 2010),
    "task11": Benchmark(
        Remote(
            "semeval2013-task11",
            "ewinge/converter/6f8b693e33ddeb67bf7dca516b3e12665839185a/SemEval-2013",
        ),
        _results,
        "task11",
        "R. Navigli and D. Vannella (2013). SemEval-2013 Task 11: Word Sense Induction &"
        " Disambiguation within an End-User Application. SemEval 2013, 193-201.",
        "CC BY-NC-SA 3.0.",
    ),
    "ambient": Benchmark(
        Remote(
            "ambient",
            "carrot2/carrot2/0d6a4a1d416a53e21b4c7547e1e83bc53a6296d1"
            "/core/carrot2-source-ambient/src/ambient",
        ),
        _results,
        "task11",
        "C. Carpineto and G. Romano (2008). Ambient dataset. http://credo.fub.it/ambient/",
        "Copyright 2008 Fondazione Ugo Bordoni. Free for research, with acknowledgement.",
    ),
    "bts-rnc-dev": _russe("bts-rnc/train.csv"),
    "bts-rnc-test": _russe("bts-rnc/test-solution.csv"),
    "bts-rnc-test-public": _russe("bts-rnc/test-solution.csv", PUBLIC_WORDS),
    "active-dict-dev": _russe("active-dict/train.csv"),
    "active-dict-test": _russe("active-dict/test-solution.csv"),
}
#: The project's own model-written, model-labelled data: its path and language.
SAMPLES = {
    "sample": ("english.csv", "en"),
    "sample-russian": ("russian.csv", "ru"),
    "sample-search": ("search", "en"),
}
NAMES = (*SAMPLES, *BENCHMARKS)


def load(
    data: Any,
    *,
    words: Iterable[str] | None = None,
    language: str | None = None,
    columns: Mapping[str, str] | None = None,
    max_uses: int = Request.max_uses,
    seed: int = 0,
) -> Dataset:
    """Read `data`: one of `NAMES`, a file, a folder, a pandas DataFrame or a list of strings.

    A list may also hold paths, or a mapping for each row.
    `words` selects among the words of the data, or names them where it does not. `language` is a
    code or name, and otherwise comes from the file or is detected. `columns` names a table's
    columns by role, as in `{"text": "Beleg"}`. From a raw corpus, at most `max_uses` of each
    word are drawn with `seed`.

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
        asked, language_code(language) if language else "", columns or {}, max_uses, seed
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


def substitutes(dataset: Dataset) -> dict[str, dict[str, dict[str, int]]]:
    """Word -> use id -> people's substitutes with their counts, for TWSI and `lexsub2007`."""
    extra = {} if dataset.extra is None else dataset.extra
    column = next((name for name in ("golden_related", "substitutes") if name in extra), None)
    if column is None:
        raise WsiError(f"{dataset.name} has no substitutes by people. twsi and lexsub2007 do.")
    cells = list(extra[column])
    return {u.word: {use.id: parse_substitutes(cells[use.row]) for use in u} for u in dataset}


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
