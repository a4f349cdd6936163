"""The ground truth of VisDrone and UAVDT: MOTChallenge's first six columns, others of their own, and regions."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from trackscore.arrays import Floats
from trackscore.formats.declaration import (
    FIRST_ROW,
    TEXT_FILE,
    Children,
    Claim,
    FileGroups,
    FolderLayout,
    Format,
    Glance,
    Sequences,
    always,
)
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.building import build_rows, no_rows
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

if TYPE_CHECKING:
    from trackscore.formats.text.cells import Cells

_BOX = ("left", "top", "width", "height")
_FLAG, _CLASS = 6, 7
_VISDRONE_NAME = re.compile(r"uav[0-9]{7}_[0-9]{5}_v")
# Six whole numbers; then the flag, the class, the truncation and the occlusion.
_VISDRONE_ROW = rb"(?:-?\d+, ?){6}[01], ?(?:\d|1[01]), ?[012], ?[012],?[ \t]*(?=[\r\n]|\Z)"
_VISDRONE_REGIONS = (0, 11)
_UAVDT_NAME = re.compile(r"(M[0-9]{4})_gt(_whole|_ignore)?")


def read_visdrone(path: InputPath, options: ReadOptions) -> Sequences:
    origin = Origin(str(path), "line", "visdrone")
    cells = _cells(path, options, origin, 10)
    if cells is None:
        return {"": no_rows(origin)}
    region = (cells.numbers(_FLAG) == 0) & np.isin(cells.numbers(_CLASS), _VISDRONE_REGIONS)
    rows = build_rows(
        origin,
        frame=cells.column("frame", 0),
        # Several regions of a frame may share an id.
        ids=np.where(region, -1, cells.column("id", 1)),
        shapes=_boxes(cells),
        score=cells.column("score", _FLAG),
        label=cells.column("class", _CLASS),
        flags={"region": region},
        attributes={"truncation": cells.numbers(8), "occlusion": cells.numbers(9)},
        source_line=cells.lines,
        duplicates=options.duplicates,
    )
    return {"": rows}


def read_uavdt(path: InputPath, options: ReadOptions) -> Sequences:
    """With the regions of the _gt_ignore.txt beside it."""
    origin = Origin(str(path), "line", "uavdt")
    objects = _cells(path, options, origin, 9)
    if objects is None:
        return {"": no_rows(origin)}
    # The file for detectors has no flag, and ends in the class.
    is_whole = path.stem.endswith("_whole")
    beside = path.parent.child(f"{path.stem.removesuffix('_whole')}_ignore.txt")
    regions = _regions(beside, options) if beside else no_rows(origin)

    def padded(column: Floats, filler: float) -> Floats:
        return np.concatenate([column, np.full(len(regions), filler, dtype=column.dtype)])

    rows = build_rows(
        origin,
        frame=np.concatenate([objects.column("frame", 0), regions.frame]),
        ids=padded(objects.column("id", 1), -1),
        shapes=np.concatenate([_boxes(objects), regions.boxes.xywh]),
        score=None if is_whole else padded(objects.column("score", _FLAG), 1),
        label=padded(objects.column("class", 8), -1) if is_whole else None,
        flags={"region": np.arange(len(objects.lines) + len(regions)) >= len(objects.lines)},
        source_line=np.concatenate([objects.lines, regions.source_line]),
        duplicates=options.duplicates,
    )
    return {"": rows}


def _regions(path: InputPath, options: ReadOptions) -> Rows:
    """Checked apart, so that a fault is placed in its own file."""
    origin = Origin(str(path), "line", "uavdt")
    cells = _cells(path, options, origin, 6)
    if cells is None:
        return no_rows(origin)
    return build_rows(
        origin, frame=cells.column("frame", 0), ids=None, shapes=_boxes(cells), source_line=cells.lines
    )


def _cells(path: InputPath, options: ReadOptions, origin: Origin, width: int) -> "Cells | None":
    from trackscore.formats.text.reader import headless_cells

    content = path.read().removeprefix(b"\xef\xbb\xbf")
    return headless_cells(content, options, origin, width) if content.strip() else None


def _boxes(cells: "Cells") -> Floats:
    return np.column_stack([cells.column(name, at) for at, name in enumerate(_BOX, 2)])


def _claim_visdrone(glance: Glance) -> Claim:
    """Anyone's file may have such columns, so it takes the name too, or a region among objects."""
    is_named = _VISDRONE_NAME.fullmatch(glance.path.stem)
    if not (is_named or re.match(FIRST_ROW + _VISDRONE_ROW, glance.start)):
        return Claim.NONE
    rows = [row for row in map(_numbers, glance.start.splitlines()) if len(row) == 10]
    # Results have -1 for the truncation and the occlusion.
    kinds = {(row[_FLAG], row[_CLASS]) for row in rows if {*row[8:]} <= {0, 1, 2}}
    fits = kinds and all(flag in (0, 1) and label in range(12) for flag, label in kinds)
    has_regions = (0, 0) in kinds and (1, 0) not in kinds and len(kinds) > 1
    # DarkLabel fills all four columns with one mark.
    has_regions = has_regions and any(len({*row[_FLAG:]}) > 1 for row in rows)
    return Claim.CERTAIN if fits and (is_named or has_regions) else Claim.NONE


def _numbers(line: bytes) -> list[float]:
    try:
        return [float(cell) for cell in re.findall(rb'[^\s,;"]+', line)]
    except ValueError:
        return []


def _is_cleaned_copy(file: InputPath, beside: Children) -> bool:
    """VisDrone's toolkit leaves one beside each file of ground truth."""
    name = file.name.removesuffix("_clean.txt")
    return name != file.name and f"{name}.txt" in beside and _VISDRONE_NAME.fullmatch(name) is not None


def _annotations_of_split(children: Children) -> tuple[Claim, Mapping[str, Sequence[InputPath]]]:
    """In a folder such as VisDrone2019-MOT-val, where the pictures lie under sequences/."""
    folder = children.get("annotations")
    if folder is None or not folder.is_folder or any(_VISDRONE_NAME.match(name) for name in children):
        return Claim.NONE, {}
    files = [file for file in folder.children().values() if file.suffix == ".txt"]
    return Claim.CERTAIN, {file.stem: [file] for file in files if _VISDRONE_NAME.fullmatch(file.stem)}


def _read_annotations(files: Sequence[InputPath], options: ReadOptions) -> Rows:
    return read_visdrone(files[0], options)[""]


def _claim_uavdt(glance: Glance) -> Claim:
    stem = glance.path.stem
    if named := _UAVDT_NAME.fullmatch(stem):
        return Claim.NONE if named[2] == "_ignore" else Claim.CERTAIN
    has_regions = stem.endswith("_gt") and glance.path.parent.child(f"{stem}_ignore.txt")
    return Claim.CERTAIN if has_regions else Claim.NONE


def _is_uavdt_side_file(file: InputPath, beside: Children) -> bool:
    """The regions, the file for detectors, or the scores that the toolkit leaves among the results."""
    if file.name.startswith("eval"):
        return any(re.fullmatch(r"M[0-9]{4}\.txt", name) for name in beside)
    named = _UAVDT_NAME.fullmatch(file.name.removesuffix(".txt"))
    if named is None:
        return False
    return named[2] == "_ignore" or (named[2] == "_whole" and f"{named[1]}_gt.txt" in beside)


def _uavdt_sequence(stem: str) -> str:
    return named[1] if (named := _UAVDT_NAME.fullmatch(stem)) else stem


VISDRONE = Format(
    "visdrone",
    "VisDrone's ground truth",
    file_types=(TEXT_FILE,),
    claim=_claim_visdrone,
    read=read_visdrone,
    layout=FolderLayout(
        passes_over=_is_cleaned_copy, groups=FileGroups(_annotations_of_split, _read_annotations)
    ),
)
UAVDT = Format(
    "uavdt",
    "UAVDT's ground truth",
    file_types=(TEXT_FILE,),
    claim=_claim_uavdt,
    read=read_uavdt,
    may_name_sequences=always,
    layout=FolderLayout(passes_over=_is_uavdt_side_file, name_in_stem=_uavdt_sequence),
)
