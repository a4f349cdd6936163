"""Every row of the benchmark. To add one, add it to ROWS."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.measurement import Outcomes
from benchmarks.motmetrics_race import beside_motmetrics
from benchmarks.overheads import many_clips, start_up
from benchmarks.own_work import (
    beside_eval,
    check_beside_eval,
    cityflow_beside_eval,
    kitti_3d_beside_kitti,
    million_poses,
    nuscenes_beside_eval,
    nuscenes_trainval,
    one_family,
    teta_beside_hota,
)
from benchmarks.races import from_arrays, from_files, from_scene, under_stress
from benchmarks.reaches import AtMost, FasterThan, InMemory, Reach, Within
from benchmarks.scaling import (
    beside_the_floor,
    more_frames,
    more_frames_to_check,
    more_ids,
    more_ids_in_windows,
    scorer_calls,
    two_threads,
)
from benchmarks.settings import Settings
from benchmarks.sizes import beside_no_classes, refusal, within_memory
from benchmarks.updates import updates
from benchmarks.workloads import large
from benchmarks.workloads.folders import mot17, published, read
from benchmarks.workloads.scene import Scene
from benchmarks.workloads.synthetic import new_id_per_box, timestamped, walkers


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    reach: Reach
    measure: Callable[[Settings], Outcomes]


def _stress(name: str, work: str, scene: Callable[[], Scene]) -> Row:
    return Row(f"stress-{name}", work, Within(20, 1.5), lambda settings: under_stress(scene(), settings))


def _published(benchmark: str, tracker: str, work: str, times: int) -> Row:
    def measure(settings: Settings) -> Outcomes:
        return from_files(published(settings.data, benchmark, tracker), settings, ("trackscore", "TrackEval"))

    return Row(f"real-{benchmark}", f"Command, {work}", FasterThan({"TrackEval": times}), measure)


def _size(name: str, work: str, gib: float, write: Callable[[Path], Sequence[Path]]) -> Row:
    return Row(f"size-{name}", f"Command, {work}", InMemory(gib), partial(within_memory, write, gib))


ROWS = (
    Row(
        "arrays-mot17",
        "Arrays, MOT17 train",
        FasterThan({"TrackEval": 100, "motrics": 4}),
        lambda settings: from_arrays(read(mot17(settings.data)), settings),
    ),
    Row(
        "arrays-crowd",
        "Arrays, crowd of 3,300 frames x 200 boxes",
        FasterThan({"TrackEval": 220, "motrics": 40}),
        lambda settings: from_arrays([walkers(frames=3_300, boxes=200)], settings),
    ),
    Row(
        "updates-mot17",
        "Accumulator updates, MOT17 train",
        FasterThan({"py-motmetrics": 5}),
        lambda settings: updates(read(mot17(settings.data)), settings),
    ),
    Row(
        "command-mot17",
        "Command, MOT17 train",
        FasterThan({"TrackEval": 25}),
        lambda settings: from_files(mot17(settings.data), settings),
    ),
    Row(
        "motmetrics-mot17",
        "A py-motmetrics script, MOT17 train",
        FasterThan({"py-motmetrics": 15}),
        beside_motmetrics,
    ),
    _stress(
        "ids",
        "Command, a new id for each of 90,000 boxes",
        lambda: new_id_per_box(predictions=90_000),
    ),
    _stress(
        "long",
        "Command, 200,000 frames x 4 boxes",
        lambda: walkers(frames=200_000, boxes=4),
    ),
    _stress(
        "wide",
        "Command, 500 frames x 1,000 boxes",
        lambda: walkers(frames=500, boxes=1_000, area=(3840, 2160)),
    ),
    Row(
        "stress-overlapping",
        "Command, 1,000 frames x 100 boxes, all overlapping",
        FasterThan({"TrackEval": 5}),
        lambda settings: from_scene(walkers(frames=1_000, boxes=100, area=(15, 15)), settings),
    ),
    _stress(
        "timestamps",
        "Command, 3,000 millisecond timestamps x 30 boxes, 16-digit ids",
        lambda: timestamped(frames=3_000, boxes=30),
    ),
    _published("kitti", "CIWT", "KITTI training", 5),
    _published("bdd100k", "qdtrack", "8 BDD100K videos", 8),
    _published("kitti-mots", "track_rcnn", "KITTI-MOTS validation", 2),
    _published("mots", "track_rcnn", "MOTS20-05", 2),
    _published("davis", "ags", "5 DAVIS sequences, with J&F", 2),
    *(
        Row(f"own-{name}", f"`{name}`, MOT17 train", AtMost(times, "eval"), partial(beside_eval, name))
        for name, times in (("explain", 4), ("compare", 5))
    ),
    Row("own-check", "`check`, MOT17 train", AtMost(2, "eval"), partial(check_beside_eval, None)),
    Row(
        "own-check-crowd",
        "`check`, crowd of 3,300 frames x 200 boxes",
        AtMost(2, "eval"),
        partial(check_beside_eval, lambda: walkers(frames=3_300, boxes=200)),
    ),
    Row("own-teta", "`bdd100k-teta`, 8 BDD100K videos", AtMost(1.5, "bdd100k"), teta_beside_hota),
    Row("own-nuscenes", "Command, nuScenes mini_val", AtMost(2, "MOT17 half-val"), nuscenes_beside_eval),
    Row(
        "own-trainval",
        "Command, generated nuScenes val, 500 boxes a sample",
        Within(90, 8),
        nuscenes_trainval,
    ),
    Row(
        "own-kitti-3d", "`kitti-3d`, three classes on 11 sequences", AtMost(4, "kitti"), kitti_3d_beside_kitti
    ),
    Row("own-cityflow", "Command, CityFlow S02", AtMost(2, "MOT17 half-val"), cityflow_beside_eval),
    Row("own-poses", "Arrays, 1,000,000 frames x 4 poses of 13 nodes, OKS", Within(15, 4), million_poses),
    Row(
        "own-tgospa",
        "Arrays, T-GOSPA on 1,000 frames x 25 boxes",
        Within(2),
        lambda settings: one_family("tgospa:c=0.5:p=1:gamma=1", [walkers(frames=1_000, boxes=25)], settings),
    ),
    Row(
        "own-local",
        "Arrays, local metrics at a horizon of 30 frames, MOT17 train",
        Within(5),
        lambda settings: one_family("local:horizon=30", read(mot17(settings.data)), settings),
    ),
    Row(
        "scale-scorer",
        "`Scorer`, each call on 260 frames x 10 boxes",
        FasterThan({"motrics": 4}),
        scorer_calls,
    ),
    Row(
        "scale-start", "Command, the basketball example", AtMost(1.3, "importing NumPy and Polars"), start_up
    ),
    Row("scale-clips", "Arrays, 2,000 clips of 30 frames x 10 boxes", AtMost(4, "one sequence"), many_clips),
    Row("scale-floor", "Command, MOT17 train", AtMost(1.2, "imports and parsing"), beside_the_floor),
    Row(
        "scale-threads",
        "Arrays, 16 sequences of 2,000 frames x 30 boxes, 2 threads",
        FasterThan({"1 thread": 1.8}),
        two_threads,
    ),
    Row(
        "scale-frames", "Command, 100,000 frames x 20 boxes", AtMost(12, "a tenth", memory=True), more_frames
    ),
    Row(
        "scale-check",
        "`check`, 100,000 frames x 20 boxes",
        AtMost(12, "a tenth", memory=True),
        more_frames_to_check,
    ),
    Row(
        "scale-ids",
        "Command, 10,000 frames x 20 boxes, ten times the ids",
        AtMost(2, "a tenth", memory=True),
        more_ids,
    ),
    Row(
        "scale-local",
        "Arrays, `local:horizon=1000` on 10,000 frames x 20 boxes, ten times the ids",
        AtMost(10, "a tenth"),
        more_ids_in_windows,
    ),
    _size("day", "a day of one camera, 26 million rows a side", 6, partial(large.camera, hours=24)),
    _size("tao", "TAO's layout, 36,000 images x 300 results", 8, partial(large.tao, videos=988)),
    _size(
        "blank",
        "6.5 million rows a side, with a blank line",
        2,
        partial(large.camera, hours=6, blank_line=True),
    ),
    Row("size-refusal", "Refusing 50,000,001 rows, 1.7 GB of text", Within(10, 2), refusal),
    *(
        Row(
            f"size-classes-{classes}-{name}",
            f"`{name} --by-class`, {classes:,} classes and {ids:,} ids",
            InMemory(2, "without classes"),
            partial(beside_no_classes, name, classes, ids),
        )
        for classes, ids in ((500, 2_500), (1_000, 10_000))
        for name in ("explain", "compare", "report")
    ),
)
