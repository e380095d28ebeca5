"""Stops `make` before it downloads anything, on a platform where the project cannot run."""

import platform
import sys


def problem(python: tuple, system: str, machine: str, macos: str) -> str:
    """Why the project cannot be installed on this platform, or nothing."""
    if python[:2] != (3, 14):  # h5py has no build for a later one
        found = ".".join(map(str, python[:2]))
        return f"This needs Python 3.14, not {found}. Delete .venv, and give make PYTHON=..."
    if system == "Darwin" and (machine != "arm64" or int(macos.partition(".")[0]) < 14):
        return "On a Mac, PyTorch needs Apple silicon and macOS 14 or later."
    return ""


if __name__ == "__main__":
    where = platform.system(), platform.machine(), platform.mac_ver()[0]
    sys.exit(problem(sys.version_info[:2], *where) or 0)
