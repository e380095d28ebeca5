"""XML: the lexical samples of Senseval-2 and SemEval, all-words tasks, and concordances."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from wsi_lib.errors import WsiError
from wsi_lib.formats.guesses.gold import format_gold
from wsi_lib.formats.guesses.offsets import place_by_offsets
from wsi_lib.formats.readers import concordances
from wsi_lib.formats.rows import Row, Source, spliced, split_word
from wsi_lib.text.language import language_code
from wsi_lib.text.pos import coarse_pos
from wsi_lib.text.targets import find_target
from wsi_lib.text.tokens import Span

_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|(&(?!#\w+;)(?:\w{1,30};)?)", re.DOTALL)


def read_xml(text: str, name: str) -> Source:
    """The instances in an XML file, numbered from 1."""
    root = parse_xml(text, name)
    if root.find(".//instance//context") is not None:
        source = Source(list(_senseval2(root)))
    elif root.find(".//instance[@tokenStart]") is not None:
        source = _semeval2013(root)
    elif root.find(".//sentence/instance[@lemma]") is not None:
        source = Source([row for part in root.iter("sentence") for row in _all_words(part)])
    elif root.find(".//kwic") is not None:
        source = Source([_concordance_line(line) for line in root.iterfind(".//kwic/..")])
    elif word := re.fullmatch(r"(.+\.[nvj])(?:\.test|\.train)?", root.tag):
        source = Source([_semeval2010(instance, word[1]) for instance in root])
    else:
        raise WsiError(f"{name} is not Senseval-2, SemEval, TEI or concordance XML.")
    concordances.clean(source)
    for number, row in enumerate(source.rows, 1):
        row.number = number
    with suppress(WsiError):  # an unknown name leaves it to the detector
        source.language = language_code(root.get("lang", ""))
    return source


def parse_xml(text: str, name: str) -> Element:
    """The root element. No DTD is read and none of its entities."""
    try:
        # Senseval's files have bare ampersands, and HTML's entities such as &eacute;.
        return fromstring(_AMPERSAND.sub(_reference, text.strip()))
    except DefusedXmlException as error:
        raise WsiError(f"{name} declares entities, which are not expanded. Remove them.") from error
    except ParseError as error:
        raise WsiError(f"{name} is not well-formed XML: {error}.") from error


def _reference(found: re.Match[str]) -> str:
    """An entity of HTML as the numbers of its characters. Any other stays text, as typed."""
    if not found[1]:
        return found[0]
    return "".join(f"&#{ord(char)};" for char in html.unescape(found[1]))


def _senseval2(root: Element) -> Iterator[Row]:
    lexelts = {instance: lexelt for lexelt in root.iter("lexelt") for instance in lexelt}
    for instance in root.iter("instance"):
        lexelt, context = lexelts.get(instance, root), instance.find(".//context")
        text, span = _around(instance if context is None else context, "head")
        senses = (answer.get("senseid") for answer in instance.iter("answer"))
        row = Row(0, text, lexelt.get("item", ""), instance.get("id", ""), span=span)
        row.pos = coarse_pos(lexelt.get("pos", ""))
        row.gold = dict.fromkeys(filter(None, senses), 1.0)
        row.extra = {"gold": format_gold(row.gold)} if row.gold else {}
        yield row


def _semeval2013(root: Element) -> Source:
    rows, offsets = [], []
    for instance in root.iter("instance"):
        about = root.attrib | instance.attrib
        word = ".".join(filter(None, (about.get("lemma"), about.get("partOfSpeech"))))
        text = "".join(instance.itertext())
        rows.append(Row(0, text, word, about.get("id", ""), target=about.get("token", "")))
        offsets.append(f"{about.get('tokenStart', '')} {about.get('tokenEnd', '')}")
    return Source(rows, notes=place_by_offsets(rows, offsets))


def _all_words(sentence: Element) -> Iterator[Row]:
    """A row for each `<instance>` among the `<wf>` tokens of a sentence."""
    tokens = [(token.text or "").strip() for token in sentence]
    text, start = " ".join(tokens), 0
    for element, token in zip(sentence, tokens, strict=True):
        if element.tag == "instance":
            about, span = element.attrib, (start, start + len(token)) if token else None
            pos = coarse_pos(about.get("pos", ""))
            yield Row(0, text, about.get("lemma", ""), about.get("id", ""), pos, span=span)
        start += len(token) + 1


def _semeval2010(instance: Element, word: str) -> Row:
    """The id is the element's name, and the target is the first form in the marked sentence."""
    for part in instance:  # the files have no space between sentences
        part.text = f" {part.text or ''} "
    text, sentence = _around(instance, "TargetSentence")
    row, (lemma, pos) = Row(0, text, word, instance.tag), split_word(word)
    if sentence and (span := find_target(text[slice(*sentence)], lemma, "en", pos)):
        row.span = sentence[0] + span[0], sentence[0] + span[1]
    return row


def _concordance_line(line: Element) -> Row:
    parts = {part.tag.removesuffix("_context"): "".join(part.itertext()) for part in line}
    reference = line.get("refs") or parts.get("ref")
    row = Row(0, "", extra={"reference": reference} if reference else {})
    concordances.join(row, parts.get("left", ""), parts["kwic"], parts.get("right", ""))
    return row


def _around(element: Element, tag: str) -> tuple[str, Span | None]:
    """The text of an element with single spaces, and the span of its first `tag`."""
    marked = element.find(f".//{tag}")
    if marked is not None:  # XML cannot hold this character, so it is safe to cut at
        marked.text, marked.tail = "\0" + (marked.text or ""), "\0" + (marked.tail or "")
    left, _, rest = "".join(element.itertext()).partition("\0")
    target, _, right = rest.partition("\0")
    left += " " * target[:1].isspace()
    right = " " * target[-1:].isspace() + right
    return spliced(*(re.sub(r"\s+", " ", part) for part in (left, target.strip(), right)))
