import gzip
from collections import Counter

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency

from wsi_lib import WsiError
from wsi_lib.cooccurrence import bigrams
from wsi_lib.cooccurrence.bigrams import count_bigrams, log_likelihood
from wsi_lib.cooccurrence.contexts import second_order
from wsi_lib.cooccurrence.words import reduce_rank, svd_rank, word_matrix
from wsi_lib.formats.readers import paragraphs as reader


def cells(matrix, rows, columns):
    entries = matrix.tocoo()
    return {
        (rows[i], columns[j]): value
        for i, j, value in zip(entries.row, entries.col, entries.data, strict=True)
    }


def random_lines(seed):
    rng = np.random.default_rng(seed)
    return [[f"w{n % 12}" for n in rng.zipf(1.5, rng.integers(12))] for _ in range(80)]


def plain_counts(lines, window, stop):
    return Counter(
        (first, second)
        for line in lines
        for i, first in enumerate(line)
        for second in line[i + 1 : i + window]
        if first not in stop and second not in stop
    )


def scipy_g2(pair, counts):
    table = np.zeros((2, 2))
    for (first, second), n in counts.items():
        table[int(first != pair[0]), int(second != pair[1])] += n
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


def test_a_stop_word_takes_a_place_in_the_window_and_pairs_stay_in_their_line():
    counts, words = count_bigrams([["cup", "of", "hot", "tea"], ["tea", "tea"]], 3, {"of"})
    assert cells(counts, words, words) == {("cup", "hot"): 1, ("hot", "tea"): 1, ("tea", "tea"): 1}


@pytest.mark.parametrize("window", [2, 3, 5, 20])
@pytest.mark.parametrize("block", [7, 10_000])
def test_streamed_counts_equal_a_plain_loop(window, block, monkeypatch):
    monkeypatch.setattr(bigrams, "BLOCK", block)
    lines = random_lines(window)
    counts, words = count_bigrams(iter(lines), window, {"w2"})
    assert cells(counts, words, words) == plain_counts(lines, window, {"w2"})


def test_log_likelihood_of_a_worked_table():
    # Every expected count is 10, so G² = 2 (2·15 ln 1.5 + 2·5 ln 0.5), for the rare pairs too.
    scores = log_likelihood(sparse.csr_array([[15, 5], [5, 15]])).toarray()
    assert scores == pytest.approx(np.full((2, 2), 10.464963))
    assert not log_likelihood(sparse.csr_array([[2, 4], [3, 6]])).toarray().any()


@pytest.mark.parametrize("count_rare", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_matrix_holds_scipys_g2_for_the_pairs_that_pass_both_cuts(seed, count_rare):
    lines = random_lines(seed)
    counts = plain_counts(lines, 4, {"w3"})
    frequent = {pair: n for pair, n in counts.items() if n >= 3}
    scores = {pair: scipy_g2(pair, counts if count_rare else frequent) for pair in frequent}
    expected = {pair: score for pair, score in scores.items() if score >= 1}
    assert 0 < len(expected) < len(frequent) < len(counts)

    matrix = word_matrix(lines, 4, 3, 1, {"w3"}, count_rare)
    assert cells(matrix.scores, matrix.rows, matrix.columns) == pytest.approx(expected, abs=1e-6)
    assert set(matrix.rows) == {first for first, _ in expected}
    assert set(matrix.columns) == {second for _, second in expected}


@pytest.mark.parametrize("lines", [[], [[]], [["one"]], [["the", "the"]] * 9, [["a", "b"]] * 9])
def test_text_with_no_telling_pair_gives_an_empty_matrix(lines):
    assert word_matrix(lines, stop_words={"the"}).scores.shape == (0, 0)


def test_the_rank_is_the_papers():
    assert [svd_rank(c) for c in (99, 100, 952, 2990, 3001, 10_995)] == [0, 10, 96, 299, 300, 300]


@pytest.mark.parametrize("rank", [5, 40, 60])
def test_the_reduced_rows_have_the_products_of_numpys_svd(rank):
    scores = sparse.random_array((40, 120), density=0.1, format="csr", random_state=0)
    u, s, _ = np.linalg.svd(scores.toarray(), full_matrices=False)
    expected, found = (u * s)[:, :rank], reduce_rank(scores, rank)
    assert found.shape == expected.shape
    assert found @ found.T == pytest.approx(expected @ expected.T, abs=1e-8)


def test_words_outside_the_kept_dimensions_become_exactly_zero():
    vectors = reduce_rank(sparse.diags_array(np.arange(1.0, 31)).tocsr(), 3)
    assert vectors.any(axis=1).tolist() == [False] * 27 + [True] * 3


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_context_is_the_mean_of_its_known_tokens_rows(form):
    contexts = [["car", "car", "life", "sky"], ["sky"], []]
    vectors = second_order(contexts, ["car", "life"], form([[6.0, 3, 0], [0, 3, 9]]))
    assert vectors.toarray() == pytest.approx(np.array([[4, 3, 3], [0, 0, 0], [0, 0, 0]]))


def gigaword(agency, *texts):
    body = "".join(f"<P>\n{text}\n</P>\n" for text in texts)
    head = f'<DOC id="{agency}19941111.0001" type="story" >\n<HEADLINE>\nA headline\n</HEADLINE>\n'
    return f"{head}<TEXT>\n{body}</TEXT>\n</DOC>\n"


def test_plain_and_gzipped_files_are_read_line_by_line(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbfone line\r\nand another\r\n")
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress("ещё одна строка текста\n".encode()))
    found = [line.strip() for line in reader.paragraphs([tmp_path])]
    assert found == ["one line", "and another", "ещё одна строка текста"]


def test_gigaword_gives_its_first_apw_paragraphs_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "APW_PARAGRAPHS", 3)
    files = {
        "afe199405.gz": gigaword("AFE", "French."),
        "apw199411.gz": gigaword("APW", "Salt &AMP;\npepper.", "Second.") + gigaword("NYT", "No."),
        "apw199412.gz": gigaword("APW", "Third.", "Fourth."),
        "apw199501.gz": gigaword("APW", "Fifth."),
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(gzip.compress(text.encode()))
    assert list(reader.paragraphs([tmp_path])) == ["Salt & pepper.", "Second.", "Third."]


def test_a_missing_or_damaged_corpus_is_named(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"some words\n" * 99)[:-9])
    for name in ("absent.txt", "cut.gz"):
        with pytest.raises(WsiError, match=name):
            list(reader.paragraphs([tmp_path / name]))
