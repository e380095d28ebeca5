"""The substitute methods on SemEval-2013 Task 13: what the cache saves, as whole commands."""

import sys
import tempfile
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np
from measure import WSI, command, empty_cache, report
from scipy.cluster.hierarchy import cut_tree
from sklearn.metrics import silhouette_score

from wsi_lib.clustering.agglomerative import cosine_distances, cut, silhouette, tree
from wsi_lib.methods.substitution import SUBSTITUTE_METHODS

ALL_SEVEN = f"""
import wsi_lib
dataset = wsi_lib.load("semeval2013")
for name in {SUBSTITUTE_METHODS}:
    wsi_lib.induce(dataset, name, n_senses=7)
"""


def against_libraries():
    """Why the library has its own `cut` and `silhouette`: one word's 2,000 bags."""
    distances = cosine_distances(np.random.default_rng(0).random((2000, 20)))
    merges = tree(distances)
    labels = cut(merges, 5)
    theirs = partial(silhouette_score, metric="precomputed")
    for ours, other, given in (
        (cut, cut_tree, (merges, 5)),
        (silhouette, theirs, (distances, labels)),
    ):
        quick, slow = (min(repeat(partial(f, *given), number=1)) for f in (ours, other))
        print(f"{ours.__name__}: {slow / quick:.0f} times faster than the library's")


def main():
    against_libraries()
    with tempfile.TemporaryDirectory() as folder:
        induce = (*WSI, "induce", "semeval2013", "--out", Path(folder, "a.key"), "--method")
        with empty_cache():
            one = command(*induce, "bcomb-3", "--senses", 7)
            report("bcomb-3 on semeval2013, empty cache", one)
        with empty_cache():
            seven = command(sys.executable, "-c", ALL_SEVEN)
            report("all seven methods in one process, against bcomb-3 alone", seven, one, times=3)
            for name in ("bcomb-3", "original"):
                again = command(*induce, name)
                report(f"{name} again, by silhouette", again, seconds=15)


if __name__ == "__main__":
    main()
