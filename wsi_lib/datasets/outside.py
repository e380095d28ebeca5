"""Text from outside the data, which a method's settings name: `corpus` and `extra`.

A method opens no file. It is given a function that supplies the text.
"""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from wsi_lib.datasets import NAMES, load
from wsi_lib.errors import WsiError
from wsi_lib.formats.readers.paragraphs import paragraphs
from wsi_lib.uses import Dataset


def corpus_texts(corpus: Any, language: str) -> Iterable[str]:
    """The running text in a file, a folder, a list of them, or a named data set."""
    if isinstance(corpus, str) and corpus in NAMES:
        named = load(corpus)
        if named.language != language:
            raise WsiError(f"The corpus {corpus} is in {named.language}, the data in {language}.")
        return (use.text for uses in named for use in uses)
    paths = corpus if isinstance(corpus, list | tuple) else [corpus]
    if not all(isinstance(path, str | os.PathLike) and path for path in paths):
        raise WsiError(f"corpus must be a path or a list of paths, not {corpus!r}.")
    return paragraphs(Path(path).expanduser() for path in paths)


def extra_uses(extra: Any, dataset: Dataset) -> Dataset:
    """More uses of the words of `dataset`, from anything that `load` reads."""
    try:
        return load(extra, language=dataset.language)
    except WsiError:  # running text does not say which words it is about
        return load(extra, language=dataset.language, words=[uses.lemma for uses in dataset])


class _Supply(partial):
    def __repr__(self) -> str:  # its source, as results and messages name it
        return str(self.args[0])


def supplied(settings: Mapping[str, Any]) -> dict[str, Any]:
    """`settings`, with a function in place of a `corpus` or `extra` that names its source."""
    found = dict(settings)
    for name, read in (("corpus", corpus_texts), ("extra", extra_uses)):
        if found.get(name) is not None and not callable(found[name]):
            found[name] = _Supply(read, found[name])
    return found
