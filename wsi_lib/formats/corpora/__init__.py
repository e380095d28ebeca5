"""Corpora, read in a stream of sentences, and the uses of words collected from them."""
