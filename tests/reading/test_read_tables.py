"""Tables as people, spreadsheets and programs save them."""

import gzip
import json
import lzma
import unicodedata
import zipfile
from compression import zstd

import openpyxl
import pandas as pd
import pytest
from twelve import CUTS, INPUTS, SENSES, STRIPPED, TEXTS, assert_twelve, cuts, each, table, uses

from wsi_lib import WsiError, load
from wsi_lib.formats import assemble, files
from wsi_lib.formats.readers import delimited

ROWS = [("bank", text) for text in TEXTS]
CLEAN = table(("word", "text"), *ROWS)
FRAME = pd.DataFrame(ROWS, columns=["word", "text"])
BANK = {"words": ["bank"]}


@pytest.mark.parametrize("path", sorted((INPUTS / "same").iterdir()), ids=lambda path: path.name)
def test_every_layout_reads_as_the_twelve_uses(path):
    assert_twelve(dataset := load(path, **BANK))
    assert [use.text for use in uses(dataset)] == TEXTS
    assert dataset.sources == (path.resolve(),)
    if path.name != "one-per-line.txt":
        assert_twelve(load(path))


def test_awkward_files():
    def awkward(name, **options):
        return load(INPUTS / "awkward" / name, **options)

    targets = ["readied", "gutted", "mice", "went", "art", "gave up", "ключом"]
    assert [use.target for use in uses(awkward("inflected.csv"))] == targets
    assert uses(awkward("inflected.csv"))[4].right == " school."
    strings = awkward("strings.csv")
    assert {w.word: w.ids for w in strings} == {"nan": ("007", "1.1"), "null": ("1.10", "NA")}
    assert [len(word) for word in awkward("tiny.csv")] == [1, 2, 5]
    typed = list(pd.read_csv(INPUTS / "awkward" / "markup.csv")["text"])
    assert [use.text for use in uses(awkward("markup.csv"))] == typed
    absent = awkward("absent-target.csv")
    assert [(row.number, row.reason) for row in absent.skipped] == [
        (6, "no form of 'bank' is in the text"),
        (7, "the text is empty"),
    ]
    with pytest.raises(WsiError, match=r"^No use of 'bank' is in vectors.txt.$"):
        awkward("vectors.txt", **BANK)


DELIMITED = {
    "windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": table(("word", "text"), *ROWS, delimiter="\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "sep line": "sep=;\n" + table(("WORD", "TEXT"), *ROWS, delimiter=";"),
    "pipes": table(("Head word", "Example sentences"), *ROWS, delimiter="|"),
    "all quoted": table(("word", "text"), *ROWS, quoting=1),
    "padded title": table(("Uses, 2024", "", ""), ("", "", ""), ("", "Word:", "Context (full)"))
    + table(*(("", *row) for row in ROWS), ("", "", "")),
    "typed by hand": each("bank,{text}", "word,text\n"),
    "typed with spaces": each("bank, {text}", "word, text\n"),
    "typed, text in the middle": each("bank,{text},news", "word,text,genre\n"),
    "typed, text first": each("{text},bank", "text,word\n"),
    "typed, empty last cell": each("bank,{text},", "word,text,note\n"),
    "quoted after spaces": '"word", "text"\n'
    + "".join('"bank", "{}"\n'.format(text.replace('"', '""')) for text in TEXTS),
    "R": '"word"\t"text"\n'
    + "".join(f'"{n}"\t"bank"\t{json.dumps(t, ensure_ascii=False)}\n' for n, t in enumerate(TEXTS)),
    "pandas index": FRAME.to_csv(),
    "two files joined": CLEAN.replace("bank,Otters", "word,text\nbank,Otters"),
    "word named once": table(("word", "text"), ROWS[0], *(("", text) for text in TEXTS[1:])),
    "stray spelling": CLEAN.replace("\nbank,We", "\n BANK\xa0,We").replace("k,Two", "k.,Two"),
    "header sorted into the rows": table(*ROWS[:3], ("word", "text"), *ROWS[3:]),
    "no header": table(*ROWS),
    "no header, ids": each("{n}\tbank\t{text}"),
    "forms as the target": table(("target", "sentence"), *((c[1], "".join(c)) for c in CUTS)),
    "context of another kind": table(
        ("word", "context", "sentence"), *(("bank", "heard on the radio", text) for text in TEXTS)
    ),
    "end-of-file mark": CLEAN + "\x1a",
    "Markdown": each("| bank | {text} |", "| word | text |\n|---|---|\n"),
    "lemma as the target": table(("target", "sentence"), *ROWS),
    "numbers as the target": table(("word", "text", "target"), *((*row, 1) for row in ROWS)),
    "text names the source": table(("text", "lemma", "sentence"), *(("A1", *r) for r in ROWS)),
    "other befores": table(("word", "text", "before", "after"), *((*r, 1, 2) for r in ROWS)),
    "start and end": each("{text}\t{a}\t{b}", "sentence\tstart\tend\n"),
    "marked": each("{left}<head>{t}</head>{right}", "text\n"),
}


@pytest.mark.parametrize("name", DELIMITED)
def test_ways_to_save_a_delimited_table(read, name):
    assert_twelve(read("uses.csv", DELIMITED[name]))
    assert_twelve(read("USES.TSV", DELIMITED[name], **BANK))


def test_one_column(read):
    for content in (table(*zip(TEXTS)), each("{text}"), each("{text}", "Sentence\n")):
        assert_twelve(read("uses.csv", content, **BANK))


def test_compressed(read):
    assert_twelve(read("uses.csv.gz", gzip.compress(CLEAN.encode())))
    assert_twelve(read("uses.csv.xz", lzma.compress(CLEAN.encode())))
    assert_twelve(read("uses.csv.zst", zstd.compress(CLEAN.encode())))
    with pytest.raises(WsiError, match="Cannot read"):
        read("cut.csv.gz", gzip.compress(CLEAN.encode())[:-20])
    with pytest.raises(WsiError, match="Cannot read"):
        read("plain.csv.zst", CLEAN.encode())


@pytest.mark.parametrize(
    ("word", "text", "encoding"),
    [
        ("ключ", "Он открыл дверь своим ключом и вошёл в дом.", "cp1251"),
        ("ключ", "Он открыл дверь своим ключом и вошёл в дом.", "koi8-r"),
        ("avocat", "Le garçon a mangé un avocat près de la forêt.", "cp1252"),
        ("zamek", "Zepsuł się zamek w mojej kurtce, którą kupiłem wczoraj.", "cp1250"),
        ("银行", "他们在河边的银行工作了很多年，这家的利率很高。", "gb18030"),
        ("bank", "The bank by the café 叉荷出秤 👩‍🔧", "utf-8"),
    ],
)
def test_encodings(read, word, text, encoding):
    dataset = read("uses.csv", table(("word", "text"), (word, text)).encode(encoding))
    assert uses(dataset)[0].text == text
    assert any("save as UTF-8" in note for note in dataset.notes) == (encoding != "utf-8")


def test_a_damaged_byte_spoils_one_character(read):
    text = "Он открыл дверь своим ключом."
    dataset = read("uses.csv", b"word,text\n" + f"ключ,{text}\n".encode() * 20 + b"\xff")
    assert {use.text for use in uses(dataset)} == {text}


def test_quotes(read):
    lines = 'word,text\nbank,"The bank shut\nbank,A bank fell\nbank,and so did my bank."\n'
    assert len(uses(read("unmatched.csv", lines))) == 3
    poem = "A bank, a reed,\nand then, a heron"
    assert uses(read("poem.csv", table(("word", "text"), ("bank", poem))))[0].text == poem


def test_ambiguous_tables_are_refused_by_cause(read):
    odd = table(("Vocable", "Fundstelle"), *ROWS)
    with pytest.raises(WsiError, match="no header.*Fundstelle.*\n.*--column text="):
        read("a.csv", odd)
    assert_twelve(read("a.csv", odd, columns={"word": "vocable", "text": "Fundstelle"}))
    with pytest.raises(WsiError, match="named 'Satz'"):
        read("a.csv", odd, columns={"text": "Satz"})
    with pytest.raises(WsiError, match="cannot be 'txt'"):
        read("a.csv", odd, columns={"txt": "Satz"})
    with pytest.raises(WsiError, match="--word"):
        read("a.csv", table(["text"], *zip(TEXTS)))
    for name, content, cause in [
        ("a.csv", "", "empty"),
        ("a.csv", "word,text\n", "no uses"),
        ("a.csv", bytes(range(256)), "not text"),
        ("a.xls", "x", "Save it as .xlsx"),
        ("a.xlsx", CLEAN, "not a readable Excel"),
        ("a.jsonl", '{"text": "a"}\n{"text"\n', "line [23] is not JSON"),
    ]:
        with pytest.raises(WsiError, match=cause):
            read(name, content)


def test_users_columns_and_duplicates_are_kept(read):
    dataset = read(
        "a.csv", "ID,word,text,Year,Year,confidence\n" + "7,bank,A bank.,007,1,high\n" * 2
    )
    assert dataset["bank"].ids == ("7", "7#2")
    assert dataset.extra.iloc[1].to_dict() == {
        "id": "7", "word": "bank", "Year": "007", "Year (5)": "1", "input_confidence": "high",
    }  # fmt: skip


def test_row_numbers_are_the_spreadsheets(read):
    dataset = read("a.csv", 'Title\n\nword,text\nbank,"A\nbank."\n,\nbank,None here.\n')
    assert [row.number for row in dataset.skipped] == [6]


def test_a_table_of_search_results_needs_no_targets(read):
    (word,) = read("a.csv", "query,title,snippet\njaguar,Big <b>cats</b>,They hunt at night.\n")
    assert word.headless and word[0].text == "Big cats\nThey hunt at night."


def test_gold(read):
    cells = ["money", " Money", "", "NA", "river", "money/2 river/1", "money; river", "edge, rim"]
    cells += ["money:0.7, river:0.3", "bank%1:17:01::"]
    dataset = read("a.csv", table(("word", "text", "Sense"), *(("bank", "bank", c) for c in cells)))
    assert [use.gold for use in uses(dataset)] == [
        {"money": 1}, {"money": 1}, {}, {}, {"river": 1}, {"money": 2, "river": 1},
        {"money": 1, "river": 1}, {"edge, rim": 1}, {"money": 0.7, "river": 0.3},
        {"bank%1:17:01::": 1},
    ]  # fmt: skip


@pytest.mark.parametrize("dropped", [[], ["id"], ["confidence"], ["id", "confidence"], ["label"]])
def test_our_own_senses_are_not_gold(read, dropped):
    ours = {"id": 1, "word": "bank", "target": "bank", "sense": 1, "confidence": 0.9}
    ours |= {"text": "'=A bank by a bank.", "label": "shore", "occurrence": 2}
    dataset = read("out.csv", pd.DataFrame([ours]).drop(columns=dropped).to_csv(index=False))
    assert not dataset.has_gold
    assert cuts(dataset) == [("=A bank by a", "bank", ".")]
    assert list(dataset.extra["sense"]) == ["1"]


def test_parts_of_speech_divide_a_word(read):
    content = "word,pos,text\nbook,NN,A book.\nbook,VBD,She booked it.\nbook,noun,Books.\n"
    assert {w.word: len(w) for w in read("a.csv", content)} == {"book.n": 2, "book.v": 1}
    assert [w.word for w in read("a.csv", content, words=["book.v"])] == ["book.v"]
    with pytest.raises(WsiError, match="No use of 'bank' is in a.csv. It has, e.g.: book"):
        read("a.csv", content, **BANK)


TWICE = ["Ça: the bank by the river bank.", "A bank lends to a bank, naïvely.", "é bank and bank"]


@pytest.mark.parametrize(
    "written",
    [
        lambda left: f"{len(left)}-{len(left) + 4}",
        lambda left: f"{len(left)}-{len(left) + 3}",
        lambda left: f"{len(left)}-{len(left) + 5}",
        lambda left: f"({len(left) + 1}, {len(left) + 4})",
        lambda left: f"{len(left.encode())},{len(left.encode()) + 4}",
        lambda left: f"{len(left)}.0",
        lambda left: len(left.split()),
        lambda left: len(left.split()) + 1,
    ],
)
@pytest.mark.parametrize("header", ["word", "note"])
def test_offsets_in_any_convention_choose_the_occurrence(read, written, header):
    lefts = [text[: text.rindex("bank")] for text in TWICE]
    rows = [("bank", text, written(left)) for text, left in zip(TWICE, lefts, strict=True)]
    dataset = read("a.csv", table((header, "text", "position"), *rows))
    assert [(use.left, use.target) for use in uses(dataset)] == [(left, "bank") for left in lefts]


def test_offsets_that_miss(read):
    content = each("bank\t{a}:{b}\t{text}", "word\tpositions\ttext\n")
    dataset = read("a.csv", content + "bank\t18:22\tA bank and another bank.\nbank\t\tMy bank.\n")
    assert cuts(dataset)[12:] == [("A bank and another", "bank", "."), ("My", "bank", ".")]
    assert "first is row 14" in dataset.notes[2]
    assert_twelve(read("a.csv", each("bank\t9{n}000\t{text}", "word\tposition\ttext\n")))


def test_dwug_folder_with_its_clusters(tmp_path):
    (tmp_path / "data/bank").mkdir(parents=True)
    (tmp_path / "clusters/opt").mkdir(parents=True)
    (tmp_path / "data/bank/uses.csv").write_bytes((INPUTS / "same/dwug-uses.csv").read_bytes())
    (tmp_path / "data/bank/judgments.csv").write_text("identifier1\tidentifier2\n")
    (tmp_path / "clusters/opt/bank.csv").write_text("identifier\tcluster\ndoc-1\t0\ndoc-2\t-1\n")
    assert_twelve(dataset := load(tmp_path))
    assert [use.gold for use in uses(dataset)[:3]] == [{"0": 1}, {}, {}]


@pytest.mark.parametrize(
    "content",
    [
        FRAME.to_json(orient="records", lines=True),
        FRAME.to_json(orient="records", indent=2),
        FRAME.to_json(),
        FRAME.to_json(orient="index"),
        json.dumps(FRAME.to_dict("list")),
        json.dumps({"version": 1, "uses": FRAME.to_dict("records")}),
        json.dumps(TEXTS),
        "\n\n".join(map(json.dumps, TEXTS)),
    ],
    ids=range(8),
)
def test_json(read, content):
    assert_twelve(read("uses.json", content, **BANK))


def test_json_values(read):
    line = '{"id": 1.10, "word": "bank", "tokens": ["A", "bank"], "gold": %s, "span": [2, 6]}\n'
    dataset = read("a.jsonl", line % '["a b", "c"]' + line % '{"c": 0.5}' + line % "null")
    assert [use.gold for use in uses(dataset)] == [{"a b": 1, "c": 1}, {"c": 0.5}, {}]
    assert (uses(dataset)[0].id, uses(dataset)[0].text) == ("1.10", "A bank")


def test_inner_objects_become_columns(read):
    row = {"text": "A bank by a bank.", "target": {"lemma": "bank", "start": 12}, "meta": {"y": 1}}
    dataset = read("a.jsonl", json.dumps(row))
    assert (uses(dataset)[0].span, list(dataset.extra["meta.y"])) == ((12, 16), ["1"])


def test_words_that_only_look_like_forms_stay_apart(read):
    rows = [("glass", "Two glasses of it."), ("glasses", "My glasses broke.")]
    assert len(read("a.csv", table(("word", "text"), *rows))) == 2
    rows = [("see", "I see it."), ("saw", "A blunt saw.")]
    assert len(read("a.csv", table(("word", "text"), *rows))) == 2


def test_python_objects():
    assert_twelve(load(FRAME.iloc[::-1].iloc[::-1].set_index("word")))
    assert_twelve(load(FRAME.to_dict("records")))
    assert_twelve(load(pd.DataFrame(ROWS)))
    assert_twelve(load(FRAME["text"], words="bank"))
    assert_twelve(load([f"{left}[{target}]{right}" for left, target, right in CUTS]))
    graded = load(FRAME.assign(gold=[1, None] * 6))
    assert [use.gold for use in uses(graded)[:2]] == [{"1": 1}, {}]
    assert [row.number for row in load(["A bank.", None, float("nan")], **BANK).skipped] == [2, 3]
    for data, cause in [(3, "must be"), ([], "no uses"), ("no such.csv", "no file")]:
        with pytest.raises(WsiError, match=cause):
            load(data, **BANK)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbooks(tmp_path):
    path, head = tmp_path / "uses.xlsx", ("word", "text")
    notes = [["These uses were collected in the spring."]]
    split = load(
        workbook(path, notes=notes, old=[head, *ROWS], a=[head, *ROWS[:5]], b=[head, *ROWS[5:]])
    )
    assert_twelve(split)
    assert list(split.extra["sheet"]) == ["a"] * 5 + ["b"] * 7
    assert split.notes[1:] == ("The sheet 'notes' was not read.",)
    assert_twelve(load(workbook(path, uses=zip(TEXTS)), **BANK))
    assert_twelve(load(workbook(path, uses=STRIPPED)))
    rows = [(7, "cell", "=SUM(A1) fills the cell.", 1.0), (8.5, "cell", "A_x000D_cell", 1)]
    typed = uses(load(workbook(path, uses=[("id", *head, "gold"), *rows])))
    assert [(use.id, use.text, use.gold) for use in typed] == [
        ("7", "=SUM(A1) fills the cell.", {"1": 1}),
        ("8.5", "A\rcell", {"1": 1}),
    ]


def test_a_formula_gives_its_result(tmp_path):
    plain = workbook(tmp_path / "a.xlsx", uses=[("word", "text"), ("bank", "=1")])
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as out:
        for name in source.namelist():
            xml = source.read(name).replace(b'<c r="B2"><f>1</f>', b'<c r="B2" t="str"><f>1</f>')
            out.writestr(name, xml.replace(b"<v />", b"<v/>").replace(b"<v/>", b"<v>A bank</v>"))
    assert uses(load(tmp_path / "b.xlsx"))[0].text == "A bank"


def test_several_files(tmp_path):
    (tmp_path / "1.csv").write_text(table(("word", "text"), *ROWS[:5]), encoding="utf-8")
    (tmp_path / "2.csv").write_text(table(("text", "word"), *(r[::-1] for r in ROWS[5:])))
    (tmp_path / "README.txt").write_text("About the bank.")
    (tmp_path / "~$1.xlsx").write_text("Excel's lock")
    assert_twelve(load(tmp_path))
    assert_twelve(load(sorted(tmp_path.glob("*.csv"))))
    (tmp_path / "3.csv").write_text("word,text\nbank,None.\n")
    assert load(tmp_path).skipped[0].reason.endswith("in 3.csv")


def test_limits(read, tmp_path, monkeypatch):
    assert len(uses(read("a.csv", "word,text\nbank," + "a bank " * 14_000))[0].text) > 90_000
    with pytest.raises(WsiError, match="Row 2.*limit of 100,000"):
        read("a.csv", "word,text\nbank," + "a bank " * 15_000)
    with (tmp_path / "huge.csv").open("w") as file:
        file.write("word,text\n" + "bank,A bank.\n" * 100_000)
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(WsiError, match="limit of 500 MB"):
        load(tmp_path / "huge.csv")
    for module, name in [(assemble, "a.jsonl"), (delimited, "a.csv")]:
        monkeypatch.setattr(module, "MAX_USES", 11)
        with pytest.raises(WsiError, match="beyond the limit of .* uses of one word"):
            read(name, CLEAN if name == "a.csv" else FRAME.to_json(orient="records", lines=True))
        monkeypatch.undo()
    monkeypatch.setattr(files, "MAX_BYTES", 500)
    with pytest.raises(WsiError, match="limit"):
        read("a.csv.gz", gzip.compress(b"word,text\n" * 99))


def test_xml_saved_again_in_another_encoding(read):
    xml = (INPUTS / "same/senseval2.xml").read_text("latin-1")
    assert_twelve(read("a.xml", "\n" + xml))
    assert_twelve(read("a.xml", xml.encode("utf-16")))


def test_gold_of_the_xml_file():
    assert [use.gold for use in uses(load(INPUTS / "same/senseval2.xml"))] == [
        {s: 1} for s in SENSES
    ]
