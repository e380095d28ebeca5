"""Lexical substitution: the words that each method would put in a marked word's place."""

from collections.abc import Iterable

from wsi_lib.errors import WsiError
from wsi_lib.methods import METHODS
from wsi_lib.methods.fusion import Fusion
from wsi_lib.text.language import detect, language_code
from wsi_lib.text.lemmas import lemmatise
from wsi_lib.text.targets import unmark
from wsi_lib.uses import Use, Uses

#: The paper's methods. `original` and `original-no-pat` draw from the lists of the first two.
LISTING = ("base", "base-no-pat", "avg", "bcomb-lms", "bcomb-3")
SUBSTITUTE_METHODS = ("original", "original-no-pat", *LISTING)
WITH_JOINT = (*SUBSTITUTE_METHODS, "joint")


def marked_use(text: str, language: str | None = None) -> Uses:
    """A sentence with one marked word as that word's only use. The language is detected.

    >>> uses = marked_use("We sat on the [banks].")
    >>> uses.lemma, uses.language, uses[0].span
    ('bank', 'en', (14, 19))
    """
    found = unmark(text, str.strip)
    if found is None:
        raise WsiError('Mark the word to replace with brackets, as in "We sat on the [bank]".')
    if unmark(found[0], str.strip):
        raise WsiError("More than one word is marked. Leave brackets around the target only.")
    use = Use("1", *found)
    language = language_code(language) if language else detect(use.text)
    lemma = " ".join(lemmatise(word, language) for word in use.target.split())
    return Uses(lemma, lemma, (use,), language)


def find_substitutes(
    text: str,
    methods: str | Iterable[str] | None = None,
    *,
    top: int = 10,
    language: str | None = None,
    model: str | None = None,
) -> dict[str, list[str]]:
    """Each method's `top` substitutes for the word in brackets, as lemmas, best first.

    >>> "shore" in find_substitutes("We sat on the [bank] of the river.")["bcomb-3"]
    True
    """
    names = [methods] if isinstance(methods, str) else list(methods or LISTING)
    if unknown := [name for name in names if name not in WITH_JOINT]:
        known = ", ".join(WITH_JOINT)
        raise WsiError(f"{unknown[0]!r} gives no substitutes. Choose from: {known}.")
    if top < 1:
        raise WsiError(f"top must be at least 1, not {top}.")
    uses = marked_use(text, language)
    made = {name: Fusion(**METHODS[name][2], model=model) for name in names}
    return {name: method.substitutes(uses, top)[0] for name, method in made.items()}
