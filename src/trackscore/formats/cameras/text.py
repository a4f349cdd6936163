"""Text without a header that holds all cameras or sequences in one file: AI City's boxes, and positions on a grid."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.cameras.regions import FOLDER
from trackscore.formats.declaration import TEXT_FILE, Claim, FolderLayout, Format, Glance, Sequences, always
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.grid import number_or_nan
from trackscore.formats.tables.table import Table
from trackscore.tracks.columns import Columns
from trackscore.tracks.labelled import NEGATIVE_FRAMES
from trackscore.tracks.origin import Origin

if TYPE_CHECKING:
    from trackscore.formats.text.cells import Cells

_AI_CITY = ("camera", "id", "frame", "left", "top", "width", "height")
_LARGEST_SCORE = 1.5
_TITLE_WORDS = 4
_NO_BOX = [-1.0] * 4


def read_cityflow(path: InputPath, options: ReadOptions) -> Sequences:
    """The world position after the box is not used."""
    cells = _cells(path, options, CITYFLOW, len(_AI_CITY))
    columns = {role: cells.column(role, at) for at, role in enumerate(_AI_CITY) if at}
    if (columns["height"] <= _LARGEST_SCORE).all():
        raise InputError(
            f"{cells.origin.at(int(cells.lines[0]))}: column 7 must be a height in pixels, but holds no number above "
            f"{_LARGEST_SCORE}. The columns are: {' '.join(_AI_CITY)}."
        )
    cells.refuse_grouped_thousands({role: at for at, role in enumerate(_AI_CITY)}, marks=",")
    columns["sequence"] = _numbers_of(cells, "camera")
    return Table(cells.origin, columns, cells.lines).sequences(options.duplicates)


def read_grid(path: InputPath, options: ReadOptions) -> Sequences:
    """TrackTacular's rows are sequence,frame,id,-1,-1,-1,-1,score,x,y,-1. EarlyBird's lack the sequence."""
    cells = _cells(path, options, WILDTRACK, 9)
    first = int(cells.numbers(2)[0] != -1)
    places = {"frame": first, "id": first + 1, "score": first + 6, "x": first + 7, "y": first + 8}
    has_box = np.any([cells.numbers(at) != -1 for at in range(first + 2, first + 6)], axis=0)
    if has_box.any() or cells.width <= places["y"]:
        raise InputError(
            f"{cells.origin.at(int(cells.lines[has_box.argmax()]))}: the rows must all be "
            "sequence,frame,id,-1,-1,-1,-1,score,x,y,-1, or all lack the sequence."
        )
    if options.is_truth:
        del places["score"]
    columns = {role: cells.column(role, at) for role, at in places.items()}
    columns["sequence"] = _numbers_of(cells, "sequence") if first else np.zeros(len(cells.lines), dtype=int)
    sequences = Table(cells.origin, columns, cells.lines).sequences(options.duplicates)
    if not options.is_truth:
        return sequences
    # TrackTacular scores each sequence at every frame number that any of them labels.
    labelled = np.unique(np.concatenate([rows.frames() for rows in sequences.values()]))
    return {
        name: replace(
            rows, origin=replace(rows.origin, facts={NEGATIVE_FRAMES: np.setdiff1d(labelled, rows.frame)})
        )
        for name, rows in sequences.items()
    }


def _cells(path: InputPath, options: ReadOptions, format: Format, width: int) -> "Cells":
    from trackscore.formats.text.reader import headless_cells

    content = path.read().removeprefix(b"\xef\xbb\xbf")
    return headless_cells(content, options, Origin(str(path), "line", format.name), width)


def _numbers_of(cells: "Cells", role: str) -> np.ndarray:
    """The first column, in which 6, 006 and 6.000000 are the same."""
    numbers = cells.numbers(0)
    is_odd = ~((numbers >= 0) & (numbers < 2**53) & (numbers == np.floor(numbers)))
    cause = f"the {role} (column 1) must be a whole number"
    Columns(cells.origin, cells.lines).refuse(is_odd, cells.plain(0) if is_odd.any() else numbers, cause)
    return numbers.astype(np.int64)


def _first_rows(glance: Glance) -> list[list[float]]:
    """Below any title. Nothing if the file has a header."""
    lines = glance.start.decode("utf-8-sig", errors="replace").replace("\u2212", "-").splitlines()
    spoken = (line for line in lines if not line.lstrip().startswith("#"))
    cells = (re.findall(r'[^\s;"]+' if ";" in line else r'[^\s,"]+', line) for line in spoken)
    rows = [[number_or_nan(cell) for cell in row] for row in cells if len(row) > _TITLE_WORDS]
    return rows[:5] if rows and not np.isnan(rows[0]).mean() > 0.5 else []


def _has_ai_city_columns(glance: Glance) -> bool:
    """The seventh is a height, where MOTChallenge text has a score or a flag."""
    return any(len(row) >= len(_AI_CITY) and row[6] > _LARGEST_SCORE for row in _first_rows(glance))


def _claim_cityflow(glance: Glance) -> Claim:
    """Other benchmarks and users' own data have these columns too, so it takes the regions of interest as well."""
    is_truth = glance.path.stem.startswith("ground_truth") and _has_ai_city_columns(glance)
    return Claim.CERTAIN if is_truth and FOLDER in glance.path.parent.children() else Claim.NONE


def _has_grid_columns(glance: Glance) -> bool:
    return any(len(row) >= 9 and _NO_BOX in (row[2:6], row[3:7]) for row in _first_rows(glance)[:1])


def _claim_grid(glance: Glance) -> Claim:
    """Without the sequence, the rows are MOTChallenge's positions in the world."""
    is_named = glance.path.stem in ("mota_gt", "mota_pred") and _has_grid_columns(glance)
    return Claim.CERTAIN if is_named and _first_rows(glance)[0][2] != -1 else Claim.NONE


CITYFLOW = Format(
    "cityflow",
    "AI City text (camera, id, frame, left, top, width, height)",
    file_types=(TEXT_FILE,),
    claim=_claim_cityflow,
    fits=_has_ai_city_columns,
    read=read_cityflow,
    may_name_sequences=always,
    layout=FolderLayout(one_file_for_all=True),
)
WILDTRACK = Format(
    "wildtrack",
    "positions on the grid of WILDTRACK or MultiviewX",
    file_types=(TEXT_FILE,),
    claim=_claim_grid,
    fits=_has_grid_columns,
    read=read_grid,
    may_name_sequences=always,
    layout=FolderLayout(one_file_for_all=True),
)
