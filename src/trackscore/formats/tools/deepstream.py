"""DeepStream's KITTI-like output: `<app>_<stream>_<frame>.txt`, with rows of `class [id] 0.0 0 0.0 box ...`."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from trackscore.formats.declaration import FileGroups, FolderLayout, Format
from trackscore.formats.files.paths import InputPath
from trackscore.formats.frame_files import FrameRows, claimed_files
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.rows import Rows

# A class may be several words, or none. The detector's files lack the id, and old versions the confidence.
_ROW = (
    r"(?P<label>(?:[^\s,;]+ )*?)(?:(?P<id>-?\d+) )?0\.0+ 0 0\.0+ (?P<box>(?:\S+ ){4})(?:\S+ ){7}(?P<score>\S+ )?"
    r"(?:\S+ ){0,3}"
)
_EXPECTED = "class, [id], 0.0 0 0.0, left, top, right, bottom, seven numbers and [confidence]"
_UNTRACKED = str(2**64 - 1)


def is_deepstream(path: InputPath, cells: list[str]) -> bool:
    # A sequence in KITTI's tracking text has a frame and an id before the class.
    if "0.0" not in cells or (cells[0].isdecimal() and cells[1:2] != ["0.0"] and cells[2:3] != ["0.0"]):
        return False
    return _parts(cells) is not None


def read_deepstream(files: Sequence[InputPath], options: ReadOptions) -> Rows:
    text = FrameRows.read(files, "deepstream").described(first_frame=0)
    ids, labels, numbers = [], [], []
    for row, cells in enumerate(text.cells()):
        if not (parts := _parts(cells)):
            raise text.error(row, _EXPECTED)
        ids.append("" if parts["id"] in (None, _UNTRACKED) else parts["id"])
        labels.append(parts["label"].strip())
        numbers.append(text.numbers(row, [*parts["box"].split(), parts["score"] or "nan"], _EXPECTED))
    table = np.array(numbers).reshape(-1, 5)
    score = None if np.isnan(table[:, 4]).all() else table[:, 4]
    return text.built(options, ids, labels, shapes=table[:, :4], form="xyxy", score=score)


def _parts(cells: list[str]) -> re.Match[str] | None:
    return re.fullmatch(_ROW, " ".join(cells) + " ")


DEEPSTREAM = Format(
    "deepstream",
    "DeepStream's KITTI output",
    layout=FolderLayout(groups=FileGroups(partial(claimed_files, is_own=is_deepstream), read_deepstream)),
)
