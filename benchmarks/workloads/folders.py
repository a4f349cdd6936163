"""Scenes to and from MOTChallenge's folder layout."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from benchmarks.workloads.scene import Scene, Side


class AbsentDataError(Exception):
    """A row needs files that are not on this machine."""


@dataclass(frozen=True)
class Folders:
    gt: Path  # <sequence>/gt/gt.txt and <sequence>/seqinfo.ini
    pred: Path  # <sequence>.txt
    benchmark: str  # whose rules the peers apply; MOT15 has no classes and no distractors


def mot17(data: Path) -> Folders:
    """MOT17's 21 training sequences, with MPNTrack's results."""
    return _present(Folders(data / "mot17/gt", data / "mot17/trackers/MPNTrack", "MOT17"))


def published(data: Path, benchmark: str, tracker: str) -> Folders:
    """A benchmark in its own format and layout."""
    return _present(Folders(data / benchmark / "gt", data / benchmark / "trackers" / tracker, benchmark))


def _present(folders: Folders) -> Folders:
    for folder in (folders.gt, folders.pred):
        if not folder.is_dir():
            raise AbsentDataError(f"{folder} is absent")
    return folders


def read(folders: Folders) -> list[Scene]:
    """The ground truth that counts (its flag is not 0) and every prediction."""
    scenes = []
    for path in sorted(folders.pred.glob("*.txt")):
        gt = np.loadtxt(folders.gt / path.stem / "gt/gt.txt", delimiter=",")
        scenes.append(Scene(_side(gt[gt[:, 6] != 0]), _side(np.loadtxt(path, delimiter=","))))
    return scenes


def write(scene: Scene, root: Path) -> Folders:
    folders = Folders(root / "gt", root / "tracker", "MOT15")
    _write_side(scene.gt, folders.gt / "scene/gt/gt.txt")
    _write_side(scene.pred, folders.pred / "scene.txt")
    (folders.gt / "scene/seqinfo.ini").write_text(f"[Sequence]\nseqLength={scene.frames[-1]}\n")
    return folders


def _side(table: NDArray[np.float64]) -> Side:
    table = table[np.argsort(table[:, 0], kind="stable")]
    return Side(table[:, 0].astype(np.int64), table[:, 1].astype(np.int64), table[:, 2:6].copy())


def _write_side(side: Side, path: Path) -> None:
    path.parent.mkdir(parents=True)
    columns = {"frame": side.frame, "id": side.id, **dict(zip("xywh", side.xywh.T, strict=True))}
    pl.DataFrame(columns).with_columns(flag=1, label=1, visibility=1).write_csv(path, include_header=False)
