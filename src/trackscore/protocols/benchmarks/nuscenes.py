"""nuScenes tracking."""

from trackscore.protocols.benchmarks.declaration import Benchmark

BENCHMARKS: tuple[Benchmark, ...] = ()
