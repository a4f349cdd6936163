"""KITTI in three dimensions."""

from trackscore.protocols.benchmarks.declaration import Benchmark

BENCHMARKS: tuple[Benchmark, ...] = ()
