"""Stop lists: scikit-learn's for English, the stop-words package's for the rest (both BSD)."""

from functools import cache

_ENDINGS = ("'s", "'d", "'ll", "'m", "'re", "'ve")
_NEGATED = "ca could did do does had has have is are was were wo would should must"

#: Content words that the English list has, as in "interest rate".
_CONTENT = """amount bill bottom call cry describe detail empty fill find fire front full interest
mill move name part serious show side sincere system thick thin top"""
#: Verbs that say little alone, but that a lexicographer would miss from "take office".
_LIGHT_VERBS = "found get give go keep made put take"


def is_function_word(lemma: str, language: str) -> bool:
    """Whether a lemma is too empty to be among the commonest words of a corpus.

    >>> is_function_word("the", "en"), is_function_word("interest", "en")
    (True, False)
    """
    return len(lemma) < 2 or (lemma in stop_words(language) and lemma not in _CONTENT.split())


@cache
def function_words(language: str) -> frozenset[str]:
    """Words of grammar, in lower case."""
    telling = f"{_CONTENT} {_LIGHT_VERBS}".split() if language == "en" else ()
    return stop_words(language) - set(telling)


@cache
def stop_words(language: str) -> frozenset[str]:
    """Words that say little about a topic, as `tokenise` writes them; empty if there is no list.

    >>> {"the", "didn't", "it's"} <= stop_words("en") and "bank" not in stop_words("en")
    True
    """
    if language == "en":
        # The package's English list has 1,300 entries, with topics such as computer and shell.
        from wsi_lib.text.english_stop_words import ENGLISH_STOP_WORDS

        words = ENGLISH_STOP_WORDS | {"did", "does", "doing", "having", "just", "n't", "shall"}
        contracted = {word + ending for word in words for ending in _ENDINGS}
        return words | contracted | {verb + "n't" for verb in _NEGATED.split()}
    from stop_words import safe_get_stop_words

    return frozenset(
        word.lower() for word in safe_get_stop_words({"no": "nb"}.get(language, language))
    )
