"""KITTI's tracking text: frame, id, class, truncation, occlusion, angle, a 2D box, and maybe a 3D box and a score."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from trackscore.arrays import Floats, Mask
from trackscore.errors import InputError
from trackscore.formats.benchmarks.seqinfo import KITTI_FOLDERS, seqmap_length
from trackscore.formats.declaration import FIRST_ROW, TEXT_FILE, FolderLayout, Format, marked_by
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import UNREAD_SHAPES, ReadOptions
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry.boxes import IMAGE_BOX
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.names import Names
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

if TYPE_CHECKING:
    from trackscore.formats.text.cells import Cells

_CLASS, _TRUNCATION, _OCCLUSION, _BOX, _BOX_3D, _SCORE = 2, 3, 4, 6, 10, 17
_EDGES = ("left", "top", "right", "bottom")
_SOLID = ("height", "width", "length", "camera x", "camera y", "camera z", "rotation")

_FRAME_AND_ID = FIRST_ROW + rb"(?:[-+.\d]+[ \t,]+){2}"
_WHOLE_ROW = _FRAME_AND_ID + rb"[A-Za-z]\w*(?:[ \t,]+[-+.\w]+){14}"
# Other tables also have a word in the third of ten columns, so the class and both levels must be KITTI's.
_SHORT_ROW = (
    _FRAME_AND_ID + rb"(?i:car|van|truck|pedestrian|person|person_sitting|cyclist|tram|misc|dontcare)"
    rb"[ \t,]+(?:-10*|[0-2])(?:\.\d*)?[ \t,]+(?:-10*|[0-3])(?:\.0*)?(?:[ \t,]+[-+.\w]+){5}"
)


def read_kitti(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    from trackscore.formats.text.reader import headless_cells

    length = seqmap_length(path, "evaluate_tracking.seqmap")
    origin = Origin(str(path), "line", "kitti", length, first_frame=0)
    # Many trackers end each line with a space, which would cost the file the fast path.
    content = path.read().replace(b" \n", b"\n")
    is_short = re.match(_SHORT_ROW, content) and not re.match(_WHOLE_ROW, content)
    cells = headless_cells(content, options, origin, _BOX_3D if is_short else _SCORE)
    columns = Columns(origin, cells.lines)
    classes = _classes(cells)
    region = classes.among(frozenset({"dontcare"}))
    ids = cells.column("id", 1)
    boxes = columns.coordinates(_numbers(cells, _BOX, _EDGES), "box", (4,), "a box")
    if is_short:
        _refuse_other_columns(cells, boxes)
    attributes: dict[str, Floats | Mask] = {"region": region}
    for name, at in (("truncation", _TRUNCATION), ("occlusion", _OCCLUSION)):
        attributes[name] = columns.reals(cells.column(name, at), name)
    if options.shapes == Boxes3D.kind:
        attributes |= dict(zip(IMAGE_BOX, boxes.T, strict=True))
    elif cells.width >= _SCORE and (cells.numbers(_BOX_3D) > 0).any():
        origin = replace(origin, facts={UNREAD_SHAPES: Boxes3D.kind})
    rows = build_rows(
        origin,
        frame=cells.column("frame", 0),
        # To KITTI, every negative id is none.
        ids=np.where(region | (cells.numbers(1) < 0), -1, ids),
        shapes=_upright(cells, region) if options.shapes == Boxes3D.kind else boxes,
        form="boxes3d" if options.shapes == Boxes3D.kind else "xyxy",
        score=cells.column("score", _SCORE) if cells.width > _SCORE else None,
        label=classes.codes,
        source_line=cells.lines,
        duplicates=options.duplicates,
    )
    in_file = cells.lines.searchsorted(rows.source_line)
    attributes = {name: column[in_file] for name, column in attributes.items()}
    return {"": replace(rows, labels=classes.take(in_file), flags=attributes)}


def _refuse_other_columns(cells: "Cells", boxes: Floats) -> None:
    """A 2D tracker may stop after the box. But a row that lacks an earlier column is short too."""
    inverted = (boxes[:, 2:] < boxes[:, :2]).any(axis=1)
    if inverted.mean() > 0.5:
        raise InputError(
            f"{cells.origin.at(int(cells.lines[inverted.argmax()]))}: {cells.width} columns, and columns 7 to 10 "
            "are not a box's left, top, right and bottom. KITTI's rows begin: frame id class truncation "
            "occlusion angle left top right bottom."
        )


def _classes(cells: "Cells") -> Names:
    """Each spelling is looked at once, which saves a fifth of the time to read a file."""
    import polars as pl

    words = cells.columns[_CLASS].cast(pl.String).fill_null("")
    first = words.arg_unique().to_numpy()
    spellings = words.gather(first)
    meanings = ["car" if word == "car_2" else word for word in map(str.lower, spellings)]
    names = Columns(cells.origin, cells.lines[first]).names(meanings, "class")
    return names.take(words.cast(pl.Enum(spellings)).to_physical().to_numpy().astype(np.int64))


def _numbers(cells: "Cells", first: int, names: tuple[str, ...]) -> Floats:
    return np.column_stack([cells.column(name, at) for at, name in enumerate(names, first)])


def _upright(cells: "Cells", region: Mask) -> Floats:
    """KITTI gives the middle of the bottom face, in a camera whose y points down and whose z points ahead."""
    if cells.width < _SCORE:
        raise InputError(
            f"{cells.origin.at(int(cells.lines[0]))}: --similarity iou3d needs 3D boxes (columns 11 to 17), but "
            f"the row has {cells.width} columns. Leave the option out to score the 2D boxes."
        )
    height, width, length, x, y, z, rotation = _numbers(cells, _BOX_3D, _SOLID).T
    if not region.all() and (height[~region] <= 0).all():
        raise InputError(
            f"{cells.origin.at(int(cells.lines[region.argmin()]))}: --similarity iou3d needs 3D boxes, but no "
            f"row has a positive height (column {_BOX_3D + 1}). Leave the option out to score the 2D boxes."
        )
    return np.column_stack([x, z, height / 2 - y, length, width, height, -rotation])


KITTI = Format(
    "kitti",
    "KITTI's tracking text",
    file_types=(TEXT_FILE,),
    claim=marked_by(_WHOLE_ROW + b"|" + _SHORT_ROW),
    read=read_kitti,
    layout=FolderLayout(gt_folders=KITTI_FOLDERS[:1]),
)
