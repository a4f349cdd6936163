"""RobMOTS's text: frame, id, class, score, and a mask or else a box's corners. Two side files describe the labels."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import covering
from trackscore.formats.benchmarks.mots import masks_in, whole_numbers
from trackscore.formats.declaration import FIRST_ROW, TEXT_FILE, Children, Claim, FolderLayout, Format, Glance
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable_value
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import Columns
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

LISTING = "robmots"  # a key of `Origin.facts`
SEQMAP, CLSMAP = "seqmap.txt", "clsmap.txt"
FIRST_REGION = 100  # the class of an area to ignore for every class; 100 + k is one for class k
N_CLASSES = 80
_ROW_WITH_MASK = (
    FIRST_ROW + rb"(?:-?\d+ ){3}[-+.\deE]+ \d+ \d+ (?!\d+(?:[eE]\d+)?(?:\s|\Z))[0-o]+[ \t]*(?:[\r\n]|\Z)"
)


@immutable_value
class Listing:
    """What the side files say of one sequence."""

    benchmark: str  # as their folder is named
    classes: tuple[int, ...]
    length: int
    size: tuple[int, int]  # width and height
    ignored: frozenset[int]  # the classes that are only partly labelled

    @classmethod
    def of_each(cls, seqmap: InputPath, clsmap: InputPath) -> Mapping[str, Self]:
        classes = clsmap.text().split()
        if not classes or not all(each.isdecimal() and 1 <= int(each) <= N_CLASSES for each in classes):
            raise InputError(
                f"{clsmap}: expected the numbers of COCO's classes, from 1 to {N_CLASSES}; "
                f"found {quoted(' '.join(classes))}."
            )
        listings = {}
        for number, line in enumerate(seqmap.text().splitlines(), 1):
            if not line.strip():
                continue
            if not re.fullmatch(r"\S+(?:\s+[1-9][0-9]{0,8}){3,}", line.strip()):
                raise InputError(
                    f"{seqmap}, line {number}: expected a name, a length, a height, a width and any classes to ignore, "
                    f"as in '0002 233 375 1242'; found {quoted(line)}."
                )
            name, *numbers = line.split()
            length, height, width, *ignored = map(int, numbers)
            limits.refuse_past(limits.ROWS, length, "frames", f"{seqmap}, line {number}")
            listings[name] = cls(
                clsmap.parent.name, tuple(map(int, classes)), length, (width, height), frozenset(ignored)
            )
        return listings

    def describing(self, rows: Rows) -> Rows:
        if (outside := (rows.frame < 0) | (rows.frame >= self.length)).any():
            row = int(outside.argmax())
            raise InputError(
                f"{rows.at(row)}: frame {rows.frame[row]} is outside the sequence, whose seqmap gives it "
                f"frames 0 to {self.length - 1}."
            )
        facts = {**rows.origin.facts, LISTING: self}
        origin = replace(rows.origin, length=self.length, image_size=self.size, facts=facts)
        return replace(rows, origin=covering(origin, np.arange(self.length)))


def read_robmots(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    rows = read_rows(path, options)
    side_files = _side_files(path)
    listing = Listing.of_each(*side_files).get(path.stem) if side_files else None
    return {"": listing.describing(rows) if listing else rows}


def read_rows(path: InputPath, options: ReadOptions) -> Rows:
    from trackscore.formats.text.dialect import SPACES, Dialect
    from trackscore.formats.text.reader import headless_cells

    origin, content = Origin(str(path), "line", "robmots", first_frame=0), path.read()
    first_row = re.search(FIRST_ROW + rb"([^\r\n]*)", content)
    first_cells = first_row[1].split() if first_row else []
    if not first_cells:
        return build_rows(origin, frame=[], ids=[], shapes=[], form="masks", label=[])
    has_boxes = len(first_cells) == 8
    order = (
        "frame",
        "id",
        "class",
        "score",
        *(("x0", "y0", "x1", "y1") if has_boxes else ("height", "width", "mask")),
    )
    cells = headless_cells(content, options, origin, len(order), Dialect(SPACES, None, 0, order))
    columns = Columns(origin, cells.lines)
    classes = whole_numbers(cells, 2, "class", columns)
    region = (classes >= FIRST_REGION) & options.is_truth
    shapes: Any = (
        np.column_stack([cells.column(order[at], at) for at in range(4, 8)])
        if has_boxes
        else masks_in(cells, 4, columns)
    )
    rows = build_rows(
        origin,
        frame=cells.column("frame", 0),
        ids=np.where(region, -1, cells.column("id", 1)),
        shapes=shapes,
        form="xyxy" if has_boxes else "masks",
        label=classes,
        # In ground truth, that column is no flag.
        score=None if options.is_truth else cells.column("score", 3),
        source_line=cells.lines,
        duplicates=options.duplicates,
    )
    return replace(rows, flags={"region": region[cells.lines.searchsorted(rows.source_line)]})


def _side_files(path: InputPath) -> tuple[InputPath, InputPath] | None:
    if path.parent.name != "data":
        return None
    seqmap, clsmap = (path.parent.parent.child(name) for name in (SEQMAP, CLSMAP))
    return (seqmap, clsmap) if seqmap and clsmap else None


def _claim(glance: Glance) -> Claim:
    """A row with a box looks like any other table's, so there only the side files tell."""
    return (
        Claim.CERTAIN if re.search(_ROW_WITH_MASK, glance.start) or _side_files(glance.path) else Claim.NONE
    )


def _is_class_list(file: InputPath, beside: Children) -> bool:
    return file.name == CLSMAP


ROBMOTS = Format(
    "robmots",
    "RobMOTS text",
    file_types=(TEXT_FILE,),
    claim=_claim,
    read=read_robmots,
    layout=FolderLayout(passes_over=_is_class_list),
)
