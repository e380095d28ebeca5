import runpy

import pytest

from wsi_lib.paths import ROOT

problem = runpy.run_path(str(ROOT / ".ci" / "platform_check.py"))["problem"]


@pytest.mark.parametrize(
    ("platform", "said"),
    [
        (((3, 14), "Linux", "x86_64", ""), None),
        (((3, 14), "Darwin", "arm64", "14.0"), None),
        (((3, 15), "Linux", "x86_64", ""), "not 3.15"),
        (((3, 13), "Linux", "x86_64", ""), "not 3.13"),
        (((3, 14), "Darwin", "x86_64", "15.1"), "Apple silicon"),
        (((3, 14), "Darwin", "arm64", "13.6"), "macOS 14"),
    ],
)
def test_make_names_a_platform_that_cannot_work(platform, said):
    assert said in problem(*platform) if said else not problem(*platform)
