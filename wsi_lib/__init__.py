"""Word sense induction: group the uses of a word by meaning, with no dictionary."""

from importlib import import_module
from typing import Any

# Names load on first use, so that `wsi --help` does not wait for NumPy.
_PUBLIC = {
    "Dataset": "uses",
    "Senses": "senses",
    "Use": "uses",
    "Uses": "uses",
    "WsiError": "errors",
    "change": "corpora.change",
    "survey": "corpora.survey",
    "tag": "corpora.tagging",
    "train": "training.run",
    "entries": "report.entries",
    "vectors": "descriptions.vectors",
    "write_entries": "report.writing",
    "find_substitutes": "methods.substitution",
    "assign": "answers.assigning",
    "induce": "answers.inducing",
    "load": "datasets",
    "make_method": "answers.inducing",
    "read_senses": "answers.corrections",
    "score": "metrics",
    "score_files": "answers.matching",
    "write": "report.writing",
}
__all__ = sorted(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_PUBLIC[name]}"), name)
