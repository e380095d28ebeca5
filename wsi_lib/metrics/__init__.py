"""Every measure, with each benchmark's way of averaging. Start from `score`."""

from wsi_lib.metrics.conventions import CONVENTIONS
from wsi_lib.metrics.scores import Scores
from wsi_lib.metrics.scoring import gold_key, hard_measures, score, score_substitutes

#: The measures of a clustering that every convention gives, with their names in print.
MEASURES = {
    "fuzzy_nmi": "Fuzzy NMI",
    "fuzzy_bcubed": "Fuzzy B-Cubed",
    "avg": "AVG",
    "ari": "ARI",
    "rand": "Rand index",
    "jaccard": "Jaccard",
    "paired_f": "Paired F",
    "f_sc": "F-SC",
    "f1_13": "F1-13",
    "v_measure": "V-measure",
    "bcubed": "B-Cubed",
}

__all__ = ["CONVENTIONS", "Scores", "gold_key", "hard_measures", "score", "score_substitutes"]
