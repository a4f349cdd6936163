"""CVAT's "for video" XML. Frames keep CVAT's numbers, which start at 0."""

from array import array
from collections import Counter
from dataclasses import dataclass, field
from xml.parsers import expat

import numpy as np

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.declaration import XML_FILE, FolderLayout, Format
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.building import build_rows
from trackscore.tracks.origin import Origin
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

NOT_A_BOX = reason("not-a-box", "of other shapes")
_CORNERS = ("xtl", "ytl", "xbr", "ybr")
_TRUE = ("1", "true")
_EXPORT = 'Export the task as "CVAT for video".'


def read_cvat(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    export = _Export(str(path), expat.ParserCreate())
    content = path.read()
    limits.refuse_past(limits.LOOSE_ROWS, content.count(b"<box "), "boxes", str(path))
    export.parse(content)
    boxes = export.boxes
    if not boxes and (export.images or export.other_shapes):
        held = "shapes without tracks" if export.images else "tracks of other shapes"
        raise InputError(f"{path}: this holds {held}, but no tracks of boxes. {_EXPORT}")
    width, height, length = (export.number(name) for name in ("width", "height", "size"))
    origin = Origin(
        str(path),
        "line",
        "cvat",
        first_frame=0,
        length=int(length) if length else None,
        image_size=(width, height) if width and height else None,
        skipped=((NOT_A_BOX, export.other_shapes),) if export.other_shapes else (),
    )
    rows = build_rows(
        origin,
        frame=[box.frame for box in boxes],
        ids=[box.track for box in boxes],
        shapes=np.array(export.corners).reshape(-1, 4),
        form="xyxy",
        label=[box.label for box in boxes],
        visibility=[box.visibility for box in boxes] if export.attributes["visibility"] else None,
        ignore=[box.ignored for box in boxes] if export.attributes["ignored"] else None,
        source_line=np.array([box.line for box in boxes], dtype=np.int32),
        duplicates=options.duplicates,
        copy=False,
    )
    return {"": rows}


@dataclass(slots=True)
class _Box:
    line: int
    track: str
    label: str
    frame: str
    visibility: str = "nan"
    ignored: bool = False


@dataclass
class _Export:
    """Gathers boxes as the parser meets them, so that no tree is built and a hostile file stops early."""

    where: str
    parser: expat.XMLParserType
    boxes: list[_Box] = field(default_factory=list)
    corners: "array[float]" = field(default_factory=lambda: array("d"))
    meta: dict[str, str] = field(default_factory=dict)
    attributes: Counter[str] = field(default_factory=Counter)
    images: int = 0
    other_shapes: int = 0
    _open: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    _text: list[str] = field(default_factory=list)
    _tasks: set[str | None] = field(default_factory=set)
    _box: _Box | None = None

    def parse(self, content: bytes) -> None:
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text.append
        self.parser.EntityDeclHandler = self.parser.AttlistDeclHandler = self._refuse_entity
        self.parser.buffer_text = True
        try:
            self.parser.Parse(content, True)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise self._error(f"this is not well-formed XML: {str(error).partition(': line')[0]}.") from None

    def number(self, name: str) -> float | None:
        text = self.meta.get(name, "")
        return float(text) if text.isdecimal() and len(text) < 16 else None

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append((tag, attributes))
        self._text.clear()
        depth = len(self._open)
        if depth > limits.DEPTH:
            raise self._error(f"elements are nested past the limit of {limits.DEPTH}.")
        if depth == 1 and tag != "annotations":
            raise self._error(f"the root is {quoted(tag)}, but CVAT's is 'annotations'. {_EXPORT}")
        if depth == 2 and tag == "image":
            self.images += 1
        if depth == 2 and tag == "track":
            self._tasks.add(attributes.get("task_id"))
            if len(self._tasks) > 1:
                raise self._error("this is a project of several videos. Export each task by itself.")
        if depth == 3:
            self._box = None
            # A shape that is "outside" only marks where its track ends.
            if self._open[1][0] == "track" and attributes.get("outside", "0").lower() not in _TRUE:
                self._shape(tag, attributes, self._open[1][1])

    def _shape(self, tag: str, shape: dict[str, str], track: dict[str, str]) -> None:
        if tag != "box":
            self.other_shapes += tag != "attribute"
            return
        try:
            self.corners.extend(float(shape[name]) for name in _CORNERS)
            line = self.parser.CurrentLineNumber
            self._box = _Box(line, track["id"], track.get("label", ""), shape["frame"])
            rotated = float(shape.get("rotation", 0)) % 180
        except KeyError as error:
            raise self._error(f"the box or its track has no {error.args[0]}.") from None
        except ValueError:
            raise self._error(
                f"a box must be numeric; found {quoted([shape.get(name) for name in _CORNERS])}."
            ) from None
        if rotated:
            raise self._error("the box is rotated, and only upright boxes can be scored.")
        self.boxes.append(self._box)
        limits.refuse_past(limits.LOOSE_ROWS, len(self.boxes), "boxes", self.where)

    def _end(self, tag: str) -> None:
        attributes, text = self._open.pop()[1], "".join(self._text).strip()
        self._text.clear()
        if len(self._open) > 1 and self._open[1][0] == "meta":
            self.meta.setdefault(tag, text)
        # CVAT keeps MOTChallenge's flag and visibility in attributes of these names.
        elif tag == "attribute" and self._box is not None and len(self._open) == 3:
            name = attributes.get("name", "")
            self.attributes[name] += 1
            if name == "ignored":
                self._box.ignored = text.lower() in _TRUE
            elif name == "visibility" and text.replace(".", "", 1).isdecimal():
                self._box.visibility = text

    def _refuse_entity(self, *_declaration: object) -> None:
        raise self._error(
            "XML entities and defaults are refused: CVAT has none, and they expand without bound."
        )

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self.where}, line {self.parser.CurrentLineNumber}: {cause}")


CVAT = Format(
    "cvat",
    "CVAT's XML",
    file_types=(XML_FILE,),
    read=read_cvat,
    layout=FolderLayout(gt_files=("annotations.xml",)),
)
