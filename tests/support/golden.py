"""Values recorded from reference programs, and the inputs that they were given."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from support.scenes import Scene
from support.shared import ROOT, TUD_SEQUENCES, tud_files


@cache
def golden(name: str) -> Any:
    """The content of `tests/golden/NAME.json`."""
    return json.loads((ROOT / "tests" / "golden" / f"{name}.json").read_text(encoding="utf-8"))


TINY_CASES = tuple(golden("inputs")["tiny"])
GOLDEN_CASES = (*TUD_SEQUENCES, *TINY_CASES)


@cache
def golden_scene(case: str) -> Scene:
    """One of `GOLDEN_CASES`, with every row a scored pedestrian."""
    if case in TINY_CASES:
        given = golden("inputs")["tiny"][case]
        sides = [np.array(given[side], dtype=float).reshape(-1, 6) for side in ("gt", "pred")]
    else:
        given = golden("inputs")["tud"][case]
        sides = [_first_columns(path) for path in tud_files(case)]
    gt, pred = (np.hstack([rows, np.ones((len(rows), 3))]) for rows in sides)
    return Scene(gt, pred, given["num_frames"])


def _first_columns(path: Path) -> np.ndarray:
    return np.loadtxt(path, delimiter=",", usecols=range(6))
