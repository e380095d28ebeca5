"""Concordances, lists of uses, marks and XML."""

import random
from xml.sax.saxutils import escape

import pytest
from twelve import CUTS, STRIPPED, TEXTS, assert_twelve, cuts, each, table, uses

from wsi_lib import WsiError, load

BANK = {"words": ["bank"]}
CQP = 'Your query "bank" returned 12 matches.\n\nOrder of tab-delimited text:\n1. Number of hit\n\n'
SKETCH = 'corpus: notes\nsubcorpus: -\nconcordance size: 12\nquery: [lemma="bank"]\n\n'

CONCORDANCES = {
    "antconc4.txt": each("a.txt\t{l}\t{t}\t{r}", "File\tLeft Context\tHit\tRight Context\n"),
    "antconc3.txt": each("{n}\t{l}\t{t}\t{r}\tmy notes.txt"),
    "antconc3-joined.txt": each("{n}\t{left}\t{t}{right}\tnotes.txt\t0\t{n}"),
    "cqpweb-printer.txt": each("{n}\tA01\t{l}\t<<< {t} >>>\t{r}", CQP),
    "cqpweb-tagged.txt": each("{n}\tA01\t{l}\t{t}\t{r}\t{l}_X\t{t}_NN1\t{r}_X"),
    "cqpweb-line.txt": each("{n}\tA\t{left}<<< {t} >>>{right}", "Hit\tText ID\tConcordance line\n"),
    "sketch.txt": each("doc#{n} | <s> {left}<coll>{t}</coll>{right} </s>", SKETCH),
    "sketch-cut.txt": each("doc#{n} | <s> {l} | {t} | {r} </s>", SKETCH),
    "sketch-sentences.csv": table(
        ("Reference", "Sentence"), *(("d", "<s>{}<coll>{}</coll>{}</s>".format(*c)) for c in CUTS)
    ),
    "sketch-no-header.csv": table(("corpus", "notes"), *(("doc#1", *cut) for cut in STRIPPED)),
    "sketch-tagged-hit.tsv": each("{l}\t{t} /NN/bank-n\t{r}", "Left\tKWIC\tRight\n"),
    "nosketch.txt": each("#{n}0 {l} < {t} > {r}", '# Hits: 12\n# Query [word="bank"]\n\n'),
    "cqp.txt": each("   {n}45: {l} <{t}> {r}"),
    "sketch.xml": "<export><concordance>{}</concordance></export>".format(
        "".join(
            "<line><left>{}</left><kwic>{}</kwic><right>{}</right></line>".format(*map(escape, cut))
            for cut in STRIPPED
        )
    ),
    "bncweb.txt": each("{l}\t{t}\t{r}", "Left context\tQuery item\tRight context\n")
    .replace("&", "&amp;")
    .replace('"', "&quot;"),
}


@pytest.mark.parametrize("name", CONCORDANCES)
def test_concordances_name_their_own_word(read, name):
    assert_twelve(read(name, CONCORDANCES[name]))
    assert_twelve(read(name, CONCORDANCES[name], **BANK))


@pytest.mark.parametrize("head", ["", "Hit\tKWIC\tFile\n"])
def test_the_hit_of_a_fixed_width_line_is_the_aligned_one(read, head):
    lines = [*CUTS, ("One bank sued another ", "bank", " over a loan to a third bank.")]
    content = "".join(f"1\t{a[-40:]:>40}{b}{c[:40]:40}\ta.txt\n" for a, b, c in lines)
    dataset = read("antconc.txt", head + content, **BANK)
    assert cuts(dataset)[-1] == tuple(map(str.strip, lines[-1]))
    assert len(uses(dataset)) == 13 and "more than once" not in "".join(dataset.notes)


def test_a_hit_of_several_words_is_narrowed_and_other_hits_come_back(read):
    content = "Left\tKWIC\tRight\non the\triver bank,\tnear a bank\nthe\tbanker\tof the bank\n"
    dataset = read("a.tsv", content, **BANK)
    assert cuts(dataset) == [("on the river", "bank", ", near a bank")]
    assert dataset.skipped[0].reason == "its target 'banker' is another word"


@pytest.mark.parametrize("tag", ["/NN", "_NN1", "_nn", "/NN/lemma-n", " /NN"])
@pytest.mark.parametrize("name", ["cut.tsv", "lines.txt", "table.csv"])
def test_tagged_lines(read, tag, name):
    lines = random.Random(0).choices(STRIPPED, k=400)
    tagged = [[" ".join(word + tag for word in part.split()) for part in line] for line in lines]
    joined = [" ".join(line) for line in tagged]
    content = {
        "cut.tsv": table(("Left", "KWIC", "Right"), *tagged, delimiter="\t"),
        "lines.txt": "\n".join(joined),
        "table.csv": table(["text"], *zip(joined)),
    }
    dataset = read(name, content[name], **({} if name == "cut.tsv" else BANK))
    assert cuts(dataset) == lines
    assert "tags were removed" in "".join(dataset.notes)


def test_slashes_in_ordinary_text_are_not_tags():
    texts = ["The bank and/or its agent, 24/7.", "See http://a.example/bank_rates for the bank."]
    assert [use.text for use in uses(load(texts, **BANK))] == texts


@pytest.mark.parametrize(
    "mark", ["[{}]", "[[{}]]", "<b>{}</b>", "<tgt> {} </tgt>", "[TGT] {} [/TGT]", "< {} >",
             "**{}**", "*{}*", "_{}_", "{{{}}}", '<span class="hit">{}</span>'],
)  # fmt: skip
def test_a_mark_chooses_the_occurrence(mark):
    texts = [f"A bank [sic] by the {mark.format('banks')}.", f"My {mark.format('bank')} [1]."]
    expected = [("A bank [sic] by the", "banks", "."), ("My", "bank", "[1].")]
    assert cuts(load(texts)) == cuts(load(texts, **BANK)) == expected


def test_marks_around_more_or_less_than_the_word():
    texts = ["Two [bank]s.", "It fell [see the bank report].", "A <head>bnak</head>."]
    assert [use.target for use in uses(load(texts, **BANK))] == ["banks", "bank", "bnak"]
    assert cuts(load(["A [colour] chart."], words=["color"])) == [("A", "colour", "chart.")]


def test_the_first_of_several_occurrences_counts_and_we_say_so():
    dataset = load(["My bank.", "One bank sued another bank."], **BANK)
    assert cuts(dataset)[1][0] == "One"
    assert "first is row 2" in dataset.notes[0]


def test_a_list_gives_back_its_lines_without_the_word(read):
    dataset = read("uses.txt", each("{text}", "Example\n\n", "A river.\n"), **BANK)
    assert cuts(dataset) == STRIPPED
    assert [row.number for row in dataset.skipped] == [1, 15]


def test_a_list_of_several_words():
    dataset = load([*TEXTS[:2], "A bat on the [bank].", "Bats fly.", "No."], words=["bank", "bat"])
    assert {word.word: len(word) for word in dataset} == {"bank": 3, "bat": 1}
    assert [row.number for row in dataset.skipped] == [5]


def senseval(context, head=""):
    instance = f'<instance id="1"><context>{context}</context></instance>'
    return f'{head}<corpus><lexelt item="bank.n">{instance}</lexelt></corpus>'


def test_senseval_text_as_it_was_released(read):
    text = "AT&T &amp; the caf&eacute; &bquo;by <![CDATA[a & b]]> the\n<head> bank </head>."
    assert cuts(read("a.xml", senseval(text))) == [
        ("AT&T & the café &bquo;by a & b the", "bank", ".")
    ]


def test_declared_entities_are_neither_expanded_nor_fetched(read, tmp_path):
    (tmp_path / "secret.txt").write_text("SECRET")
    (tmp_path / "my.dtd").write_text('<!ENTITY x "SECRET">')
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(3))
    for subset in (
        f'<!ENTITY e0 "ha">{laughs}<!ENTITY x "&e3;">',
        f'<!ENTITY x SYSTEM "{(tmp_path / "secret.txt").as_uri()}">',
        f'<!ENTITY % p SYSTEM "{(tmp_path / "my.dtd").as_uri()}"> %p;',
    ):
        with pytest.raises(WsiError, match="declares entities"):
            read("a.xml", senseval("&x; <head>bank</head>", f"<!DOCTYPE corpus [{subset}]>"))
    outside = f'<!DOCTYPE corpus SYSTEM "{(tmp_path / "my.dtd").as_uri()}">'
    assert uses(read("a.xml", senseval("&x; <head>bank</head>", outside)))[0].text == "&x; bank"


@pytest.mark.parametrize(
    "xml",
    [
        '<instances lemma="bank" partOfSpeech="n"><instance id="bank.n.1" token="banks"'
        ' tokenStart="9" tokenEnd="14">A bank &amp; banks .</instance></instances>',
        "<bank.n.test><bank.n.1>A bank &amp;<TargetSentence>banks .</TargetSentence></bank.n.1>"
        "</bank.n.test>",
        '<corpus><sentence><wf>A</wf><wf>bank</wf><wf>&amp;</wf><instance id="bank.n.1"'
        ' lemma="bank" pos="NOUN">banks</instance><wf>.</wf></sentence></corpus>',
    ],
    ids=["2013", "2010", "all words"],
)
def test_semeval_xml(read, xml):
    dataset = read("a.xml", xml)
    assert cuts(dataset) == [("A bank &", "banks", ".")]
    assert (dataset["bank"].ids, dataset["bank"].pos) == (("bank.n.1",), "n")


def test_other_xml_is_refused(read):
    with pytest.raises(WsiError, match="not Senseval-2"):
        read("a.xml", "<p>A bank.</p>", **BANK)
    with pytest.raises(WsiError, match="not well-formed.*line 1"):
        read("a.xml", senseval("<head>bank"))
