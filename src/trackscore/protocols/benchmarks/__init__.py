"""The table of benchmarks. Each is declared, in a module of its kin, as classes and a list of shared rules."""

from trackscore.protocols.benchmarks import (
    bdd,
    cameras,
    general,
    kitti,
    kitti_3d,
    mot_challenge,
    nuscenes,
    open_world,
    segmentation,
    tao,
    teta,
    traffic,
    youtube_vis,
)

BENCHMARKS = {
    benchmark.name: benchmark
    for module in (
        general,
        mot_challenge,
        bdd,
        tao,
        youtube_vis,
        kitti,
        segmentation,
        traffic,
        cameras,
        kitti_3d,
        nuscenes,
        open_world,
        teta,
    )
    for benchmark in module.BENCHMARKS
}
