"""Say what the figures were measured on."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from benchmarks.measurement import GIB

PACKAGES = ("trackscore", "TrackEval", "motrics", "NumPy", "SciPy", "Polars")


def description() -> str:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / GIB
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    return (
        f"{_processor()}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}.\n{versions}."
    )


def _processor() -> str:
    # On Linux, platform.processor() gives only the architecture, or nothing.
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return model[1] if model else platform.processor() or "Unknown processor"
