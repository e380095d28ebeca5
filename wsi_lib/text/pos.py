"""Parts of speech: the four that senses are sought for, and their tags in other sets."""

import re
from functools import lru_cache

#: Our letters, and their tags in Universal Dependencies.
UNIVERSAL = {"n": "NOUN", "v": "VERB", "j": "ADJ", "r": "ADV"}

_TAGS = {
    "n": r"n|nn\w{0,2}|nouns?|subst",
    "v": r"v|v[bvdh]\w{0,3}|verbs?",
    "j": r"j|a|jj\w?|aj\w|adj[ad]?|adjectives?",
    "r": r"r|r[br]\w?|av0|adv|adverbs?",
}


@lru_cache(maxsize=1 << 10)
def coarse_pos(tag: str) -> str:
    """`n`, `v`, `j` or `r` for a tag of any common set, or else nothing.

    >>> coarse_pos("NNS"), coarse_pos("VVFIN"), coarse_pos("PROPN")
    ('n', 'v', '')
    """
    tag = tag.strip(" .").lower()
    return next((pos for pos, tags in _TAGS.items() if re.fullmatch(tags, tag)), "")
