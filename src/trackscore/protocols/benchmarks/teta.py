"""The benchmarks whose headline is TETA."""

from trackscore.protocols.benchmarks.declaration import Benchmark

BENCHMARKS: tuple[Benchmark, ...] = ()
