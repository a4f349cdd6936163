"""UA-DETRAC: ground truth as XML, and results as its toolkit saves them, a matrix for each number of a box."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from xml.parsers import expat

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats
from trackscore.errors import InputError
from trackscore.formats.declaration import (
    XML_FILE,
    Children,
    Claim,
    FileGroups,
    FolderLayout,
    Format,
    Sequences,
    marked_by,
)
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.building import build_rows
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import listed

_BOX = ("left", "top", "width", "height")
_MATRICES = ("_LX.txt", "_LY.txt", "_W.txt", "_H.txt")


def read_detrac(path: InputPath, options: ReadOptions) -> Sequences:
    document = _Document(str(path), expat.ParserCreate())
    document.parse(path.read())
    boxes = document.boxes
    # The regions hold for the whole video, and are kept once, in its first labelled frame.
    first = next((box.frame for box in boxes if box.frame is not None), "1")
    rows = build_rows(
        Origin(str(path), "line", "detrac", title=document.title),
        frame=[first if box.frame is None else box.frame for box in boxes],
        ids=[box.target for box in boxes],
        shapes=[box.xywh for box in boxes],
        label=[box.vehicle_type for box in boxes],
        flags={"region": np.array([box.frame is None for box in boxes], dtype=np.bool_)},
        source_line=np.array([box.line for box in boxes], dtype=np.int32),
        duplicates=options.duplicates,
    )
    return {"": rows}


@dataclass(slots=True)
class _Box:
    """A target's box, or an ignored region."""

    line: int
    xywh: list[str]
    frame: str | None = None  # None for a region
    target: str = "-1"
    vehicle_type: str = ""


@dataclass
class _Document:
    """What has been read of one XML file."""

    where: str
    parser: expat.XMLParserType
    title: str = ""
    boxes: list[_Box] = field(default_factory=list)
    _open: dict[str, dict[str, str]] = field(default_factory=dict)  # the attributes of the enclosing elements

    def parse(self, content: bytes) -> None:
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.EntityDeclHandler = self.parser.AttlistDeclHandler = self._refuse_declaration
        try:
            self.parser.Parse(content, True)
        except InputError:
            raise
        except KeyError as missing:
            raise self._error(f"the box, its target or its frame lacks {missing}.") from None
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise self._error(f"this is not well-formed XML: {str(error).partition(': line')[0]}.") from None

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open:
            if tag != "sequence":
                raise self._error("the root of UA-DETRAC's XML is 'sequence', but this has another.")
            self.title = attributes.get("name", "")
        self._open[tag] = attributes
        if tag == "box":
            box = _Box(self.parser.CurrentLineNumber, [attributes[name] for name in _BOX])
            if "ignored_region" not in self._open:
                box.frame, box.target = self._open["frame"]["num"], self._open["target"]["id"]
            self.boxes.append(box)
            limits.refuse_past(limits.LOOSE_ROWS, len(self.boxes), "boxes", self.where)

    def _end(self, tag: str) -> None:
        # A target's attributes may stand before or after its box.
        if tag == "target":
            details, box = self._open.pop("attribute", {}), self._open.pop("box", None)
            if box is None:
                raise self._error("the target has no box.")
            self.boxes[-1].vehicle_type = details.get("vehicle_type", "")
        if tag not in ("attribute", "box") or "target" not in self._open:
            self._open.pop(tag, None)

    def _refuse_declaration(self, *_declaration: object) -> None:
        raise self._error("this declares XML entities or defaults, which UA-DETRAC's files never do.")

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self.where}, line {self.parser.CurrentLineNumber}: {cause}")


def _find_matrices(children: Children) -> tuple[Claim, Mapping[str, Sequence[InputPath]]]:
    names = [name.removesuffix(_MATRICES[0]) for name in children if name.endswith(_MATRICES[0])]
    files = {name: [children[name + end] for end in _MATRICES if name + end in children] for name in names}
    return Claim.CERTAIN, files if any(len(each) > 1 for each in files.values()) else {}


def _read_matrices(files: Sequence[InputPath], options: ReadOptions) -> Rows:
    """A row for each frame and a column for each track, with a size of 0 where the track is absent."""
    matrices = [_matrix(file) for file in files]
    if len(files) < len(_MATRICES) or len({matrix.shape for matrix in matrices}) > 1:
        raise InputError(
            f"{files[0]}: UA-DETRAC's results are four files with as many rows and columns, ending in "
            f"{listed(_MATRICES)}. Here one is missing or of another size; save the results again."
        )
    boxes = np.stack(matrices, axis=-1)
    frame, track = np.nonzero(boxes[..., 2:].all(axis=-1))
    return build_rows(
        Origin(str(files[0]), "row", "detrac-results"),
        frame=frame + 1,
        ids=track + 1,
        shapes=boxes[frame, track],
        source_line=(frame + 1).astype(np.int32),
    )


def _matrix(file: InputPath) -> Floats:
    lines = [line for line in file.text().replace(",", " ").splitlines() if line.strip()]
    try:
        return np.loadtxt(lines, ndmin=2, comments=None) if lines else np.empty((0, 0))
    except ValueError as error:
        raise InputError(f"{file}: this is not a matrix of numbers: {str(error).partition(';')[0]}") from None


def _without_version(stem: str) -> str:
    """The annotations that add colours and finer types are called MVI_20011_v3.xml."""
    return named[1] if (named := re.fullmatch(r"(MVI_[0-9]{5})_v[0-9]", stem)) else stem


DETRAC = Format(
    "detrac",
    "UA-DETRAC's XML",
    file_types=(XML_FILE,),
    claim=marked_by(rb"(?s)<sequence[\s>].*<(?:sequence_attribute|ignored_region|target_list)\b"),
    read=read_detrac,
    layout=FolderLayout(name_in_stem=_without_version),
)
DETRAC_RESULTS = Format(
    "detrac-results",
    "the results of UA-DETRAC's toolkit",
    layout=FolderLayout(groups=FileGroups(_find_matrices, _read_matrices)),
)
