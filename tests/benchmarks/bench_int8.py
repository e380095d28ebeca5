"""What int8 gains and loses against float32, on a processor without bfloat16."""

import os
import tempfile
from pathlib import Path
from unittest import mock

from measure import WSI, command, empty_cache, report

from wsi_lib import load, score
from wsi_lib.formats.writers.keys import read_key
from wsi_lib.models.adapter import ENGLISH, load_adapter

SETS = ("twsi", "active-dict-dev") if os.environ.get("WSI_DATA") else ("sample",)


def induce(data, precision, key):
    with empty_cache(), mock.patch.dict(os.environ, WSI_PRECISION=precision):
        return command(*WSI, "induce", data, "--out", key)


def main(folder):
    for data in SETS:
        keys = {precision: folder / f"{data}-{precision}.key" for precision in ("auto", "float32")}
        quick, exact = (induce(data, precision, key) for precision, key in keys.items())
        report(f"auto on {data} in int8, empty cache, against float32", quick, exact)
        quick, exact = (100 * score(load(data), read_key(key))["ari"] for key in keys.values())
        print(f"  ARI       {quick:.1f} in int8, {exact:.1f} in float32")


if __name__ == "__main__":
    if load_adapter(ENGLISH).precision == "int8":
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
    else:
        print("Int8 is not used here: this is for an x86 processor without bfloat16, and no GPU.")
