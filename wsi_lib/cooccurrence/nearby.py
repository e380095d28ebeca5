"""The content words that stand near each use."""

from scipy import sparse

from wsi_lib.text.lemmas import is_form
from wsi_lib.text.stopwords import stop_words
from wsi_lib.text.tokens import tokenise
from wsi_lib.uses import Uses

_REACH = 300  # characters on each side of the target


def context_words(uses: Uses) -> tuple[sparse.csr_matrix, list[str]]:
    """Which content words stand near each use, as (uses, words), and those words."""
    from sklearn.feature_extraction import DictVectorizer

    bags = [
        dict.fromkeys(tokenise(_nearby(use.left, use.right) if use.span else use.text), 1.0)
        for use in uses
    ]
    counter = DictVectorizer()
    matrix, words = counter.fit_transform(bags), counter.feature_names_
    dull = stop_words(uses.language) | set(tokenise(uses.lemma))
    kept = [
        column
        for column, word in enumerate(words)
        if len(word) > 2
        and word.isalpha()
        and word not in dull
        and not is_form(word, uses.lemma, uses.language)
    ]
    return matrix[:, kept], [words[column] for column in kept]


def _nearby(left: str, right: str) -> str:
    """The text near the target, without the half words that cutting leaves."""
    if len(left) > _REACH:
        left = left[-_REACH:].partition(" ")[2]
    if len(right) > _REACH:
        right = right[:_REACH].rpartition(" ")[0]
    return f"{left} {right}"
