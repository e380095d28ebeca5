"""Whole corpora: the senses of every frequent word, a sense on every use, and change."""
