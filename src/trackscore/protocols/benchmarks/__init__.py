"""The table of benchmarks. Each is declared, in a module of its kin, as classes and a list of shared rules."""

from trackscore.protocols.benchmarks import general, mot_challenge

BENCHMARKS = {
    benchmark.name: benchmark
    for module in (
        general,
        mot_challenge,
    )
    for benchmark in module.BENCHMARKS
}
