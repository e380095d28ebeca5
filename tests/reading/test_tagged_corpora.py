"""Tagged corpora and TEI, documents' attributes, the commonest words, and writing senses back."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from twelve import INPUTS, cuts, uses

from wsi_lib import WsiError, load
from wsi_lib.experiments import results
from wsi_lib.experiments.collecting import against_lemmas
from wsi_lib.formats.corpora.stream import read_sentences
from wsi_lib.formats.writers.tagged import write_tagged
from wsi_lib.paths import ROOT
from wsi_lib.text.sentences import split_sentences

BANK = {"words": ["bank"]}
WORDS = [
    word.split("/")
    for word in [
        "We/we/PP",
        "banked/bank/VVD",
        "at/at/IN",
        "the/the/DT",
        "banks/bank/NNS",
        "././SENT",
        "Tom/Tom/NP",
        "saw/see/VVD",
        "two/two/CD",
        "mice/mouse/NNS",
        "././SENT",
    ]
]


def lines(template, between="\n"):
    return between.join(template.format(w=w, l=lemma, t=tag) for w, lemma, tag in WORDS) + "\n"


TAGGED = {
    "a.vrt": "<s>\n" + lines("{w}\t{l}\t{t}").replace("SENT\n", "SENT\n</s>\n<s>\n"),
    "treetagger.txt": lines("{w}\t{t}\t{l}"),
    "sketch.vert": '<?xml version="1.0"?>\n<doc>\n' + lines("{w}\t{t}\t{l}-x") + "</doc>",
    "cwb.xml": "<corpus>\n<text>\n" + lines("{w}\t{t}\t{l}") + "</text>\n</corpus>",
    "coca.txt": lines("17\t4000\t{w}\t{l}\t{t}"),
    "spaces.txt": lines("{w} {l} {t}"),
    "headed.tsv": "word\tlemma\tpos\n" + lines("{w}\t{l}\t{t}"),
    "tags-only.tsv": lines("{w}\t{t}"),
    "inline.txt": lines("{w}/{l}/{t}", " ") + "So/so/RB\n" * 2,
    "tei.xml": "<TEI><text><p>" + lines('<w lemma="{l}" pos="{t}">{w}</w>') + "</p></text></TEI>",
}


@pytest.mark.parametrize("name", TAGGED)
def test_lemmas_and_tags_are_the_files(read, name):
    dataset = read(name, TAGGED[name], words=["bank.n", "see"], language="en")
    assert cuts(dataset) == [("We banked at the", "banks", "."), ("Tom", "saw", "two mice.")]
    top = read(name, TAGGED[name], top=9, language="en")
    assert {word.word: word.frequency for word in top} == {"bank": 2, "mouse": 1}


@pytest.mark.parametrize("name", ["vertical.vrt", "coca-wlp.txt"])
def test_a_token_on_each_line(read, name):
    dataset = read("a.txt", (INPUTS / "misread" / name).read_bytes(), **BANK)
    assert len(uses(dataset)) == 9
    assert uses(dataset)[0].text == "She paid her wages into the bank before it closed for the day."


def test_a_separated_verb_in_a_vertical_file(read):
    content = "Sie\tPPER\tsie\nnimmt\tVVFIN\tnehmen\nes\tPPER\tes\nauf\tPTKVZ\tauf\n.\t$.\t.\n"
    assert uses(read("a.vrt", content, words=["aufnehmen.v"], language="de"))[0].target == "nimmt"


def test_a_documents_attributes(read):
    vertical = (
        '<doc id="d1" date="1999-03-01" genre="A &amp; B">\n<s>\nbank\n<g/>\n-\n</s>\n</doc>\n'
    )
    conllu = "# newdoc id = d1\n# date = 1999-03-01\n# meta::genre = A & B\n# sent_id = 1\n"
    conllu += "1\tbank\tbank\tNOUN\t_\t_\t_\t_\t_\tSpaceAfter=No\n2\t-\t-\tPUNCT\n"
    for name, content in [("a.vrt", vertical), ("a.conllu", conllu)]:
        dataset = read(name, content, language="en", **BANK)
        assert uses(dataset)[0].text == "bank-"
        assert dataset.extra.drop(columns="line").iloc[0].to_dict() == {
            "file": name, "year": "1999", "document": "d1", "date": "1999-03-01", "genre": "A & B",
        }  # fmt: skip


TEI = """<?xml version="1.0"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="T1"><teiHeader><fileDesc>
<titleStmt><title>The Bank</title><author>A. Writer</author></titleStmt>
<publicationStmt><date>2020</date></publicationStmt>
<sourceDesc><bibl><date when="1871-02"/></bibl></sourceDesc></fileDesc></teiHeader>
<text><body><head>Chapter one</head><p>We sat on the <hi>ba</hi>nk<note>A bank note.</note> of
<choice><sic>teh</sic><corr>the</corr></choice> river. Two ban<lb break="no"/>ks shut.</p>
</body></text></TEI>"""


def test_tei(read, tmp_path):
    dataset = read("a.xml", TEI, **BANK)
    assert [use.text for use in uses(dataset)] == [
        "We sat on the bank of the river.",
        "Two banks shut.",
    ]
    about = dataset.extra.iloc[0]
    assert list(about[["document", "author", "year"]]) == ["T1", "A. Writer", "1871"]
    (tmp_path / "b.xml").write_text(TEI)
    assert len(uses(load(tmp_path, **BANK))) == 4


def test_the_cap_is_for_each_group(tmp_path):
    for name, n in [("old/1801-a.txt", 2), ("old/1802-b.txt", 2), ("new/news_2001.txt", 300)]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("The bank shut. " * n)

    def drawn(column, **options):
        dataset = load(tmp_path, max_uses=3, by=column, **BANK | options)
        assert dataset["bank"].frequency == 304
        return Counter(dataset.extra["folder"])

    assert drawn("Year") == {"old": 4, "new": 3}
    assert drawn("folder") == drawn("year", breaks=[1900]) == {"old": 3, "new": 3}


PROSE = """Banks lend money, and Mr Harding banked 20 pounds in London. The good bank is better.
Harding saw the best bank in London. Good men left, in 1999, and Harding left the interest."""


def test_the_commonest_words(read):
    dataset = read("a.txt", PROSE, top=3, max_uses=3)
    assert [(w.word, w.frequency, len(w)) for w in dataset] == [
        ("bank", 4, 3), ("good", 4, 3), ("leave", 2, 2),
    ]  # fmt: skip
    everything = read("a.txt", PROSE, top=99)
    assert {w.word for w in everything} == {
        "bank", "good", "leave", "lend", "money", "pound", "man", "interest",
    }  # fmt: skip
    assert everything["bank"][0].text is everything["money"][0].text


def test_exact_forms(read):
    dataset = read("a.txt", PROSE, words=["good", "Banks"], exact=True)
    assert [use.target for use in uses(dataset)] == ["Banks", "good", "Good"]


def test_a_phrase_is_split_only_by_its_object(read):
    text = (
        "He gave money to prop up a firm. She gave a talk up the hill. I gave it up the next day."
    )
    assert cuts(read("a.txt", f"{text}\nSo.\nSo.", words=["give up"]))[0][:2] == ("I", "gave it up")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*'.!?"»« \n\t\r…。é😀\x85', "Go", "on", "Mr.", ". A", "\n\n"])))
def test_splitting_loses_nothing(pieces):
    assert "".join(split_sentences("".join(pieces), "en")) == "".join(pieces)


def banks(batch):
    assert all(it.text[slice(*it.span)].isalpha() for it in batch)
    return [f"{it.pos} 1|x" if it.lemma == "bank" else None for it in batch]


def test_conllu_comes_back_byte_for_byte(tmp_path):
    rows = ["# text = café", "1-2\tbanks" + "\t_" * 8, "1\tbank\tbank\tNOUN" + "\t_" * 6]
    rows += ["2\ts\ts\tPART" + "\t_" * 6, "", "1\tbanked\tbank\tVERB" + "\t_" * 5 + "\tA=b"]
    (source := tmp_path / "a.conllu").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    assert write_tagged([source], "en", banks, out := tmp_path / "b.conllu", batch=1) == 2
    rows[2], rows[5] = rows[2][:-1] + "Sense=n%201%7Cx", rows[5] + "|Sense=v%201%7Cx"
    assert out.read_bytes() == "\r\n".join(rows).encode("utf-8-sig")
    with pytest.raises(WsiError, match="part of the corpus"):
        write_tagged([source], "en", banks, source)


def test_a_vertical_file_gains_one_column(tmp_path):
    (source := tmp_path / "a.vrt").write_text(TAGGED["a.vrt"])
    write_tagged([source], "en", banks, out := tmp_path / "b.vrt")
    assert re.sub(r"\t[^\t\n]*\n", "\n", out.read_text()) == TAGGED["a.vrt"]
    assert "banks\tbank\tNNS\tn 1|x\n.\t.\tSENT\t_\n" in out.read_text()


@pytest.mark.parametrize("name", ["out.conllu", "out.vrt"])
def test_plain_text_is_tokenised_and_reads_back(tmp_path, name):
    (source := tmp_path / "1999.txt").write_text(f"{PROSE}\nA <bank> & its (well-known) “fee”.")
    assert write_tagged([source], "en", banks, tmp_path / name) == 5
    before, after = (list(read_sentences([path], "en")) for path in (source, tmp_path / name))
    assert [it.text for it in after] == [it.text for it in before]
    assert after[0].about["year"] == "1999"
    assert load(tmp_path, **BANK).sources == (source,)


@pytest.mark.parametrize("language", ["en", "de", "ru"])
def test_collecting_is_as_good_as_recorded(benchmarks, language):
    name = f"ud-pud-{language}"
    (_, live), _ = against_lemmas(load(name))
    recorded = next(iter(results.read("collecting", data=name))).scores
    for measure in ("precision", "recall"):
        assert 0.95 <= live[measure] == pytest.approx(recorded[measure], abs=0.002)


def test_the_manual_gives_the_recorded_figures():
    page = (ROOT / "book/manual/inputs.md").read_text(encoding="utf-8")
    for run in results.read("collecting"):
        total = {name: column.sum() for name, column in run.scores.columns.items()}
        figures = [run.scores["precision"], run.scores["recall"]]
        figures += [total["right"] / total["hits"], total["right"] / total["uses"]]
        assert min(figures) >= 0.95
        assert run.tags["part"] != "whole" or " | ".join(f"{x:.3f}" for x in figures) in page
