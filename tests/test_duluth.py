import gzip
import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from wsi_lib import Dataset, Use, Uses, WsiError, induce, load, make_method, score
from wsi_lib.clustering.partition import RULES
from wsi_lib.experiments import results
from wsi_lib.experiments.duluth import matrix_sizes
from wsi_lib.experiments.search import trials
from wsi_lib.methods import duluth

#: No two of these share a word, but the first three are followed by the same word in `CORPUS`.
NAMES = ["jaguar", "ford", "fiat", "puma", "lynx"]
CORPUS = [f"{name} {after}" for name, after in zip(NAMES, ["motor"] * 3 + ["fur"] * 2, strict=True)]


def made(texts, word="query", language="en"):
    return Uses(word, word, tuple(Use(str(i), text) for i, text in enumerate(texts)), language)


def same(labels, expected):
    return adjusted_rand_score(labels, expected) == 1


@pytest.fixture(scope="module")
def search():
    return load("sample-search")


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "outside.txt.gz"
    path.write_bytes(gzip.compress("\n".join(CORPUS * 10).encode()))
    return path


def test_sys9_groups_contexts_that_share_no_word(corpus):
    method = make_method("duluth-sys9", corpus=corpus, n_senses=2).fit(made(NAMES))
    assert method.labels_.tolist() == [0, 0, 0, 1, 1]
    assert method.matrix_.columns == ("fur", "motor")
    assert method.senses_.confidence.min() > 0.8
    first_order = make_method("duluth-sys7", order=1, min_count=1, n_senses=5).fit(made(NAMES))
    assert first_order.n_senses_ == 5


def test_a_path_also_serves_an_estimator_that_is_run_or_searched(corpus):
    golds = (replace(use, gold={str(i // 3): 1.0}) for i, use in enumerate(made(NAMES)))
    data = Dataset("one", (replace(made(NAMES), items=tuple(golds)),))
    method = make_method("duluth-sys9", n_senses=2)
    assert induce(data, method, corpus=corpus)["query"].labels.tolist() == [0, 0, 0, 1, 1]
    assert [scores["ari"] for _, scores in trials(data, method, {"corpus": [corpus]})] == [1]
    assert method.corpus is None


def test_sys1_learns_from_the_other_words_of_the_same_language_and_sys7_does_not():
    def labels(method, language):
        data = Dataset("two", (made(NAMES), made(CORPUS * 10, "other", language)))
        return induce(data, method, n_senses=2)["query"].labels.tolist()

    assert labels("duluth-sys1", "en") == [0, 0, 0, 1, 1]
    assert labels("duluth-sys1", "de") == labels("duluth-sys7", "en") == [0] * 5


def test_extra_uses_are_counted_and_clustered_but_not_returned():
    extra = Dataset("more", (made(CORPUS * 10, "Query"),))
    for name in ("duluth-sys7", "duluth-sys1"):
        senses = make_method(name, extra=extra, n_senses=2).fit(made(NAMES)).senses_
        assert senses.ids == ("0", "1", "2", "3", "4")
        assert senses.labels.tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("name", "head", "line"),
    [("more.csv", "word,text\n", "query,query: {}\n"), ("more.txt", "", "Query {1}: {0}.\n")],
)
def test_extra_uses_come_from_a_file_and_leave_no_empty_sense(tmp_path, name, head, line):
    path = tmp_path / name
    path.write_text(head + "".join(line.format(text, i) for i, text in enumerate(CORPUS * 10)))
    method = make_method("duluth-sys7", extra=path, window=2, n_senses=2).fit(made(NAMES[:3]))
    assert method.known_.all() and method.n_senses_ == 1


@pytest.mark.parametrize(("unknown", "last"), [("largest", 0), ("apart", 2)])
def test_a_context_with_no_known_word_gets_a_sense_and_no_confidence(corpus, unknown, last):
    method = make_method("duluth-sys9", corpus=corpus, n_senses=2, unknown=unknown)
    senses = method.fit(made([*NAMES, "nothing known", ""])).senses_
    assert senses.labels.tolist() == [0, 0, 0, 1, 1, last, last]
    assert method.known_.tolist() == (senses.confidence > 0).tolist() == [True] * 5 + [False] * 2


def test_titles_can_be_left_out(corpus):
    uses = made(["ford\npuma", "ford\nfiat", "lynx\nfiat", "lynx\npuma"])
    method = make_method("duluth-sys9", corpus=corpus, n_senses=2, titles=False)
    assert same(method.fit_predict(uses), [0, 1, 1, 0])
    assert not same(method.set_params(titles=True).fit_predict(uses), [0, 1, 1, 0])


@pytest.mark.parametrize("name", ["sample", "sample-russian", "sample-search"])
@pytest.mark.parametrize(
    "settings", [{}, {"order": 1}, *({"rule": rule, "min_count": 1} for rule in RULES)], ids=str
)
def test_every_use_of_any_kind_of_data_gets_one_sense(name, settings):
    data = load(name)
    data = replace(data, words=data.words[:2])
    for method in ("duluth-sys1", "duluth-sys7"):
        for uses, senses in zip(data, induce(data, method, **settings).values(), strict=True):
            assert senses.ids == uses.ids and (senses.weights.max(axis=1) == 1).all()
            assert len(senses.terms) == len(senses.examples) == senses.n_senses


def test_the_stop_list_is_a_setting():
    def rows(stop_words):
        method = make_method("duluth-sys7", window=2, stop_words=stop_words)
        return method.fit(made(["red car", "with fur", "the end"] * 5)).matrix_.rows

    assert rows(0) == ("red", "the", "with") and rows(None) == ("red", "with")
    assert rows(["Red"]) == ("the", "with") and "with" not in rows("standard")


def test_the_default_reading_is_the_one_nearest_to_the_papers_sizes_of_matrix():
    misfit = matrix_sizes()["misfit"]
    method = make_method("duluth-sys7")
    assert misfit.idxmin() == (method.stop_words, method.titles)


def test_russian_pairs_are_counted_without_its_stop_words():
    texts = ["Гаечный ключ и гайка", "Холодный родник и вода"] * 5
    method = make_method("duluth-sys7", window=2, n_senses=2).fit(made(texts, "ключ", "ru"))
    assert method.matrix_.rows == ("гаечный", "холодный")
    assert same(method.labels_, [0, 1] * 5)


@pytest.mark.parametrize("texts", [[""], ["one use"], ["the of", "and"], ["red car"] * 9])
@pytest.mark.parametrize("order", [1, 2])
def test_uses_with_nothing_to_tell_them_apart_form_one_sense(texts, order):
    assert make_method("duluth-sys7", order=order, n_senses=3).fit(made(texts)).n_senses_ == 1


def test_the_answer_depends_on_neither_row_order_nor_letter_case_nor_gold(search):
    uses = search["mercury"]
    order = np.random.default_rng(0).permutation(len(uses))
    changed = made([uses[i].text.upper() for i in order])
    method = make_method("duluth-sys7", n_senses=12)
    assert same(method.fit_predict(uses)[order], method.fit_predict(changed))


def test_beyond_the_limit_a_sample_is_bisected_and_the_rest_join_it(corpus, monkeypatch):
    monkeypatch.setattr(duluth, "MAX_CONTEXTS", 20)
    method = make_method("duluth-sys9", corpus=corpus, n_senses=2, unknown="apart")
    assert same(method.fit_predict(made([*NAMES, "other"] * 15)), [0, 0, 0, 1, 1, 2] * 15)
    assert method.senses_.vectors.shape == (90, 2)


def test_a_prepared_method_travels_without_its_corpus_and_notices_changes(corpus):
    uses = made(NAMES)
    prepared = make_method("duluth-sys9", corpus=corpus).prepare(Dataset("one", (uses,)))
    corpus.unlink()
    copy = pickle.loads(pickle.dumps(prepared)).set_params(n_senses=2)
    assert copy.fit_predict(uses).tolist() == [0, 0, 0, 1, 1]
    with pytest.raises(WsiError, match="prepare again"):
        copy.set_params(window=3).fit(uses)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("duluth-sys9", {}, "-p corpus"),
        ("duluth-sys9", {"corpus": 7}, "path"),
        ("duluth-sys9", {"corpus": "absent.txt"}, "absent.txt"),
        ("duluth-sys9", {"corpus": "sample-russian"}, "is in ru"),
        ("duluth-sys9", {"corpus": "sample"}, "No word of the data"),
        ("duluth-sys7", {"corpus": "sample"}, "Only duluth-sys9"),
        ("duluth-sys7", {"extra": "sample"}, "extra has no use"),
        ("duluth-sys7", {"rule": "pk4"}, "'pk1', 'pk2', 'pk3' or 'gap'"),
        ("duluth-sys7", {"window": 1}, "window"),
        ("duluth-sys7", {"min_count": 2.5}, "integer"),
        ("duluth-sys7", {"stop_words": "the"}, "stop_words"),
        ("duluth-sys7", {"min_score": float("nan")}, "min_score"),
        ("duluth-sys7", {"svd": "false"}, "svd"),
    ],
)
def test_a_wrong_setting_is_named(name, settings, message):
    with pytest.raises(WsiError, match=message):
        make_method(name, **settings).fit(made(NAMES))


def test_sys7_beats_chance_on_the_sample(search):
    assert score(search, induce(search, "duluth-sys7"))["ari"] > 0.1


@pytest.mark.parametrize("method", ["duluth-sys1", "duluth-sys7"])
def test_a_live_run_on_task11_gives_the_recorded_scores(benchmarks, method):
    data = load("task11")
    recorded = results.recorded("duluth", data="task11", method=method, seed=0)
    live = score(data, induce(data, method))
    for measure in ("paired_f", "jaccard", "ari"):
        assert live[measure] == pytest.approx(recorded.scores[measure], abs=0.005)


def test_all_recorded_scores_but_one_are_within_three_points_of_table_1():
    far = {}
    methods, measures = ["duluth-sys1", "duluth-sys7"], ["paired_f", "jaccard", "ari"]
    for run in results.pooled(results.read("duluth", data="task11", method=methods)):
        printed = results.published(source="pedersen2013", system=run.method, measure=measures)
        assert len(printed) == 3
        for row in printed.itertuples():
            if abs(gap := run.scores[row.measure] - row.value) > 0.03:
                far[run.method, row.measure] = gap
    # The chapter discusses this miss.
    assert far == {("duluth-sys1", "paired_f"): pytest.approx(-0.033, abs=0.003)}
