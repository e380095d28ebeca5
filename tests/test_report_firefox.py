"""The report in Firefox, over WebDriver BiDi: Playwright cannot drive Debian's build."""

import asyncio
import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from tornado.websocket import websocket_connect

import wsi_lib

YEARS = Path(__file__).parent / "inputs" / "years.csv"
HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const press = (text) => all("button").find((it) => it.textContent === text).click();
"""
CORRECT = """
press("Finer");
press("Rename");
document.activeElement.value = "money";
press("OK");
all(".lines li > input")[0].click();
press("Set aside");
"""
LOOK = """
press("Save");
const search = all("[name=search]")[0];
search.value = "FISHED";
search.dispatchEvent(new Event("input", { bubbles: true }));
const names = all(".sense .tag").map((it) => it.textContent);
return [names, all(".hit").length, all(".chart polygon").length];
"""


@pytest.fixture
def firefox(tmp_path):
    """The address of a headless Firefox that is offline, and downloads to `tmp_path`."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("needs Firefox on PATH")
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "network.dns.disabled": True,
    }
    (profile := tmp_path / "profile").mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in preferences.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"listening on (ws://\S+)", line) for line in process.stderr)
            yield f"{next(filter(None, found))[1]}/session"
        finally:
            process.terminate()


async def visit(address, url, scripts, download):
    """Load `url` afresh for each script, wait for `download`, and give the last result."""
    socket = await websocket_connect(address)

    async def call(method, **params):
        await socket.write_message(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(await socket.read_message())
        assert reply["type"] == "success" and "exceptionDetails" not in reply["result"], reply
        return reply["result"]

    await call("session.new", capabilities={})
    tab = {"context": (await call("browsingContext.create", type="tab"))["context"]}
    for script in scripts:
        await call("browsingContext.navigate", url=url, wait="complete", **tab)
        code = f"JSON.stringify((() => {{ {HELPERS} {script} }})() ?? null)"
        last = await call("script.evaluate", expression=code, target=tab, awaitPromise=False)
    while not (download.exists() and download.stat().st_size):
        await asyncio.sleep(0.1)
    socket.close()
    return json.loads(last["result"]["value"])


def test_corrections_survive_a_reload_and_are_saved(firefox, tmp_path):
    dataset = wsi_lib.load(YEARS, language="en")
    fished = np.array(["fished" in use.text for use in dataset["bank"]])
    found = replace(wsi_lib.induce(dataset, "one-sense")["bank"], vectors=np.eye(2)[1 * fished])
    wsi_lib.write(dataset, {"bank": found}, tmp_path / "a.html", by="year")
    table = tmp_path / "a-corrected.csv"
    visiting = visit(firefox, (tmp_path / "a.html").as_uri(), [CORRECT, LOOK], table)
    assert asyncio.run(asyncio.wait_for(visiting, 180)) == [["money", "1b", "none of these"], 30, 3]
    again = wsi_lib.read_senses(table, language="en")[1]["bank"]
    assert set(again.names) == {"money", "1b"} and again.labels[0] == -1
    assert len(set(zip(fished[1:], again.labels[1:], strict=True))) == 2
