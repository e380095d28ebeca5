"""Seeded fuzzing: damaged files give uses or a short message, and sound ones read back exactly."""

import random
from contextlib import suppress

import pytest
from test_read_concordances import CONCORDANCES
from test_read_tables import DELIMITED
from twelve import INPUTS, TEXTS, table, uses

from wsi_lib import WsiError, load
from wsi_lib.formats.writers.keys import read_key, write_key

SEEDS = {path.name: path.read_bytes() for path in sorted(INPUTS.glob("*/*.*"))}
SEEDS |= {name: text.encode() for name, text in CONCORDANCES.items()}
SEEDS |= {f"{name}.csv": text.encode() for name, text in DELIMITED.items() if isinstance(text, str)}
SEEDS["corpus.txt"] = " ".join(TEXTS).encode()
SEEDS["a.conllu"] = b"1-2\tbanks\t_\t_\n1\tbank\tbank\tNOUN\n2\ts\ts\tX\n\n1\tbank\t_\t_\n" * 3
PIECES = [*"\"',;\t|\n\r\\/_<>[]{}&*:-. 0é́\xa0\u2028²ßİ", '""', "\n\n", "<head>", "</head>", "<s>"]
PIECES += ["bank", "text", "sense", "null", "99999999999", "&#0;", "\\ud800", "[[", "1e999"]


def damaged(data, chance):
    for _ in range(chance.choice([1, 1, 2, 5, 20])):
        at, length = chance.randrange(len(data) + 1), chance.choice([0, 1, 1, 5, 200])
        copied = data[chance.randrange(len(data) + 1) :][:40]
        patch = chance.choice(
            [b"", copied, chance.randbytes(1), *[chance.choice(PIECES).encode()] * 4]
        )
        data = data[:at] + patch + data[at + length :]
    return data


def check(path, **options):
    try:
        dataset = load(path, **options)
    except WsiError as error:
        assert len(str(error).split("\n")) <= 2 and len(str(error)) < 600
        return
    for word in dataset:
        assert word.word and len(set(word.ids)) == len(word) > 0
        for use in word:
            assert use.span is None or 0 <= use.span[0] < use.span[1] <= len(use.text)
    rows = sorted([use.row for use in uses(dataset)] + [row.row for row in dataset.skipped])
    assert len(set(rows)) == len(rows)
    if not options.get("words"):
        assert rows == list(range(len(rows) if dataset.extra is None else len(dataset.extra)))


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(tmp_path, name, rounds=12):
    chance, path = random.Random(name), tmp_path / name
    for _ in range(rounds):
        path.write_bytes(damaged(SEEDS[name], chance))
        check(path, words=chance.choice([[], ["bank"], ["bank", "give up"]]), language="en")
        if path.suffix == ".key":
            with suppress(WsiError):
                assert read_key(path)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_what_a_csv_writer_wrote_reads_back(read, delimiter, rounds=60):
    chance = random.Random(delimiter)
    # With tabs inside their cells, quoted and unquoted tab-separated files can be the same bytes.
    pieces = [*'""\',;|\n\\  ', "ab", "é", "1", " " if delimiter == "\t" else "\t"]

    def noise():
        return "".join(chance.choices(pieces, k=chance.randrange(6)))

    for _ in range(rounds):
        rows = [(noise(), "bank", f"{noise()} bank {noise()}", noise()) for _ in range(3)]
        content = table(("a", "word", "text", "b"), *rows, delimiter=delimiter)
        dataset = read("a.csv", content, language="en")
        assert [use.text for use in uses(dataset)] == [row[2].strip() for row in rows], content
        assert list(dataset.extra["b"]) == [row[3] for row in rows], content


def test_keys_read_back(tmp_path):
    chance = random.Random(0)

    def name():
        return "".join(chance.choices([*" \t\n/%!2a0é\xa0", "%2:32"], k=chance.randint(1, 5)))

    for _ in range(200):
        key = {name(): {name(): {name(): chance.random(), name(): 1.0}} for _ in range(3)}
        write_key(key, tmp_path / "a.key")
        assert read_key(tmp_path / "a.key") == key
