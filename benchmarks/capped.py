"""Run a command under caps on time and memory, and measure both.

The command is started by a small launcher, which is this file run as a script. Linux counts a parent's
memory in its child's peak, so a child of the benchmark itself would report the benchmark's size.
"""

import json
import resource
import subprocess
import sys
import time
from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Run:
    status: int | None  # None if it ran out of time
    seconds: float
    peak_bytes: int
    stdout: str = ""
    stderr: str = ""


def run_capped(command: list[str], *, seconds: float, memory_bytes: int) -> Run:
    launcher = [sys.executable, "-I", __file__, str(seconds), str(memory_bytes), *command]
    return Run(**json.loads(subprocess.check_output(launcher)))


def _launch(command: list[str], seconds: float, memory_bytes: int) -> Run:
    # Not RLIMIT_AS, which also counts the address space that every thread reserves and never uses.
    if sys.platform == "linux":  # elsewhere the limit leaves out mapped memory
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    start = time.perf_counter()
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        return Run(None, seconds, _peak_bytes())
    return Run(done.returncode, time.perf_counter() - start, _peak_bytes(), done.stdout, done.stderr)


def _peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit


if __name__ == "__main__":
    print(json.dumps(asdict(_launch(sys.argv[3:], float(sys.argv[1]), int(sys.argv[2])))))
