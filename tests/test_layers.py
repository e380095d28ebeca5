"""Imports run one way: read, represent, cluster, describe, compose, score, show."""

import ast

from wsi_lib.paths import ROOT

LAYERS = [
    "errors paths progress uses senses",
    "text",
    "formats datasets",
    "models",
    "substitutes cooccurrence",
    "clustering",
    "descriptions",
    "methods",
    "metrics",
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_module_imports_from_a_later_layer():
    def rank(name):
        return RANK.get(name, len(LAYERS))  # all the rest are edges

    pairs = [
        (path.relative_to(ROOT / "wsi_lib").with_suffix("").parts[0], name.split(".")[1])
        for path in (ROOT / "wsi_lib").rglob("*.py")
        for name in imported(path)
        if name.startswith("wsi_lib.")
    ]
    assert ("methods", "clustering") in pairs
    assert not {(a, b) for a, b in pairs if rank(a) < rank(b)}
