"""The text of MOTS and KITTI-MOTS: frame, id, class, image height and width, and a run-length encoded mask."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from trackscore.formats.benchmarks.seqinfo import KITTI_FOLDERS, seqmap_length
from trackscore.formats.declaration import FIRST_ROW, TEXT_FILE, FolderLayout, Format, marked_by
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import Columns
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

if TYPE_CHECKING:
    from trackscore.formats.text.cells import Cells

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
    classes, masks = whole_numbers(cells, 2, "class", columns), masks_in(cells, 3, columns)
    region = classes == _IGNORE
    last_frame = seqmap_length(path, "evaluate_mots.seqmap")
    if last_frame is not None or (classes == _CAR).any():
        # TrackEval takes the seqmap's count for the number of the last frame.
        length = None if last_frame is None else last_frame + 1
        origin = replace(origin, format="kitti-mots", length=length, first_frame=0)
    rows = build_rows(
        replace(origin, image_size=tuple(masks[0]["size"][::-1])),
        frame=frame,
        ids=np.where(region, -1, ids),
        shapes=masks,
        form="masks",
        label=classes,
        source_line=cells.lines,
        duplicates=options.duplicates,
    )
    return {"": replace(rows, flags={"region": region[cells.lines.searchsorted(rows.source_line)]})}


def masks_in(cells: "Cells", first: int, columns: Columns) -> list[dict[str, Any]]:
    """From three columns: the image's height, its width and the mask."""
    sides = [
        whole_numbers(cells, first + at, f"image {side}", columns)
        for at, side in enumerate(("height", "width"))
    ]
    sizes = np.column_stack(sides).astype(np.int64).tolist()
    return [
        {"size": size, "counts": text} for size, text in zip(sizes, cells.columns[first + 2], strict=True)
    ]


def whole_numbers(cells: "Cells", at: int, name: str, columns: Columns) -> NDArray[Any]:
    column = cells.column(f"the {name}", at)
    fits = (np.abs(column) < 2**31) & (np.floor(column) == column)
    columns.refuse(~fits, column, f"the {name} must be a whole number")
    return column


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
