"""The fuzzy scores: one key beside the official programs' time, and one word with very many uses.

The official programs need Java and are not run here. Their 2.5 s is for the AI-KU key, which has
several weighted senses for each use, and includes reading both keys. So does ours.
"""

import os
from pathlib import Path

import numpy as np
from measure import Timing, call, report

from wsi_lib import score
from wsi_lib.formats.writers.keys import read_key

OFFICIAL = Timing(2.5)


def one_key():
    keys = Path(os.environ.get("WSI_DATA", "")) / "semeval2013-task13/keys"
    files = keys / "gold/all.key", keys / "systems/AI-KU/base/y-22-cluster-test.key"
    if not files[1].exists():
        print("One key: skipped, since it needs the participants' keys under WSI_DATA.")
        return
    ours = call(lambda: score(*map(read_key, files), "semeval2013", keep_extra=True), repeat=5)
    report("both fuzzy scores of one key, and all other measures", ours, OFFICIAL, speedup=10)


def one_word(n, soft):
    """Five gold senses against seven clusters. Soft weights all differ, which is the worst case."""
    rng = np.random.default_rng(0)
    weights = rng.dirichlet(np.ones(7), n) if soft else np.eye(7)[rng.integers(7, size=n)]
    gold = {str(i): {str(sense): 1.0} for i, sense in enumerate(rng.integers(5, size=n))}
    answer = {str(i): {str(k): w for k, w in enumerate(row) if w} for i, row in enumerate(weights)}
    return call(lambda: score({"word": gold}, {"word": answer}))


def main():
    one_key()
    for kind, soft in (("hard", False), ("soft", True)):
        small, large = one_word(5_000, soft), one_word(50_000, soft)
        work = f"every score of 50,000 uses of one word with {kind} labels, against 5,000"
        report(work, large, small, megabytes=4000)


if __name__ == "__main__":
    main()
