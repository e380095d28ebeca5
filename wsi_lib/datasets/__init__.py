"""Loading data: the named benchmarks, the sample, and the user's own files, frames and strings."""

from wsi_lib.datasets.catalogue import BENCHMARKS, COMEDI_LANGUAGES, NAMES, PUBLIC_WORDS, SAMPLES
from wsi_lib.datasets.judgments import graded_change, judged_pairs, substitutes
from wsi_lib.datasets.loading import load, open_corpus

__all__ = [
    "BENCHMARKS", "COMEDI_LANGUAGES", "NAMES", "PUBLIC_WORDS", "SAMPLES",
    "graded_change", "judged_pairs", "load", "open_corpus", "substitutes",
]  # fmt: skip
