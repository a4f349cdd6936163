"""The labels of JDE, FairMOT and DarkLabel: a file for each frame, with rows of `class id cx cy w h` in fractions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from trackscore.formats.benchmarks.seqinfo import SEQINFO, with_seqinfo
from trackscore.formats.declaration import FileGroups, FolderLayout, Format
from trackscore.formats.files.paths import InputPath
from trackscore.formats.frame_files import FrameRows, claimed_files, is_box_in_fractions
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.rows import Rows
from trackscore.tracks.whole_pixels import scaled_to_pixels

_FOLDER = "labels_with_ids"
_EXPECTED = "class, id, centre x, centre y, width and height"
_WIDTH = 6


def is_labels_with_ids(path: InputPath, cells: list[str]) -> bool:
    if not _has_whole_id_and_box(cells):
        return False
    if _FOLDER in str(path.parent):
        return True
    # MOTChallenge text in fractions has such rows too. There the first cell changes, and the ids come again.
    rows = [row for line in path.text().splitlines() if (row := line.split())]
    if any(len(row) != _WIDTH for row in rows):
        return False
    classes, ids = ({row[at] for row in rows} for at in (0, 1))
    return len(classes) == 1 or len(ids) == len(rows)


def read_labels_with_ids(files: Sequence[InputPath], options: ReadOptions) -> Rows:
    text = FrameRows.read(files, "labels-with-ids")
    ids, labels, numbers = [], [], []
    for row, cells in enumerate(text.cells()):
        if len(cells) != _WIDTH or not cells[1].removeprefix("-").isdecimal():
            raise text.error(row, _EXPECTED)
        labels.append(cells[0])
        ids.append(cells[1])
        numbers.append(text.numbers(row, cells[2:], _EXPECTED))
    if seqinfo := _seqinfo(files[0].parent):
        text = replace(text, origin=with_seqinfo(text.origin, seqinfo))
    rows = text.built(options, ids, labels, shapes=np.array(numbers).reshape(-1, 4), form="cxcywh")
    if size := rows.origin.image_size:
        return replace(rows, geometry=scaled_to_pixels(rows.geometry, size))
    return replace(rows, origin=replace(rows.origin, normalised=True))


def _has_whole_id_and_box(cells: list[str]) -> bool:
    is_whole = len(cells) == _WIDTH and all(cell.removeprefix("-").isdecimal() for cell in cells[:2])
    # Whole numbers throughout are a tiny box in pixels.
    return is_whole and is_box_in_fractions(cells[2:]) and not all(cell.isdecimal() for cell in cells[2:])


def _seqinfo(folder: InputPath) -> InputPath | None:
    """In the sequence's folder, or at the same place in the tree `images` that lies beside the labels."""
    sequence = folder.parent if folder.name in ("img1", _FOLDER) else folder
    if seqinfo := sequence.child(SEQINFO):
        return seqinfo
    parts = sequence.path.absolute().parts
    if sequence.member is not None or _FOLDER not in parts:
        return None
    twin = sequence.path.joinpath(*("images" if part == _FOLDER else part for part in parts))
    return InputPath(twin, is_folder=True).child(SEQINFO)


LABELS_WITH_IDS = Format(
    "labels-with-ids",
    "labels_with_ids",
    layout=FolderLayout(
        frame_folders=(_FOLDER, "img1"),
        groups=FileGroups(partial(claimed_files, is_own=is_labels_with_ids), read_labels_with_ids),
    ),
)
