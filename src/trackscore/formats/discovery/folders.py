"""The sequences in a folder or a zip: the layouts common to all formats, and those that formats declare."""

import re
import unicodedata
from typing import Literal, TypeAlias

from trackscore.errors import InputError
from trackscore.formats.benchmarks.seqinfo import SEQINFO
from trackscore.formats.declaration import Children
from trackscore.formats.discovery.layouts import layouts
from trackscore.formats.discovery.sources import File, FileGroup, Source
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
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


class FolderSearch:
    def __init__(self, role: Role, wanted: str, options: ReadOptions) -> None:
        """`wanted` is the file to take from a sequence's folder: "gt" or "det"."""
        self.role, self.wanted, self.options = role, wanted, options
        self._layouts = layouts(options.format)

    def sequences(self, folder: InputPath, depth: int = 0) -> dict[str, Source]:
        children = folder.children()
        if source := self._own_sequence(folder, children):
            return {sequence_name(folder): source}
        inner = {name: child for name, child in children.items() if child.is_folder and depth < _DEEPEST}
        gt_folders = ["gt", *self._layouts.gt_folders] if self.role == "ground truth" else []
        for name in gt_folders + self._layouts.run_folders:
            if name in inner and (sources := self.sequences(inner[name], depth + 1)):
                return sources
        if groups := self._frame_files(folder, children):
            return {normal(name) or sequence_name(folder): group for name, group in groups.items()}
        if sources := self._side_by_side(folder, children):
            return sources
        ways = [child for name, child in inner.items() if "seqmap" not in name and name != "img1"]
        if sources := self._general_groups(folder, children, ways):
            return sources
        if len(ways) > 1:
            # A benchmark withholds its test labels, and a tracker's output is not under gt.
            ways = [w for w in ways if w.name != ("gt" if self.role == "prediction" else "test")]
        return self.sequences(ways[0], depth + 1) if len(ways) == 1 else {}

    def _own_sequence(self, folder: InputPath, children: Children) -> Source | None:
        """The source, if this is the folder of one sequence."""
        inner = children.get(self.wanted)
        held = inner.children() if inner and inner.is_folder else children
        labels = self._layouts.gt_files_among(held, self.wanted)
        if not labels:
            return None
        others = [c for c in self._layouts.not_passed_over(children) if c not in labels and self._is_data(c)]
        # One folder may hold both sides, and its ground truth must not pass for the prediction.
        if self.role == "prediction" and folder.name != self.wanted:
            groups = self._frame_files(folder, children, self._layouts.sequence_folders)
            grouped = {file for group in groups.values() for file in group.files}
            if groups and grouped.issuperset(others):
                if len(groups) > 1:
                    raise InputError(
                        f"{folder}: beside {labels[0].name}, the prediction could be the labels of "
                        f"{listed(groups, last='or')}. Give the folder that holds only the labels."
                    )
                return next(iter(groups.values()))
        if self.role == "prediction" and others and folder.name != self.wanted:
            if len(others) > 1:
                names = listed((other.name for other in others), last="or")
                raise InputError(
                    f"{folder}: beside {labels[0].name}, the prediction could be {names}. Name the file."
                )
            return File(others[0])
        if len(labels) > 1:
            raise InputError(
                f"{folder}: the sequence could be {listed((file.name for file in labels), last='or')}. "
                f"Name the file, or its format with {self.options.format_option}."
            )
        return File(labels[0], children.get(SEQINFO) or _sequence_folder(folder).child(SEQINFO))

    def _side_by_side(self, folder: InputPath, children: Children) -> dict[str, Source]:
        candidates = [
            (child, name, source)
            for child in self._layouts.not_passed_over(children)
            for name, source in self._held_by(child).items()
        ]
        # Where one folder holds both sides, each takes its own, even for a sequence that the other lacks.
        is_truth = self.role == "ground truth"
        own = [each for each in candidates if self._is_labels(each[0], each[2]) == is_truth]
        sources: dict[str, Source] = {}
        given_by: dict[str, str] = {}
        for child, name, source in own if own and self.role != "input" else candidates:
            if name in sources:
                raise InputError(
                    f"{folder}: both {given_by[name]} and {child.name} could be the sequence {name}. "
                    "Move one away, or give the one that you mean."
                )
            sources[name], given_by[name] = source, child.name
        return sources

    def _is_labels(self, child: InputPath, source: Source) -> bool:
        if not (child.is_folder and isinstance(source, File)):
            return False
        return bool(self._layouts.gt_files_among({source.path.name: source.path}, self.wanted))

    def _held_by(self, child: InputPath) -> dict[str, Source]:
        """A file or a folder names its sequence, unless a tool has only numbered the folder."""
        if child.is_folder and self._layouts.numbered_run(child):
            groups = self._frame_files(child, child.children())
            if groups and all(groups):
                return {normal(name): group for name, group in groups.items()}
        source = self._named_after(child)
        return {normal(self._layouts.name_in_stem(child.stem)): source} if source else {}

    def _named_after(self, child: InputPath) -> Source | None:
        if not child.is_folder:
            return File(child) if self._is_data(child) else None
        if child.name in (*_PARTS_OF_A_SEQUENCE, "seqmaps"):
            return None
        held = child.children()
        if source := self._own_sequence(child, held):
            return source
        if len(files := self._layouts.sequence_files(child.name, held)) == 1:
            return File(files[0])
        groups = self._frame_files(child, held)
        return next(iter(groups.values())) if len(groups) == 1 else None

    def _frame_files(
        self, folder: InputPath, children: Children, below: list[str] | None = None
    ) -> dict[str, FileGroup]:
        """The sequences made of many files: in a folder below that is meant for them, or else in this one."""
        below = self._layouts.frame_folders if below is None else below
        for name in below:
            inner = children.get(name)
            others = [other for other in below if other != name]
            if inner and inner.is_folder and (groups := self._frame_files(inner, inner.children(), others)):
                return groups
        return self._layouts.groups(folder, children, self.options)

    def _general_groups(
        self, folder: InputPath, children: Children, inner: list[InputPath]
    ) -> dict[str, Source]:
        """These come last: images beside other files, for one, are far more often a video's frames than masks."""
        contents = {normal(each.name): each.children() for each in inner}
        sources: dict[str, Source] = {}
        for name, held in (contents or {sequence_name(folder): dict(children)}).items():
            groups = self._layouts.groups(folder, held, self.options, general=True)
            if held and (
                not groups or any(child.is_folder or self._is_data(child) for child in held.values())
            ):
                return {}
            sources |= {normal(own_name) or name: group for own_name, group in groups.items()}
        return sources

    def _is_data(self, child: InputPath) -> bool:
        return not _NOT_A_SEQUENCE.fullmatch(child.stem) and self._layouts.is_data(child)


def sequence_name(folder: InputPath) -> str:
    """The name of the one sequence that a folder holds."""
    return normal(_sequence_folder(folder).name)


def normal(name: str) -> str:
    """macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", name)


def _sequence_folder(folder: InputPath) -> InputPath:
    if folder.name in layouts().frame_folders:
        return _sequence_folder(folder.parent)
    return folder.parent if folder.name in ("gt", "det") else folder
