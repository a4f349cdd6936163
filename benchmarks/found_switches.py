"""How many of CLEAR's ID switches `check` finds without the ground truth: python -m benchmarks.found_switches DATA

A switch is found if a suspect lies within 10 frames of it, on its old or its new track. A suspect that finds a
switch counts as right. A proposed join is right if its two tracks show the same object on either side of it.
"""

import sys
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

import trackscore as ts

WITHIN = 10  # frames
BUDGETS = (1, 3)  # suspects for each switch


@dataclass(frozen=True)
class Case:
    title: str
    gt: str
    tracks: str
    is_held_out: bool = False  # no weight was chosen with it in view
    scoring: dict[str, str] = field(default_factory=dict)  # options for finding the switches
    targets: tuple[float, float] | None = None  # of the recall, for each budget


def _case(title: str, folder: str, tracker: str, **more) -> Case:
    return Case(title, f"{folder}/gt", f"{folder}/trackers/{tracker}", **more)


CASES = (
    _case("MOT17 half-val, BoostTrack", "mot17-halfval", "BoostTrack", targets=(0.45, 0.75)),
    _case("The same, interpolated", "mot17-halfval", "BoostTrack_post_gbi"),
    _case("SportsMOT, POSE-TRACK", "sportsmot", "POSE-TRACK", targets=(0.70, 0.96)),
    _case("KITTI, CIWT", "kitti", "CIWT"),
    _case("MOT15, MPNTrack", "mot15", "MPNTrack"),
    _case("BDD100K, QDTrack", "bdd100k", "qdtrack"),
    _case("KITTI-MOTS, Track R-CNN (masks)", "kitti-mots", "track_rcnn"),
    Case(
        "Two flies, SLEAP (poses)", "sleap/flies-clip/clip.2node.slp", "sleap/flies-clip/clip.predictions.slp"
    ),
    _case("MOT17 train, MPNTrack", "mot17", "MPNTrack", is_held_out=True),
    _case("MOT20-01, MPNTrack", "mot20", "MPNTrack", is_held_out=True),
    _case("MOTS20-05, Track R-CNN (masks)", "mots", "track_rcnn", is_held_out=True),
    _case("KITTI, 3D-MOT", "kitti", "3D-MOT-hailanyi", is_held_out=True),
    _case("MOT17 train, BoT-SORT", "mot17", "BoT-SORT", is_held_out=True, scoring={"missing": "skip"}),
    _case(
        "MultiviewX (points)", "multiviewx", "segnet", is_held_out=True, scoring={"protocol": "multiviewx"}
    ),
)


def recall_and_precision(suspects: pl.DataFrame, switches: pl.DataFrame) -> tuple[float, float]:
    sides = switches.with_row_index("switch").unpivot(
        ["previous", "pred"], index=["switch", "sequence", "frame"], value_name="track"
    )
    near = suspects.with_row_index("suspect").join(sides, on=["sequence", "track"])
    near = near.filter((pl.col("frame") - pl.col("frame_right")).abs() <= WITHIN)
    return near["switch"].n_unique() / switches.height, near["suspect"].n_unique() / max(1, suspects.height)


def right_joins(joins: pl.DataFrame, timeline: pl.DataFrame) -> tuple[int, int]:
    """Of those whose two tracks are both matched at some time: how many are right, and how many there are."""
    by_track = timeline.drop_nulls("pred").sort("first").group_by("sequence", "pred")
    objects = by_track.agg(opening=pl.col("gt").first(), closing=pl.col("gt").last())
    judged = joins.join(objects, left_on=["sequence", "track"], right_on=["sequence", "pred"])
    judged = judged.join(objects, left_on=["sequence", "joins"], right_on=["sequence", "pred"])
    return int((judged["opening"] == judged["closing_right"]).sum()), judged.height


def main(data: Path) -> int:
    print(
        "| Tracks | Held out | Switches | Recall, 1x | Precision, 1x | Recall, 3x | Precision, 3x | Joins right |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    missed = []
    for case in CASES:
        why = ts.explain(data / case.gt, data / case.tracks, **case.scoring)
        checked = ts.check(data / case.tracks)
        switches = why.events.filter(kind="switch")
        found = [recall_and_precision(checked.suspects.head(n * switches.height), switches) for n in BUDGETS]
        shares = " | ".join(f"{share:.0%}" for pair in found for share in pair)
        right, judged = right_joins(checked.joins, why.timeline)
        held_out = "yes" if case.is_held_out else ""
        print(
            f"| {case.title} | {held_out} | {switches.height} | {shares} | {right} of {judged} |", flush=True
        )
        for (recall, _), target in zip(found, case.targets or (), strict=False):
            if recall < target:
                missed.append(f"{case.title}: {recall:.1%} is under the target of {target:.0%}.")
    print("", *missed or ["Every target is met."], sep="\n")
    return 1 if missed else 0


if __name__ == "__main__":
    warnings.simplefilter("ignore", ts.InputWarning)
    sys.exit(main(Path(sys.argv[1])))
