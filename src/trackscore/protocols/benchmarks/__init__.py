"""The table of benchmarks. Each is declared, in a module of its kin, as classes and a list of shared rules."""

from trackscore.protocols.benchmarks import (
    bdd,
    cityflow,
    general,
    ground_plane,
    kitti,
    kitti_3d,
    mot_challenge,
    nuscenes,
    open_world,
    robmots,
    segmentation,
    tao,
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
        kitti_3d,
        nuscenes,
        segmentation,
        traffic,
        open_world,
        robmots,
        cityflow,
        ground_plane,
    )
    for benchmark in module.BENCHMARKS
}
