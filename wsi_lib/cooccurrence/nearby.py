"""The content words that stand near each use."""

from scipy import sparse

from wsi_lib.cooccurrence.contexts import first_order
from wsi_lib.text.lemmas import is_form
from wsi_lib.text.stopwords import stop_words
from wsi_lib.text.tokens import tokenise
from wsi_lib.uses import Uses

_REACH = 300  # characters on each side of the target


def context_words(uses: Uses) -> tuple[sparse.csr_array, list[str]]:
    """Which content words stand near each use, as (uses, words), and those words."""
    texts = (_nearby(use.left, use.right) if use.span else use.text for use in uses)
    bags = [sorted(set(tokenise(text))) for text in texts]
    dull = stop_words(uses.language) | set(tokenise(uses.lemma))
    words = [
        word
        for word in sorted(set().union(*bags) - dull)
        if len(word) > 2 and word.isalpha() and not is_form(word, uses.lemma, uses.language)
    ]
    return first_order(bags, words), words


def _nearby(left: str, right: str) -> str:
    """The text near the target, without the half words that cutting leaves."""
    if len(left) > _REACH:
        left = left[-_REACH:].partition(" ")[2]
    if len(right) > _REACH:
        right = right[:_REACH].rpartition(" ")[0]
    return f"{left} {right}"
