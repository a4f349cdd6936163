"""The benchmarks of several cameras."""

from trackscore.protocols.benchmarks.declaration import Benchmark

BENCHMARKS: tuple[Benchmark, ...] = ()
