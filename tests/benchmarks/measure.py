"""Time a call or a whole command, and print it beside a baseline or a limit.

ours = call(lambda: score(gold, answer), repeat=3)
report("both fuzzy scores", ours, baseline=Timing(2.5), speedup=10)
report("wsi --help", command(*WSI, "--help", repeat=5), seconds=0.5)
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from unittest import mock

import psutil

#: The `wsi` command of this interpreter.
WSI = (sys.executable, "-m", "wsi_lib")

# A child's peak memory starts at its parent's, so commands are started from a bare interpreter.
_LAUNCHER = """
import json, os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak / 1e6]))
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Timing:
    """Wall seconds, CPU seconds, and the peak resident memory of the largest process."""

    seconds: float
    cpu: float | None = None
    megabytes: float | None = None

    def scaled(self, factor: float) -> Timing:
        """The time of `factor` times as much work, when only a part was run."""
        return replace(self, seconds=self.seconds * factor, cpu=self.cpu and self.cpu * factor)

    def __str__(self) -> str:
        parts = [f"{self.seconds:.3g} s"]
        parts += [f"CPU {self.cpu:.3g} s"] if self.cpu else []
        parts += [f"{self.megabytes:,.0f} MB"] if self.megabytes else []
        return ", ".join(parts)


def call(function: Callable[[], object], repeat: int = 1) -> Timing:
    """The fastest of `repeat` calls. Memory is this whole process's, sampled every 5 ms."""
    process, done = psutil.Process(), threading.Event()
    sizes, runs = [process.memory_info().rss], []

    def watch() -> None:
        while not done.wait(0.005):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        for _ in range(repeat):
            wall, cpu = time.perf_counter(), time.process_time()
            function()
            runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    finally:
        done.set()
    return Timing(*min(runs), max(sizes) / 1e6)


def command(*arguments: object, repeat: int = 1) -> Timing:
    """The fastest of `repeat` runs of a command, start-up included. It must succeed."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, arguments)]
    runs = []
    for _ in range(repeat):
        done = subprocess.run(launch, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
        runs.append(json.loads(done.stdout))
    return Timing(*min(runs))


@contextmanager
def empty_cache() -> Iterator[None]:
    """Within the block, calls and commands share a new, empty cache of model outputs."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, WSI_CACHE=folder):
        yield


def report(
    work: str,
    ours: Timing,
    baseline: Timing | None = None,
    *,
    speedup: float | None = None,
    times: float | None = None,
    seconds: float | None = None,
    megabytes: float | None = None,
) -> None:
    """Print a measurement, and whether it reaches each goal that is given.

    The goals: at least `speedup` times faster than the baseline, at most `times` as long as the
    baseline, under `seconds`, under `megabytes`.
    """
    print(f"{work}\n  ours      {ours}")
    goals = {}
    if baseline:
        ratio = ours.seconds / baseline.seconds
        said = f"{ratio:.2f} times as long" if ratio >= 1 else f"{1 / ratio:.1f} times faster"
        print(f"  baseline  {baseline}\n  ratio     {said}")
        if speedup:
            goals[f"{speedup:g} times faster"] = 1 / ratio >= speedup
        if times:
            goals[f"at most {times:g} times as long"] = ratio <= times
    if seconds:
        goals[f"under {seconds:g} s"] = ours.seconds < seconds
    if megabytes and ours.megabytes:
        goals[f"under {megabytes:,g} MB"] = ours.megabytes < megabytes
    for goal, reached in goals.items():
        print(f"  goal      {goal}: {'reached' if reached else 'MISSED'}")
    sys.stdout.flush()
