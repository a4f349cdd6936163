"""Ultralytics' `save_txt` labels: a file per frame, with rows of `class cx cy w h [conf] [id]` in fractions."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.files import Entry
from trackscore.formats.reading import Reading
from trackscore.tracks.building import build_rows
from trackscore.tracks.rows import Origin, Rows
from trackscore.wording import quoted

_FRAME_FILE = re.compile(r"(.*?)[_-]?([0-9]{1,18})\.txt")
_BOX_ONLY, _BOTH = 5, 7
_FILES_TO_JUDGE_BY = 5
_FRACTION = 1.5  # a box may overhang the image


def label_files(children: Mapping[str, Entry]) -> dict[str, list[Entry]]:
    """The label files of each video in a folder, or nothing if this is no folder of labels."""
    videos: dict[str, list[Entry]] = {}
    for name, entry in children.items():
        if not entry.is_folder and (match := _FRAME_FILE.fullmatch(name)):
            videos.setdefault(match[1], []).append(entry)
    samples = [
        entry.read(4096) for files in list(videos.values())[:1] for entry in files[:_FILES_TO_JUDGE_BY]
    ]
    rows = [
        line.split() for sample in samples for line in sample.removeprefix(b"\xef\xbb\xbf").splitlines()[:3]
    ]
    try:
        boxes = np.array([[float(cell) for cell in row[1:_BOX_ONLY]] for row in rows if row])
    except ValueError:
        return {}
    # MOTChallenge text has a whole id where these have the centre.
    fractions = boxes.shape[1:] == (4,) and (np.abs(boxes) <= _FRACTION).all() and (boxes[:, 0] % 1).any()
    return videos if fractions else {}


def read_labels(files: Sequence[Entry], reading: Reading) -> Rows:
    frames, cells, places = [], [], []
    for entry in files:
        match = _FRAME_FILE.fullmatch(entry.name)
        assert match is not None
        for number, line in enumerate(entry.text().splitlines(), start=1):
            if row := line.split():
                if not _BOX_ONLY <= len(row) <= _BOTH:
                    raise InputError(
                        f"{entry}, line {number}: expected class, centre x, centre y, width, height, "
                        f"[confidence] and id; found {quoted(line)}."
                    )
                frames.append(int(match[2]))
                cells.append(row)
                places.append(f"{entry.name} line {number}")
        limits.refuse_past(limits.ROWS, len(cells), "rows", str(entry.parent))
    # Frames without a confirmed track lack the id, so a sixth cell is a confidence or an id.
    scored = any(
        len(row) == _BOTH or (len(row) > _BOX_ONLY and not _is_whole(row[_BOX_ONLY])) for row in cells
    )
    id_at = _BOX_ONLY + scored
    origin = Origin(str(files[0].parent), format="ultralytics", normalised=True, places=tuple(places))
    return build_rows(
        origin,
        frame=frames,
        ids=[row[id_at] if len(row) > id_at else "" for row in cells],
        boxes=[row[1:_BOX_ONLY] for row in cells],
        layout="cxcywh",
        score=[row[_BOX_ONLY] if len(row) > _BOX_ONLY else "nan" for row in cells] if scored else None,
        label=[row[0] for row in cells],
        duplicates=reading.duplicates,
    )


def _is_whole(cell: str) -> bool:
    return cell.partition(".")[2].strip("0") == ""
