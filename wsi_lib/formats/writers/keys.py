"""SemEval key files: a line `word id sense[/weight] ...` for each use.

White space in a name, and a slash in a sense, are written as in a URL: `give%20up`.
"""

import math
import re
from pathlib import Path
from urllib.parse import unquote

from wsi_lib.errors import WsiError
from wsi_lib.formats.files import read_text
from wsi_lib.paths import replacing
from wsi_lib.senses import Key

_UNSAFE = r"\s|^!|%(?=[0-9A-Fa-f]{2})"


def read_key(path: str | Path) -> Key:
    """Word -> id -> sense -> weight, with senses in the order of their line.

    As in Task 13's scorer, `!!` starts a comment, a line without a sense is left out, a later
    line for an id replaces the earlier, and unless each sense of a line has one weight, all get 1.
    """
    path = Path(path)
    key: Key = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        fields = f" {line}".partition(" !!")[0].split()
        if len(fields) < 3:
            continue
        labels = [field.partition("/") for field in fields[2:]]
        where = f"{path.name}, line {number}"
        senses = {unquote(name): _weight(weight or "1", where) for name, _, weight in labels}
        if sum(bool(weight) for _, _, weight in labels) != len(senses):
            senses = dict.fromkeys(senses, 1.0)
        key.setdefault(unquote(fields[0]), {})[unquote(fields[1])] = senses
    if not key:
        raise WsiError(f"{path.name} is not a key file: no line has the form 'word id sense'.")
    return key


def write_key(key: Key, path: str | Path) -> None:
    """Write a key that `read_key` and the official scorers read back with the same weights."""
    with replacing(Path(path)) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as out:
        for word, uses in key.items():
            for id_, senses in uses.items():
                labels = (f"{_escape(name, '|/')}/{float(w)!r}" for name, w in senses.items())
                print(_escape(word), _escape(id_), *labels, file=out)


def _weight(text: str, where: str) -> float:
    try:
        weight = float(text)
    except ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise WsiError(f"{where}: a sense's weight must be a number from 0, not {text[:20]!r}.")
    return weight


def _escape(name: str, also: str = "") -> str:
    return re.sub(_UNSAFE + also, lambda char: "%" + char[0].encode().hex("%").upper(), name)
