"""Things to score: the two-player example, and seeded generators of boxes and of similarity matrices."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from support.shared import EXAMPLES
from trackscore.arrays import Floats
from trackscore.matching.sequence import MOTSequence
from trackscore.tracks.api import Tracks

FRAME, ID, BOX, SCORE, CLASS, VISIBILITY = 0, 1, slice(2, 6), 6, 7, 8
TWO_PLAYERS = EXAMPLES / "two-players" / "gt.txt", EXAMPLES / "two-players" / "tracker.txt"

# Sums of these tie exactly, or miss by a rounding error, and several sit on a threshold or an alpha.
_TIED_VALUES = (
    (1.0,),
    (0.5, 1.0),
    (0.25, 0.5, 0.75, 1.0),
    (1 / 3, 0.5, 2 / 3, 1.0),
    tuple(k / 10 for k in range(1, 11)),
    tuple(k / 20 for k in range(1, 21)),
    (0.6, 0.6 + 1e-16, 0.6 + 1e-13, 0.6 + 4e-10, 0.6 + 2e-9),
)


@dataclass(frozen=True, eq=False)
class Scene:
    """One sequence as MOTChallenge rows: frame, id, x, y, w, h, flag or score, class, visibility."""

    gt: Floats  # (rows, 9)
    pred: Floats  # (rows, 9)
    length: int

    def tracks(self) -> tuple[Tracks, Tracks]:
        """Both sides in memory. Only the ground truth has classes."""
        gt, pred = (
            Tracks(frame=rows[:, FRAME], id=rows[:, ID], xywh=rows[:, BOX], score=rows[:, SCORE], label=label)
            for rows, label in ((self.gt, self.gt[:, CLASS].astype(int)), (self.pred, None))
        )
        return gt, pred

    def write(self, folder: Path) -> tuple[Path, Path]:
        """Write `gt.txt` and `pred.txt`, and return them."""
        return _write(folder / "gt.txt", self.gt), _write(folder / "pred.txt", self.pred)


def write_benchmark(folder: Path, scenes: Mapping[str, Scene]) -> tuple[Path, Path]:
    """Write `gt/NAME/gt/gt.txt`, `gt/NAME/seqinfo.ini` and `tracker/NAME.txt`; return the two folders."""
    gt, pred = folder / "gt", folder / "tracker"
    for name, scene in scenes.items():
        _write(gt / name / "gt" / "gt.txt", scene.gt)
        _write(pred / f"{name}.txt", scene.pred)
        (gt / name / "seqinfo.ini").write_text(f"[Sequence]\nname={name}\nseqLength={scene.length}\n")
    return gt, pred


def two_players() -> Scene:
    """Two objects and two tracks that swap twice: HOTA 0.562, MOTA 0.3125, IDF1 20/31, 8 switches."""
    gt, pred = (np.loadtxt(path, delimiter=",")[:, :9] for path in TWO_PLAYERS)
    return Scene(gt, pred, 8)


def grid_scene(
    seed: int, *, frames: int = 8, objects: int = 5, cells: int = 3, distractors: bool = False
) -> Scene:
    """Boxes on a grid `cells` wide, so that duplicates and ties are common; with gaps and shuffled rows."""
    rng = np.random.default_rng(seed)

    def side(n_ids: int) -> Floats:
        present = (rng.random((frames, n_ids)) < 0.8) & (rng.random((frames, 1)) < 0.9)
        frame, track = np.nonzero(present)
        corner, size = rng.integers(0, cells, (len(frame), 2)), rng.integers(2, 4, (len(frame), 2))
        return rng.permutation(_rows(frame + 1, track + 1, 10.0 * np.hstack([corner, size])))

    gt, pred = side(objects), side(max(1, objects + rng.integers(-2, 4)))
    pred[:, CLASS:] = -1
    if distractors:
        gt[:, CLASS] = rng.choice([1, 1, 1, 1, 1, 1, 2, 3, 6, 7, 8, 12], len(gt))
        gt[:, SCORE] = rng.random(len(gt)) < np.where(gt[:, CLASS] == 1, 0.9, 0.1)
    return Scene(gt, pred, frames)


def walking_scene(seed: int, *, frames: int = 40, objects: int = 8, duplicates: float = 0.0) -> Scene:
    """People who walk, and a tracker with jitter, misses, false boxes, switches and a share of duplicates."""
    rng = np.random.default_rng(seed)
    frame, person = np.divmod(np.arange(frames * objects), objects)
    start, pace = rng.uniform(0, 70 * objects**0.5, (objects, 2)), rng.normal(0, 2, (objects, 2))
    size = rng.uniform((30, 80), (50, 120), (objects, 2))
    boxes = np.hstack([start[person] + pace[person] * frame[:, None], size[person]])
    gt = _rows(frame + 1, person + 1, boxes.round(1))

    switches = (rng.random((frames, objects)) < 0.03).cumsum(axis=0).ravel()
    found = _rows(frame + 1, person + 1 + objects * switches, boxes + rng.normal(0, 3, boxes.shape))
    extra = found.copy()
    extra[:, ID] += found[:, ID].max()
    extra[rng.random(len(extra)) < 0.05 / (0.05 + duplicates), 2] += 200
    pred = np.vstack([found[rng.random(len(found)) < 0.9], extra[rng.random(len(extra)) < 0.05 + duplicates]])
    pred[:, SCORE], pred[:, CLASS:] = rng.uniform(0.1, 1, len(pred)), -1
    return Scene(gt, pred[np.argsort(pred[:, FRAME], kind="stable")].round(2), frames)


def tied_matrix(rng: np.random.Generator, shape: tuple[int, int]) -> Floats:
    """Similarities with many zeros, few distinct values, and sometimes repeated rows and columns."""
    kind = rng.integers(len(_TIED_VALUES) + 1)
    values = rng.choice(_TIED_VALUES[kind], shape) if kind < len(_TIED_VALUES) else rng.random(shape)
    matrix = values * (rng.random(shape) < rng.choice([0.3, 0.6, 1, 2 / max(1, *shape)]))
    for axis, size in enumerate(shape):
        if size and rng.random() < 0.3:
            matrix = matrix.take(rng.integers(size, size=size), axis=axis)
    return matrix


def tied_sequence(seed: int, *, frames: int = 6, objects: int = 5, tracks: int = 6) -> MOTSequence:
    """Arbitrary ids in arbitrary order, a `tied_matrix` per timestep, and timesteps with a side empty."""
    rng = np.random.default_rng(seed)

    def side(n_ids: int) -> list[np.ndarray]:
        ids = rng.choice(10 * n_ids, n_ids, replace=False) - n_ids
        shares = rng.choice([0, 0.5, 0.8, 1], frames, p=[0.1, 0.2, 0.4, 0.3])
        return [rng.permutation(ids[rng.random(n_ids) < share]) for share in shares]

    gt, pred = side(objects), side(tracks)
    return MOTSequence(gt, pred, [tied_matrix(rng, (len(g), len(p))) for g, p in zip(gt, pred, strict=True)])


def _rows(frame: np.ndarray, track: np.ndarray, boxes: Floats) -> Floats:
    return np.column_stack([frame, track, boxes, np.ones((len(frame), 3))])


def _write(path: Path, rows: Floats) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (",".join(repr(value).removesuffix(".0") for value in row) + "\n" for row in rows.tolist())
    path.write_text("".join(lines))
    return path
