"""Rows that no peer can run: trackscore against its own `eval`, or against the clock."""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import trackscore as ts
from benchmarks.measurement import Outcomes
from benchmarks.races import process, race, timed
from benchmarks.scorers import with_trackscore
from benchmarks.settings import Settings
from benchmarks.workloads import nuscenes
from benchmarks.workloads.folders import Folders, mot17, published, write
from benchmarks.workloads.scene import Scene


def beside_eval(name: str, settings: Settings) -> Outcomes:
    """`explain` or `compare` as a whole process, and `eval` on the same runs."""
    files = mot17(settings.data)
    program, _, *arguments = with_trackscore.command(files)[:4]
    arguments += [str(files.pred)] * (name == "compare")
    commands = {"trackscore": [program, name, *arguments], "eval": [program, "eval", *arguments]}
    return race(
        {who: partial(process, command, settings) for who, command in commands.items()}, settings.repeats
    )


def check_beside_eval(scene: Callable[[], Scene] | None, settings: Settings) -> Outcomes:
    """`check` on a tracker's rows as a whole process, and `eval` on the same. Without a scene, on MOT17."""
    with tempfile.TemporaryDirectory() as root:
        files = write(scene(), Path(root)) if scene else mot17(settings.data)
        scoring = with_trackscore.command(files)[:4]
        commands = {"trackscore": [scoring[0], "check", str(files.pred)], "eval": scoring}
        return race(
            {who: partial(process, each, settings) for who, each in commands.items()}, settings.repeats
        )


def teta_beside_hota(settings: Settings) -> Outcomes:
    """The whole command on the same videos, under each of BDD100K's protocols."""
    files = published(settings.data, "bdd100k", "qdtrack")
    command = with_trackscore.command(files)[:4]
    protocols = {"trackscore": "bdd100k-teta", "bdd100k": "bdd100k"}
    return race(
        {who: partial(process, [*command, "--protocol", name], settings) for who, name in protocols.items()},
        settings.repeats,
    )


def nuscenes_beside_eval(settings: Settings) -> Outcomes:
    return _beside_half_val(published(settings.data, "nuscenes-mini-val", "probabilistic"), settings)


def cityflow_beside_eval(settings: Settings) -> Outcomes:
    return _beside_half_val(published(settings.data, "cityflow-s02", "yolov7-w6-resnet50"), settings)


def kitti_3d_beside_kitti(settings: Settings) -> Outcomes:
    """The whole command on all three classes, and `eval` under KITTI's own protocol on its training set."""
    usual = published(settings.data, "kitti", "CIWT")
    solid = replace(usual, pred=settings.data / "kitti" / "samota" / "generated-ab3dmot-pointrcnn")
    commands = {
        "trackscore": [*with_trackscore.command(solid)[:4], "--protocol", "kitti-3d"],
        "kitti": with_trackscore.command(usual)[:4],
    }
    return race(
        {who: partial(process, command, settings) for who, command in commands.items()}, settings.repeats
    )


def _beside_half_val(files: Folders, settings: Settings) -> Outcomes:
    """The whole command on these files, and on MOT17 half-val."""
    ours = with_trackscore.command(files)[:4]
    usual = with_trackscore.command(published(settings.data, "mot17-halfval", "BoostTrack"))[:4]
    commands = {"trackscore": ours, "MOT17 half-val": usual}
    return race(
        {who: partial(process, command, settings) for who, command in commands.items()}, settings.repeats
    )


def nuscenes_trainval(settings: Settings) -> Outcomes:
    """Once, since its files take 3.7 GiB and most of a minute to write."""
    with tempfile.TemporaryDirectory() as root:
        command = with_trackscore.command(Folders(*nuscenes.write(Path(root)), "nuscenes"))
        return {"trackscore": process(command, settings)}


def one_family(metrics: str, scenes: list[Scene], settings: Settings) -> Outcomes:
    """From arrays, on one thread."""

    def score() -> dict[str, float]:
        ts.evaluate(*with_trackscore.sides(scenes), metrics=metrics, jobs=1)
        return {}

    return race({"trackscore": partial(timed, score)}, settings.repeats)


def million_poses(settings: Settings) -> Outcomes:
    """The time leaves out making the arrays; the memory includes them."""
    command = [sys.executable, "-m", "benchmarks.workloads.poses"]
    outcome = process(command, settings, lambda printed: {"seconds": float(printed)})
    if seconds := getattr(outcome, "scores", {}).get("seconds"):
        outcome = replace(outcome, seconds=seconds, scores={})
    return {"trackscore": outcome}
