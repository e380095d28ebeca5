"""Lemmas, targets and languages."""

import unicodedata

import pytest
from twelve import TEXTS, table, uses

from wsi_lib import WsiError, load
from wsi_lib.text.frequencies import commonest, zipf
from wsi_lib.text.language import detect, language_code
from wsi_lib.text.stopwords import stop_words
from wsi_lib.text.targets import find_target


@pytest.mark.parametrize(
    ("lemma", "language", "text", "target"),
    [
        ("can", "en", "I can't open these cans.", "cans"),
        ("lie", "en", "It had lain there.", "lain"),
        ("Irishman", "en", "Two Irishmen sang.", "Irishmen"),
        ("good", "en", "The BEST of all.", "BEST"),
        ("new", "en", "Any news?", None),
        ("car", "en", "She cared for the scar.", None),
        ("bank", "en", "The bank’s door.", "bank"),
        ("give up", "en", "They have given it all up.", "given it all up"),
        ("give up", "en", "He gave. Up we went.", None),
        ("mother-in-law", "en", "Both mothers-in-law came.", "mothers-in-law"),
        ("C++", "en", "I write c++ daily.", "c++"),
        ("лев", "ru", "Он дрался со львом.", "львом"),
        ("ёлка", "ru", "Под елкой.", "елкой"),
        ("мед", "ru", "Чай с мёдом.", "мёдом"),
        ("за́мок", "ru", "У замка́.", "замка́"),
        (
            "чайка",
            "ru",
            unicodedata.normalize("NFD", "Чайки."),
            unicodedata.normalize("NFD", "Чайки"),
        ),
        ("Bank", "de", "Die Bänke sind nass.", "Bänke"),
        ("essen", "de", "Das Essen essen wir.", "essen"),
        ("Essen", "de", "Wir essen das Essen.", "Essen"),
        ("essen", "de", "Essen wir jetzt?", "Essen"),
        ("anfangen", "de", "Er fängt morgen an.", "fängt"),
        ("anfangen", "de", "Er fängt den Ball.", None),
        ("porte", "fr", "Les portes sont fermées.", "portes"),
        ("banco", "es", "Los bancos cierran.", "bancos"),
        ("银行", "zh", "我去银行取钱。", "银行"),
    ],
)
def test_finding_a_target(lemma, language, text, target):
    span = find_target(text, lemma, language)
    assert (span and text[slice(*span)]) == target


FOREIGN = {
    "de": ("Bank", "Die Bank ist heute geschlossen."),
    "fr": ("avocat", "Mon avocat est en retard."),
    "es": ("banco", "El banco está cerrado."),
    "it": ("piano", "Abito al primo piano."),
    "nl": ("bank", "Ik zit op de bank."),
    "pl": ("zamek", "Zamek jest stary."),
    "ru": ("ключ", "Где мой ключ?"),
    "zh": ("银行", "我去银行取钱。"),
}


@pytest.mark.parametrize("code", FOREIGN)
def test_one_foreign_sentence_is_not_taken_for_english(code):
    word, text = FOREIGN[code]
    assert load([text], words=[word]).language == code


def test_english_sentences_are_not_taken_for_foreign():
    texts = [use.text for use in uses(load("sample"))] + TEXTS + ["seal", "My nan baked bread."]
    assert {detect(text) for text in texts} == {"en"}


def test_each_word_has_its_own_language(read):
    rows = [("bank", text) for text in TEXTS] + [FOREIGN["fr"], FOREIGN["ru"]]
    dataset = read("a.csv", table(("word", "text"), *rows))
    assert [word.language for word in dataset] == ["en", "fr", "ru"]
    assert dataset.notes[1:] == ("Read as French: avocat.", "Read as Russian: ключ.")
    assert {
        w.language for w in read("a.csv", table(("word", "text"), *rows), language="Dutch")
    } == {"nl"}


def test_a_foreign_row_among_english_ones(read):
    rows = [("bank", text, "en") for text in TEXTS] + [(*FOREIGN["de"], "German")]
    mixed = read("a.csv", table(("word", "text", "note"), *rows))
    assert "look German" in mixed.notes[1] and "rows 14" in mixed.notes[1]
    named = read("a.csv", table(("word", "text", "language"), *rows))
    assert [(w.word, w.lemma, len(w)) for w in named] == [
        ("bank (en)", "bank", 12),
        ("Bank (de)", "Bank", 1),
    ]


def test_a_column_of_the_writers_languages_does_not_mislead(read):
    rows = [("bank", text, "German" if n % 2 else "Thai") for n, text in enumerate(TEXTS)]
    assert [
        (w.word, w.language) for w in read("a.csv", table(("word", "text", "language"), *rows))
    ] == [("bank", "en")]


def test_german_capitals(read):
    rows = [("Essen", "Das Essen war kalt."), ("essen", "Wir essen jetzt und er isst später.")]
    rows += [("Bank", "Die Bänke im Park sind nass."), ("bank", "Die Bank ist geschlossen.")]
    content = table(("word", "text"), *rows)
    assert {w.word: len(w) for w in read("a.csv", content)} == {"Essen": 1, "essen": 1, "Bank": 2}
    assert [w.word for w in read("a.csv", content, words=["essen"])] == ["essen"]


def test_languages_by_name():
    assert [language_code(name) for name in ("de", "GERMAN", "deu", "de_AT")] == ["de"] * 4
    with pytest.raises(WsiError, match="Unknown language"):
        load(TEXTS, words=["bank"], language="elvish")


def test_word_lists_follow_the_language():
    assert "und" in stop_words("de") and "и" in stop_words("ru") and "und" not in stop_words("en")
    assert commonest("en", 1) == ["the"] and zipf("the", "en") > zipf("heron", "en") > 0
    assert not stop_words("gd") and not commonest("gd", 5)
