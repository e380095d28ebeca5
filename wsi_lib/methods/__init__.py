"""The named systems. A new method is one file here and one line in `METHODS`."""

from typing import Any

_ADJACENT_PAIRS = {"window": 2, "min_count": 5, "svd": True}
_UNION = {"fusion": "union", "bias": False}
_SAMPLED = {**_UNION, "top_k": 50, "n_representatives": 20}

#: name -> (module in this package, estimator class, the settings that the name stands for)
METHODS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "auto": ("auto", "Auto", {}),
    "best": ("auto", "Auto", {"recipe": "best"}),
    "unsupervised": ("auto", "Auto", {"recipe": "unsupervised"}),
    "one-sense": ("baselines", "OneSense", {}),
    "singletons": ("baselines", "Singletons", {}),
    "random": ("baselines", "RandomSenses", {}),
    "original": ("fusion", "Fusion", {**_SAMPLED, "pattern": True}),
    "original-no-pat": ("fusion", "Fusion", _SAMPLED),
    "base": ("fusion", "Fusion", {**_UNION, "pattern": True}),
    "base-no-pat": ("fusion", "Fusion", _UNION),
    "avg": ("fusion", "Fusion", {"fusion": "avg", "bias": False}),
    "bcomb-lms": ("fusion", "Fusion", {"fusion": "bcomb-lms"}),
    "bcomb-3": ("fusion", "Fusion", {"fusion": "bcomb-3"}),
    "joint": ("fusion", "Fusion", {"fusion": "joint"}),
    "duluth-sys1": ("duluth", "Duluth", {"source": "dataset", **_ADJACENT_PAIRS}),
    "duluth-sys7": ("duluth", "Duluth", {}),
    "duluth-sys9": ("duluth", "Duluth", {"source": "corpus", **_ADJACENT_PAIRS}),
}
