"""The sequences in a folder or a zip, laid out as benchmarks, trackers and people lay them out."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from trackscore.errors import InputError
from trackscore.formats.benchmarks.label_images import frame_images
from trackscore.formats.benchmarks.seqinfo import KITTI_FOLDERS
from trackscore.formats.catalogue import SUFFIXES, format_of
from trackscore.formats.discovery.sources import File, LabelFiles, LabelImages, Source
from trackscore.formats.files.paths import InputPath
from trackscore.formats.tools.ultralytics import label_files
from trackscore.wording import listed

Role: TypeAlias = Literal["ground truth", "prediction", "input"]

# What lies beside sequences in real folders: notes, label lists, logs, and the output of scoring.
_NOT_A_SEQUENCE = re.compile(
    r"readme.*|licen[cs]e|notes?|labels|classes|requirements|.*seqmap.*|(?:.*_)?(?:summary|detailed|log)"
    r"|(?:global|per-sequence)_results-.*",
    re.IGNORECASE,
)
_PARTS_OF_A_SEQUENCE = ("img1", "gt", "det")
_DEEPEST = 6
# DeepLabCut appends the model's name to the video's.
_MODEL = re.compile(r"(?<=.)(?:DLC|DeepCut)_.*shuffle[0-9].*")


@dataclass(frozen=True)
class Search:
    role: Role
    wanted: str  # the file to take from a MOTChallenge sequence's folder: "gt" or "det"

    def sequences(self, folder: InputPath, depth: int = 0) -> dict[str, Source]:
        children = folder.children()
        if source := self._own_sequence(folder, children):
            return {sequence_name(folder): source}
        inner = {name: child for name, child in children.items() if child.is_folder and depth < _DEEPEST}
        for name in ("gt", *KITTI_FOLDERS) * (self.role == "ground truth") + ("data", "labels"):
            if name in inner and (sources := self.sequences(inner[name], depth + 1)):
                return sources
        if videos := label_files(children):
            return {normal(name) or sequence_name(folder): LabelFiles(tuple(v)) for name, v in videos.items()}
        if sources := self._side_by_side(folder, children):
            return sources
        ways = [child for name, child in inner.items() if "seqmap" not in name and name != "img1"]
        if sources := _of_images(folder, children, ways):
            return sources
        if len(ways) > 1:
            # A benchmark withholds its test labels, and a tracker's output is not under gt.
            ways = [w for w in ways if w.name != ("gt" if self.role == "prediction" else "test")]
        return self.sequences(ways[0], depth + 1) if len(ways) == 1 else {}

    def _own_sequence(self, folder: InputPath, children: Mapping[str, InputPath]) -> Source | None:
        """The source, if this is the folder of one sequence."""
        inner = children.get(self.wanted)
        labels = self._labels(inner.children() if inner and inner.is_folder else children)
        if labels is None:
            return None
        others = [child for child in _without_twins(children) if _is_data(child) and child != labels]
        # One folder may hold both sides, and its ground truth must not pass for the prediction.
        if self.role == "prediction" and others and folder.name != self.wanted:
            if len(others) > 1:
                names = listed((other.name for other in others), last="or")
                raise InputError(
                    f"{folder}: beside {labels.name}, the prediction could be {names}. Name the file."
                )
            return File(others[0])
        return File(labels, children.get("seqinfo.ini") or _sequence_folder(folder).child("seqinfo.ini"))

    def _labels(self, children: Mapping[str, InputPath]) -> InputPath | None:
        # CVAT's zips hold just annotations.xml.
        names = [*(self.wanted + suffix for suffix in SUFFIXES), "annotations.xml"]
        files = {name.lower(): child for name, child in children.items() if not child.is_folder}
        return next((files[name] for name in names if name in files), None)

    def _side_by_side(self, folder: InputPath, children: Mapping[str, InputPath]) -> dict[str, Source]:
        found = [
            (child, source) for child in _without_twins(children) if (source := self._named_after(child))
        ]
        # Where one folder holds both sides, each takes its own, even for a sequence that the other lacks.
        is_truth = self.role == "ground truth"
        own = [(child, source) for child, source in found if self._is_labels(child, source) == is_truth]
        sources: dict[str, Source] = {}
        given_by: dict[str, str] = {}
        for child, source in own if own and self.role != "input" else found:
            name = file_sequence_name(child)
            if name in sources:
                raise InputError(
                    f"{folder}: both {given_by[name]} and {child.name} could be the sequence {name}. "
                    "Move one away."
                )
            sources[name], given_by[name] = source, child.name
        return sources

    def _is_labels(self, child: InputPath, source: Source) -> bool:
        file = source.entry if child.is_folder and isinstance(source, File) else None
        return file is not None and self._labels({file.name: file}) is not None

    def _named_after(self, child: InputPath) -> Source | None:
        if not child.is_folder:
            return File(child) if _is_data(child) else None
        if child.name in (*_PARTS_OF_A_SEQUENCE, "seqmaps"):
            return None
        held = child.children()
        if source := self._own_sequence(child, held):
            return source
        if (file := held.get(f"{child.name}.txt")) and not file.is_folder:
            return File(file)
        collected = [file for file in _without_twins(held) if file.name.startswith("CollectedData_")]
        if len(collected) == 1:
            return File(collected[0])
        labels = held.get("labels")
        videos = label_files(labels.children() if labels and labels.is_folder else held)
        return LabelFiles(tuple(*videos.values())) if len(videos) == 1 else None


def _of_images(
    folder: InputPath, children: Mapping[str, InputPath], inner: list[InputPath]
) -> dict[str, Source]:
    """Folders of masks come last, since images beside other files are far more often a video's frames."""
    contents = {normal(each.name): each.children() for each in inner}
    contents = contents or {sequence_name(folder): dict(children)}
    images = {name: frame_images(held) for name, held in contents.items() if held}
    others = (child for held in contents.values() for child in held.values())
    if not all(images.values()) or any(child.is_folder or _is_data(child) for child in others):
        return {}
    return {name: LabelImages(files) for name, files in images.items()}


def sequence_name(folder: InputPath) -> str:
    """The name of the one sequence that a folder holds."""
    return normal(_sequence_folder(folder).name)


def file_sequence_name(child: InputPath) -> str:
    return normal(_MODEL.sub("", child.stem))


def normal(name: str) -> str:
    """macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", name)


def _sequence_folder(folder: InputPath) -> InputPath:
    return folder.parent if folder.name in ("gt", "det", "labels") else folder


def _without_twins(children: Mapping[str, InputPath]) -> list[InputPath]:
    """DeepLabCut saves each table twice, and its CSV needs no extra. SLEAP exports an analysis beside a project."""
    return [
        child
        for child in children.values()
        if child.suffix != ".h5" or not (f"{child.stem}.csv" in children or child.stem.endswith(".analysis"))
    ]


def _is_data(child: InputPath) -> bool:
    if child.suffix not in SUFFIXES or _NOT_A_SEQUENCE.fullmatch(child.stem):
        return False
    # A .json of no known shape is far more often settings or scores than boxes.
    return child.suffix != ".json" or bool(format_of(child).mark)
