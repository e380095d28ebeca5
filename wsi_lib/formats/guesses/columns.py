"""Recognising a table's header: which column plays which role."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

#: The usual names for each role, best first, as `_simple` writes them. Plurals count too.
NAMES = {
    role: names.split(", ")
    for role, names in {
        "text": "text, context, sentence, example, usage, use, kwic line, concordance,"
        " concordance line, quotation, quote, citation, passage, utterance, content, sent,"
        " full sentence, sentence text, example sentence, usage example, context sentence,"
        " example text, satz, beleg, beispiel, beispielsatz, kontext, phrase, contexte, exemple,"
        " texte, frase, texto, contexto, ejemplo, oración, текст, контекст, предложение, пример,"
        " full context, context text, tokens, line",
        "left": "left, left context, context before, context left, before, pre, lcontext,"
        " linker kontext, левый контекст",
        "right": "right, right context, context after, context right, after, post, rcontext,"
        " rechter kontext, правый контекст",
        "word": "lemma, headword, target lemma, lexeme, word, target word, lexelt, wort,"
        " stichwort, mot, lemme, palabra, lema, лемма, слово, query, term, entry, item",
        "target": "target, kwic, node, query item, hit, keyword, match, token, form,"
        " word form, node word, center, centre, search term, treffer, word, target word",
        "id": "id, context id, identifier, instance id, use id, usage id, sentence id, example id",
        "gold": "gold, gold sense, gold sense id, gold label, true sense, lexsn, sense, sense id,"
        " sense key, sense label, sense number, label, meaning, bedeutung, значение",
        "pos": "pos, part of speech, target pos, upos, word class, wortart",
        "language": "language, lang, sprache, язык",
        "offsets": "position, target position, indexes target token, indices target token, offset,"
        " span, target span, target index, target idx, token index, word index, target id",
        "start": "start, target start, token start, char start, start char, start offset, begin",
        "end": "end, target end, token end, char end, end char, end offset",
        "title": "title",
        "snippet": "snippet",
    }.items()
}
#: The columns of our own output table, each its own role.
OURS = ("id", "word", "target", "sense", "confidence", "text", "label", "occurrence")

Roles = dict[str, int]


def find_roles(header: Sequence[str], chosen: Mapping[str, str]) -> Roles:
    """Role -> column, or nothing if `header` is not a header. `chosen` names columns by role.

    A role that is chosen with an empty name goes to no column.

    >>> find_roles(["Lemma ", "Sentences", "Notes"], {})
    {'text': 1, 'word': 0}
    """
    names = [_simple(cell) for cell in header]
    if any(_simple(name) not in names for name in chosen.values() if name):
        return {}
    typed = [cell.strip() for cell in header]
    roles = {
        role: typed.index(name) if name in typed else names.index(_simple(name))
        for role, name in chosen.items()
        if name
    }
    companions = ({"confidence"}, {"id", "word", "target", "text"}, {"target", "label"})
    ours = "sense" in names and any(others <= set(names) for others in companions)
    wanted = {name: [name] for name in OURS if ours}
    wanted |= {role: known for role, known in NAMES.items() if role not in wanted}
    for role, known in wanted.items():
        free = (at for at in columns_named(header, known) if at not in roles.values())
        if role not in chosen and (place := next(free, None)) is not None:
            roles[role] = place
    return _consistent(roles, names, ours or "text" in chosen)


def columns_named(header: Sequence[str], known: Sequence[str]) -> list[int]:
    """The columns that have one of the `known` names, best first."""
    places = {_simple(cell).replace(" ", ""): at for at, cell in reversed(list(enumerate(header)))}
    wanted = (name.replace(" ", "") + plural for plural in ("", "s") for name in known)
    return [places[name] for name in wanted if name in places]


def kept_columns(header: Sequence[str], roles: Roles) -> dict[str, int]:
    """The columns to give back to the user, under names that collide with none of ours."""
    role_of = {at: role for role, at in roles.items()}
    kept: dict[str, int] = {}
    for at, cell in enumerate(header):
        role, name = role_of.get(at), cell.strip() or f"column {at + 1}"
        if role in ("text", "occurrence") or (role == "target" and _simple(name) == "target"):
            continue
        if role in ("id", "word", "sense", "confidence", "label"):
            kept[role] = at
            continue
        if role == "gold" and (_simple(name) in OURS or not columns_named([name], NAMES["gold"])):
            name = "gold"  # so that it is known as gold when our table is read back
        while name in kept or _simple(name) in OURS:
            name = f"input_{name}" if name not in kept else f"{name} ({at + 1})"
        kept[name] = at
    return kept


def _consistent(roles: Roles, names: Sequence[str], whole: bool) -> Roles:
    """Keep one way of giving the text, and drop the roles that belong to the others."""
    middle = roles.get("target", roles.get("word"))
    cut = {"left", "right"} <= roles.keys() and middle is not None
    if cut and "text" in roles:  # "before" and "after" can mean other things
        cut = not whole and roles["left"] < (middle or 0) < roles["right"]
    if cut:
        if "target" not in roles:
            roles["target"] = roles.pop("word")
        unused = ["text", "offsets", "start", "end", "title", "snippet"]
    elif "text" in roles:
        unused = ["left", "right", "title", "snippet"]
        unused += ["offsets"] * ({"start", "end"} <= roles.keys())
        unused += ["offsets", "start", "end"] * ("sense" in roles)  # edits move them
    elif "snippet" in roles:
        unused = ["left", "right", "offsets", "start", "end"]
    elif "kwic" in names:  # the whole line, as in AntConc 3
        return {"text": names.index("kwic")}
    else:
        return {}
    return {role: at for role, at in roles.items() if role not in unused}


@lru_cache(maxsize=1 << 10)
def _simple(name: str) -> str:
    """A name in lower-case words, without punctuation or a remark in brackets."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=.)\(\D*\)", " ", name[:80])
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold())) or name.strip()
