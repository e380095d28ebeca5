import gc
import os
import shutil
from pathlib import Path

import pytest

gc.set_threshold(100_000)  # as the command does: torch alone is a million objects to look through
if "PYTEST_XDIST_WORKER" in os.environ:  # the workers fill the cores, and more threads only wait
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def benchmarks():
    """The folder of benchmarks. Tests never download one."""
    if not os.environ.get("WSI_DATA"):
        pytest.skip("needs a benchmark: set WSI_DATA to the folder that holds them")
    return Path(os.environ["WSI_DATA"])


@pytest.fixture(scope="module")
def browser():
    """A headless Chromium from PATH, driven by Playwright."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("needs Chromium or Chrome on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as it:
        yield it


@pytest.fixture
def page(browser):
    """A tab with the network off. A console error or a failed request fails the test."""
    problems = []
    with browser.new_context(offline=True) as context:
        tab = context.new_page()
        tab.on("console", lambda note: note.type == "error" and problems.append(note.text))
        tab.on("pageerror", lambda error: problems.append(f"{tab.url}: {error}"))
        tab.on("requestfailed", lambda request: problems.append(f"failed: {request.url}"))
        tab.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        yield tab
    assert not problems


@pytest.fixture
def wsi(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, in an empty folder, and checks whether it succeeds."""
    from wsi_lib.cli import run

    def command(*arguments, fails=False):
        capsys.readouterr()
        status = run(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert bool(status) == fails, printed.err
        return printed

    monkeypatch.chdir(tmp_path)
    return command
