"""The README's table of results is the recorded one."""

from wsi_lib.experiments import results
from wsi_lib.paths import ROOT

#: label, our data set, measure, the published data set, and the source of the best figure there
ROWS = [
    ("SemEval-2013 Task 13, AVG", "semeval2013", "avg", "semeval2013", "PolyLM-large"),
    ("SemEval-2010, AVG", "semeval2010", "avg", "semeval2010", "PolyLM-large"),
    ("RUSSE bts-rnc (public), ARI", "bts-rnc-test-public", "ari", "bts-rnc-test", "Arefyev et al."),
    ("RUSSE active-dict, ARI", "active-dict-test", "ari", "active-dict-test", "Arefyev et al."),
    ("SemEval-2013 Task 11, ARI", "task11", "ari", "task11", "Duluth; not the task's winner"),
]


def table():
    lines = ["| test set | `auto` † | `best` † | `unsupervised` | published |", "| --- " * 5 + "|"]
    for label, data, measure, theirs, source in ROWS:
        runs = results.read("auto", "auto-search", data=data, senses="chosen")
        ours = {run.method: f"{100 * run.scores[measure]:.1f}" for run in runs}
        same = "the same" if data == "task11" else "not run"
        cells = ours["auto"], ours.get("best", "the same"), ours.get("unsupervised", same)
        published = results.published(data=theirs, measure=measure)
        top = published[published["system"].str.lower() != "gold"]["value"].max()
        lines.append(f"| {label} | {' | '.join(cells)} | {100 * top:.1f} ({source}) |")
    return "\n".join(lines)


def test_the_readme_repeats_the_recorded_scores():
    assert table() in (ROOT / "README.md").read_text(encoding="utf-8"), f"paste this:\n{table()}"
