"""The senses of a corpus's commonest words, with none of them named in advance."""

from typing import Any

import numpy as np
from scipy.special import expit

from wsi_lib.corpora import TOP, USES_A_WORD
from wsi_lib.corpora.findings import Findings, study
from wsi_lib.datasets import load
from wsi_lib.formats.answers import labels
from wsi_lib.methods.auto import Auto
from wsi_lib.uses import Dataset, Uses


def survey(
    corpus: Any,
    *,
    top: int = TOP,
    max_uses: int = USES_A_WORD,
    language: str | None = None,
    model: str | None = None,
    granularity: float = 0.0,
    seed: int = 0,
    scheduler: str | None = None,
) -> Findings:
    """Find the senses of the `top` commonest content words, from `max_uses` uses of each.

    `corpus` is a file or folder of running text, or a `Dataset`, whose words are then all taken.
    The table has `word`, `frequency`, `senses`, `ambiguity`, `uses` and `labels`.
    """
    method = Auto(random_state=seed, granularity=granularity, model=model)
    method.check()
    if not isinstance(corpus, Dataset):
        options: dict[str, Any] = {"language": language, "seed": seed, "scheduler": scheduler}
        corpus = load(corpus, top=top, max_uses=max_uses, **options)
    senses, table = study(corpus, method, _row, scheduler)
    table = table.sort_values("frequency", ascending=False, kind="stable", ignore_index=True)
    return Findings(corpus, senses, table, model)


def ambiguity(distances: np.ndarray, height: float, scale: float) -> float:
    """Roughly the chance that two of a word's uses differ in sense, from 0 to 1.

    A pair counts for a half at the distance `height`, and for more the farther beyond it lies.

    >>> ambiguity(np.array([[0, 0.5], [0.5, 0]]), height=0.5, scale=0.1)
    0.5
    """
    pairs = distances[np.triu_indices(len(distances), 1)]
    return float(expit((pairs - height) / scale).mean()) if len(pairs) else 0.0


def _row(uses: Uses, fitted: Auto) -> dict[str, Any]:
    rule = fitted.recipe_.rule
    return {
        "frequency": uses.frequency or len(uses),
        "senses": fitted.n_senses_,
        "ambiguity": round(ambiguity(fitted.distances_, rule.base, rule.scale), 3),
        "uses": len(uses),
        "labels": "; ".join(labels(fitted.senses_)),
    }
