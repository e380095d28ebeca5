"""The `python` and `bash` blocks of the README and the manual, run in order on each page.

A page starts in a folder with `uses.csv` and the files that it shows under a caption. Commands that
install, download a benchmark or take minutes are fenced as `console`, and are not run here.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from wsi_lib.paths import ROOT

BLOCK = re.compile(r"^```(.*)\n(?::caption: (.*)\n+)?((?s:.*?))^```$", re.M)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


PAGES = [ROOT / "README.md", *sorted((ROOT / "book").rglob("*.md"))]
PAGES = [page for page in PAGES if {kind for kind, *_ in blocks(page)} & {"python", "bash"}]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch, wsi):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    sample = pd.read_csv(ROOT / "data" / "sample" / "english.csv", encoding="utf-8")
    sample[sample.word == "bank"].to_csv("uses.csv", index=False, encoding="utf-8")
    names = {"__name__": "__main__"}
    for kind, caption, body in blocks(page):
        if caption:
            Path(caption).write_text(body, encoding="utf-8")
        elif kind == "python":
            exec(compile(body, page.name, "exec"), names)
        elif kind == "bash" and page.name != "README.md":  # in this process, to spare the imports
            for line in body.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                assert program == "wsi", line
                wsi(*arguments)
        elif kind == "bash":
            done = subprocess.run(["bash", "-ec", body], capture_output=True, encoding="utf-8")
            assert done.returncode == 0, f"{body}\n{done.stderr}"
