"""The boxes, images and header of CVAT's XML, gathered as the parser meets them so that no tree is built."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.parsers import expat

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.files.paths import InputPath
from trackscore.formats.tools.cvat.attributes import ROTATED, is_true
from trackscore.formats.tools.cvat.tasks import image_size, whole_number
from trackscore.wording import quoted

EXPORT_FOR_VIDEO = 'Export the task as "CVAT for video".'
_CORNERS = ("xtl", "ytl", "xbr", "ybr")
_HEADERS = (["meta", "job"], ["meta", "task"], ["meta", "project", "tasks", "task"])


@dataclass(slots=True)
class Box:
    line: int
    task: str
    track: str | None  # None in an export "for images"
    label: str
    frame: str
    corners: list[float]
    attributes: dict[str, str]


class Image(NamedTuple):
    task: str
    frame: int
    size: tuple[float, float] | None


@dataclass
class Export:
    boxes: list[Box] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    tasks: list[dict[str, str]] = field(default_factory=list)  # what the header says of each, or of the job
    other_shapes: Counter[str] = field(default_factory=Counter)  # by task
    is_project: bool = False


def parse_export(path: InputPath) -> Export:
    content = path.read()
    limits.refuse_past(limits.LOOSE_ROWS, content.count(b"<box "), "boxes", str(path))
    return _Parser(str(path)).parse(content)


class _Parser:
    def __init__(self, where: str) -> None:
        self._where, self._expat, self._export = where, expat.ParserCreate(), Export()
        self._open: list[tuple[str, dict[str, str]]] = []
        self._text: list[str] = []
        self._box: Box | None = None
        self._header: dict[str, str] = {}

    def parse(self, content: bytes) -> Export:
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._text.append
        self._expat.EntityDeclHandler = self._expat.AttlistDeclHandler = self._refuse_entity
        self._expat.buffer_text = True
        try:
            self._expat.Parse(content, True)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise self._error(f"this is not well-formed XML: {str(error).partition(': line')[0]}.") from None
        self._export.tasks = self._export.tasks or [self._header]
        return self._export

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append((tag, attributes))
        self._text.clear()
        depth = len(self._open)
        if depth > limits.DEPTH:
            raise self._error(f"elements are nested past the limit of {limits.DEPTH}.")
        if depth == 1:
            if tag != "annotations":
                raise self._error(
                    f"the root is {quoted(tag)}, but CVAT's is 'annotations'. {EXPORT_FOR_VIDEO}"
                )
        elif self._open[1][0] == "meta":
            self._export.is_project |= self._path() == ["meta", "project"]
            if self._path() in _HEADERS:
                self._header = {}
                self._export.tasks.append(self._header)
                limits.refuse_past(limits.SEQUENCES, len(self._export.tasks), "tasks", self._where)
        elif depth == 2 and tag == "image":
            self._image(attributes)
        elif depth == 3:
            self._box = None
            # A shape that is "outside" only marks where its track ends.
            if self._open[1][0] in ("track", "image") and not is_true(attributes.get("outside")):
                self._shape(tag, attributes, *self._open[1])

    def _image(self, image: dict[str, str]) -> None:
        frame = whole_number(image.get("id"))
        if frame is None:
            raise self._error(f"the image's id must be its frame's number; found {quoted(image.get('id'))}.")
        self._export.images.append(Image(image.get("task_id", ""), frame, image_size(image)))
        limits.refuse_past(limits.LOOSE_ROWS, len(self._export.images), "images", self._where)

    def _shape(self, tag: str, shape: dict[str, str], parent_tag: str, parent: dict[str, str]) -> None:
        task = parent.get("task_id", "")
        if tag != "box":
            if tag not in ("attribute", "tag"):
                self._export.other_shapes[task] += 1
            return
        try:
            corners = [float(shape[name]) for name in _CORNERS]
            rotated = float(shape.get("rotation", 0)) % 180
            if parent_tag == "track":
                track, label, frame = parent["id"], parent.get("label", ""), shape["frame"]
            else:
                track, label, frame = None, shape.get("label", ""), parent["id"]
        except KeyError as error:
            raise self._error(f"the box or its track has no {error.args[0]}.") from None
        except ValueError:
            raise self._error(
                f"a box must be numeric; found {quoted([shape.get(name) for name in _CORNERS])}."
            ) from None
        if rotated:
            raise self._error(ROTATED)
        attributes = {"occluded": shape["occluded"]} if "occluded" in shape else {}
        self._box = Box(self._expat.CurrentLineNumber, task, track, label, frame, corners, attributes)
        self._export.boxes.append(self._box)
        limits.refuse_past(limits.LOOSE_ROWS, len(self._export.boxes), "boxes", self._where)

    def _end(self, tag: str) -> None:
        attributes, text = self._open.pop()[1], "".join(self._text).strip()
        self._text.clear()
        if len(self._open) > 1 and self._open[1][0] == "meta":
            # Labels, segments and owners have names and ids too. A job's image size follows its header.
            if self._path() in _HEADERS or self._open[-1][0] in ("meta", "original_size"):
                self._header.setdefault(tag, text)
        elif tag == "attribute" and self._box is not None and len(self._open) == 3:
            name = attributes.get("name", "")
            # Either a box's own mark or an attribute of that name may say that it is occluded.
            if name != "occluded" or not is_true(self._box.attributes.get(name)):
                self._box.attributes[name] = text

    def _path(self) -> list[str]:
        return [tag for tag, _ in self._open[1:]]

    def _refuse_entity(self, *_declaration: object) -> None:
        raise self._error(
            "XML entities and defaults are refused: CVAT has none, and they expand without bound."
        )

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self._where}, line {self._expat.CurrentLineNumber}: {cause}")
