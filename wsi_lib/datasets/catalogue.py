"""The named data sets: where each is, how it is read and scored, and whom to credit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wsi_lib.datasets.downloads import Remote
from wsi_lib.formats.readers.benchmarks import (
    read_lexsub,
    read_semeval,
    read_treebank,
    read_usage_graphs,
)
from wsi_lib.formats.readers.search import read_search
from wsi_lib.formats.reading import read_path
from wsi_lib.formats.rows import Request, Source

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
    return Benchmark(remote, _table, "russe", citation, "ru", words)


def _lexsub(first: int, last: int) -> Benchmark:
    address = "orenmel/lexsub/4197fccf489670fdc4e5510971f4288b9d0b1625"
    return Benchmark(
        Remote("semeval2007-task10", address),
        partial(read_lexsub, ids=range(first, last + 1)),
        "textbook",
        "D. McCarthy and R. Navigli (2007). SemEval-2007 Task 10: English Lexical Substitution"
        " Task. SemEval 2007, 48-53.",
    )


def _treebank(language: str, name: str, commit: str) -> Benchmark:
    file = f"{language}_pud-ud-test.conllu"
    return Benchmark(
        Remote("ud-pud", f"UniversalDependencies/UD_{name}-PUD/{commit}", file),
        partial(read_treebank, language=language),
        "textbook",
        f"The Universal Dependencies contributors. UD {name} PUD, a parallel treebank.",
        language,
    )


def _dwug(folder: str, address: str, language: str) -> Benchmark:
    return Benchmark(
        Remote(folder, address),
        read_usage_graphs,
        "textbook",
        "D. Schlechtweg, N. Tahmasebi, S. Hengchen, H. Dubossarsky and B. McGillivray (2021). DWUG:"
        " A large Resource of Diachronic Word Usage Graphs in Four Languages. EMNLP 2021.",
        language,
    )


_CONTEXT_EVAL = "uhh-lt/context-eval/2f200427bf82645e1cedb39fd02b6fafd8eb47c9"

BENCHMARKS = {
    "semeval2013": Benchmark(
        Remote("semeval2013-task13", f"{_CONTEXT_EVAL}/semeval_2013_13"),
        read_semeval,
        "semeval2013",
        "D. Jurgens and I. Klapaftis (2013). SemEval-2013 Task 13: Word Sense Induction for Graded"
        " and Non-Graded Senses. SemEval 2013, 290-299.",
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
    ),
    "twsi": Benchmark(
        Remote("twsi2/context-eval", _CONTEXT_EVAL),
        _table,
        "textbook",
        "C. Biemann (2012). Turk Bootstrap Word Sense Inventory 2.0: A Large-Scale Resource for"
        " Lexical Substitution. LREC 2012, 4038-4042.",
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
    ),
    "bts-rnc-dev": _russe("bts-rnc/train.csv"),
    "bts-rnc-test": _russe("bts-rnc/test-solution.csv"),
    "bts-rnc-test-public": _russe("bts-rnc/test-solution.csv", PUBLIC_WORDS),
    "active-dict-dev": _russe("active-dict/train.csv"),
    "active-dict-test": _russe("active-dict/test-solution.csv"),
    "dwug-en": _dwug(
        "dwug-en", "jecGrimm/HLV_KG/24d34e3b8c3caf50da7b838fa630da2ce0ba54e2/dwug_en", "en"
    ),
    "dwug-de": _dwug(
        "dwug-de",
        "fdzr/wsi-lscd-experiments/194ed3712cf5b99297f0f0e83e73394cbd4ef2ee/base-code/dwug_de",
        "de",
    ),
    "nordiachange": Benchmark(
        Remote(
            "nordiachange",
            "ltgoslo/nor_dia_change/6c3d6c96ecd3959230c55aa61c9da9685e3c2062/subset1",
        ),
        read_usage_graphs,
        "textbook",
        "A. Kutuzov, S. Touileb, P. Mæhlum, T. Enstad and A. Wittemann (2022). NorDiaChange:"
        " Diachronic Semantic Change Dataset for Norwegian. LREC 2022.",
        "no",
    ),
    "ud-pud-en": _treebank("en", "English", "f16eba4ae7f3d161870ed320676c5088b8fa476c"),
    "ud-pud-de": _treebank("de", "German", "ff80846ae60a0a70fc4d6251ef73e6a483a620ee"),
    "ud-pud-ru": _treebank("ru", "Russian", "da5b3816eeaa24283c1d81a48bb1de4d062fc5d5"),
}
#: The development pairs of the CoMeDi 2025 shared task, which has judgments and no senses.
COMEDI = Remote(
    "comedi-dev",
    "RyanLiut/CoMeDi_Solution/a65d02b8ec12029493062fc992bf2afc42735906/subtask_1/data/dev",
)
COMEDI_LANGUAGES = {"zh": "chinese", "es": "spanish", "sv": "swedish"}
#: The data that comes with the package: its path and language.
SAMPLES = {
    "sample": ("english.csv", "en"),
    "sample-russian": ("russian.csv", "ru"),
    "sample-search": ("search", "en"),
    "sample-sotu": ("sotu.csv", "en"),
}
NAMES = (*SAMPLES, *BENCHMARKS)
