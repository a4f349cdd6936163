"""The text of MOTS and KITTI-MOTS: frame, id, class, image height and width, and a run-length encoded mask."""

from dataclasses import replace

import numpy as np

from trackscore.formats.benchmarks.seqinfo import KITTI_FOLDERS, seqmap_length
from trackscore.formats.declaration import FIRST_ROW, TEXT_FILE, FolderLayout, Format, marked_by
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import Columns
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

_ORDER = ("frame", "id", "class", "image height", "image width", "mask")
_CAR, _IGNORE = 1, 10


def read_mots(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    from trackscore.formats.text.dialect import SPACES, Dialect
    from trackscore.formats.text.reader import headless_cells

    origin = Origin(str(path), "line", "mots")
    # A mask may hold semicolons or look like a number, so nothing is left to be guessed from the first row.
    cells = headless_cells(path.read(), options, origin, len(_ORDER), Dialect(SPACES, None, 0, _ORDER))
    columns = Columns(origin, cells.lines)
    frame, ids = cells.column("frame", 0), cells.column("id", 1)
    classes, heights, widths = whole = [cells.column(f"the {_ORDER[at]}", at) for at in (2, 3, 4)]
    for name, column in zip(_ORDER[2:5], whole, strict=True):
        fits = (np.abs(column) < 2**31) & (np.floor(column) == column)
        columns.refuse(~fits, column, f"the {name} must be a whole number")
    region = classes == _IGNORE
    sizes = np.column_stack([heights, widths]).astype(np.int64).tolist()
    last_frame = seqmap_length(path, "evaluate_mots.seqmap")
    if last_frame is not None or (classes == _CAR).any():
        # TrackEval takes the seqmap's count for the number of the last frame.
        length = None if last_frame is None else last_frame + 1
        origin = replace(origin, format="kitti-mots", length=length, first_frame=0)
    rows = build_rows(
        replace(origin, image_size=(sizes[0][1], sizes[0][0])),
        frame=frame,
        ids=np.where(region, -1, ids),
        shapes=({"size": size, "counts": text} for size, text in zip(sizes, cells.columns[5], strict=True)),
        form="masks",
        label=classes,
        source_line=cells.lines,
        duplicates=options.duplicates,
    )
    return {"": replace(rows, flags={"region": region[cells.lines.searchsorted(rows.source_line)]})}


MOTS = Format(
    "mots",
    "MOTS text",
    file_types=(TEXT_FILE,),
    claim=marked_by(
        FIRST_ROW
        + rb"(?:-?\d+[ \t]+){5}(?!\d+(?:[eE]\d+)?(?:\s|\Z))[0-o]+(?:[ \t]+[-.\d]+)?[ \t]*(?:[\r\n]|\Z)"
    ),
    read=read_mots,
    layout=FolderLayout(gt_folders=KITTI_FOLDERS),
)
