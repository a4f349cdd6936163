"""Ultralytics' `save_txt` labels: a file per frame, with rows of `class cx cy w h [conf] [id]` in fractions."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.declaration import Children, Claim, FileGroups, FolderLayout, Format
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.building import build_rows
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

_FRAME_FILE = re.compile(r"(.*?)[_-]?([0-9]{1,18})\.txt", re.IGNORECASE | re.DOTALL)
_BOX_ONLY, _BOTH = 5, 7
_FILES_TO_JUDGE_BY = 3
_FRACTION = 1.5  # a box may overhang the image


def _label_files(children: Children) -> tuple[Claim, dict[str, list[InputPath]]]:
    """The numbered text files of each video in a folder, and whether they hold labels."""
    videos: dict[str, list[InputPath]] = {}
    for name, path in children.items():
        if not path.is_folder and (match := _FRAME_FILE.fullmatch(name)):
            videos.setdefault(match[1], []).append(path)
    # Frames without detections may have empty files.
    starts = (path.read(256).removeprefix(b"\xef\xbb\xbf").split() for v in videos.values() for path in v)
    are_labels = any(map(_is_label, islice(filter(None, starts), _FILES_TO_JUDGE_BY)))
    return Claim.LIKELY if are_labels else Claim.NONE, videos


def read_labels(files: Sequence[InputPath], options: ReadOptions) -> Rows:
    frames, numbers, labels, lasts, places = array("q"), array("d"), [], [], []
    for path, frame, line, row in _rows(files):
        try:
            if not _BOX_ONLY <= len(row) <= _BOTH:
                raise ValueError
            numbers.extend([*map(float, row[1:]), np.nan, np.nan][: _BOTH - 1])
        except ValueError:
            raise InputError(
                f"{path}, line {line}: expected class, centre x, centre y, width, height, [confidence] "
                f"and id; found {quoted(' '.join(row))}."
            ) from None
        frames.append(frame)
        labels.append(row[0])
        lasts.append(row[-1])
        places.append(f"{path.name} line {line}")
    table = np.array(numbers).reshape(-1, _BOTH - 1)
    sixth, seventh = table[:, 4], table[:, 5]
    # Frames without a confirmed track lack the id, so a sixth cell is a confidence or an id.
    scored = not np.isnan(seventh).all() or bool(((sixth > 0) & (sixth < 1)).any())
    untracked = np.isnan(seventh if scored else sixth)
    origin = Origin(str(files[0].parent), format="ultralytics", normalised=True, places=tuple(places))
    return build_rows(
        origin,
        frame=np.array(frames),
        # As text, since a float would round a large id.
        ids=np.where(untracked, "", np.array(lasts, dtype=object)),
        shapes=table[:, :4],
        form="cxcywh",
        score=sixth if scored else None,
        label=labels,
        duplicates=options.duplicates,
    )


def _is_label(cells: list[bytes]) -> bool:
    try:
        box = [float(cell) for cell in cells[1:_BOX_ONLY]]
    except ValueError:
        return False
    # MOTChallenge text has a whole id where these have the centre.
    return len(box) == 4 and all(abs(value) <= _FRACTION for value in box) and box[0] % 1 > 0


def _rows(files: Sequence[InputPath]) -> Iterator[tuple[InputPath, int, int, list[str]]]:
    """Each row's file, frame, line and cells."""
    lines = 0
    for path in files:
        match, text = _FRAME_FILE.fullmatch(path.name), path.text()
        assert match is not None
        lines += text.count("\n") or text.count("\r")
        limits.refuse_past(limits.LOOSE_ROWS, lines, "rows", str(path.path if path.member else path.parent))
        for number, line in enumerate(text.splitlines(), start=1):
            if row := line.split(maxsplit=_BOTH):
                yield path, int(match[2]), number, row


ULTRALYTICS = Format(
    "ultralytics",
    "Ultralytics' labels",
    layout=FolderLayout(sequence_folders=("labels",), groups=FileGroups(_label_files, read_labels)),
)
