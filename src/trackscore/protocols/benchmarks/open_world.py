"""TAO-OW, BURST and RobMOTS."""

from trackscore.protocols.benchmarks.declaration import Benchmark

BENCHMARKS: tuple[Benchmark, ...] = ()
