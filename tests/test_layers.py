"""Imports run one way: the taught core, then files in and out, then showing."""

import ast

from wsi_lib.paths import ROOT

CORE = [
    "errors paths progress uses senses",
    "text",
    "models",
    "substitutes cooccurrence training",
    "clustering",
    "descriptions",
    "methods",
    "metrics",
]
FILES = ["formats", "datasets", "answers"]
SHOWING = [
    "report",
    "experiments.records experiments.results",
    "plots",
    "corpora",
    "experiments",
    "notebook",
    "book",
    "course",
    "cli",
    "__main__",
]
RANK = {name: k for k, names in enumerate(CORE + FILES + SHOWING) for name in names.split()}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def rank(parts):
    return RANK.get(".".join(parts[:2]), RANK.get(parts[0], len(RANK)))


def test_no_module_imports_from_a_later_layer():
    imports = {
        (path.relative_to(ROOT / "wsi_lib").as_posix(), name)
        for path in (ROOT / "wsi_lib").rglob("*.py")
        for name in imported(path)
        if name.startswith("wsi_lib.")
    }
    ranks = {
        (file, name): (rank(file.removesuffix(".py").split("/")), rank(name.split(".")[1:]))
        for file, name in imports
    }
    assert not {pair for pair, (own, other) in ranks.items() if own < other}
