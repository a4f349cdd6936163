"""Where TrackEval looks for sequences, ground truth and trackers: one class for each folder convention."""

import os
import re
from abc import ABC, abstractmethod
from collections import Counter
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar

from trackscore.compat.trackeval.config import Config, TrackEvalException, warn
from trackscore.compat.trackeval.datasets.clips import Clip, MotPrediction, MotTruth, Proposals
from trackscore.formats.benchmarks.label_images import frame_images, read_images
from trackscore.formats.benchmarks.seqinfo import with_seqinfo
from trackscore.formats.coco.index import ANNOTATED, CLASS_IDS, INDEX, LISTED
from trackscore.formats.discovery.sequences import SequenceSources, find_sequences
from trackscore.formats.discovery.sources import File, FileGroup, Source
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.origin import Origin
from trackscore.wording import listed, quoted

_AS_TRUTH = ReadOptions(is_truth=True)


class Layout(ABC):
    """It checks that files exist as soon as it is asked for them, and reads boxes only where it must."""

    uncombined: ClassVar[tuple[str, ...]] = ()  # classes that overlap the others, and so join no combination

    def __init__(self, config: Config) -> None:
        self.config = config
        self.gt_folder, self.trackers_folder = self.folder("GT_FOLDER"), self.folder("TRACKERS_FOLDER")
        self.lengths: dict[Any, Any] = {}  # in frames, by each sequence's id if it has one, or else its name
        self.sequence_ids: dict[str, Any] = {}  # in the file's order

    def folder(self, key: str) -> Path:
        return Path(self.spelled(key))

    def spelled(self, key: str) -> str:
        """A folder as TrackEval writes it. Scripts append to that text, so a last slash matters."""
        return str(self.config[key])

    def attributes(self) -> Config:
        """Those in which TrackEval's class notes how it found its files. It never reads them again."""
        return {}

    def rules(self, classes: list[str]) -> Config:
        """Those that its class takes from the ground truth, when these classes are scored."""
        return {}

    def tracker_folder(self, tracker: str) -> Path:
        return self.trackers_folder / tracker / self.config["TRACKER_SUB_FOLDER"]

    def classes(self) -> list[str]:
        """Those of a data set whose ground truth lists its own."""
        return []

    def own_rows(self) -> dict[str, str]:
        """For TrackEval's classes that are one of the benchmark's class-blind rows: that row."""
        return {}

    @abstractmethod
    def truth(self) -> dict[str, Source]: ...

    @abstractmethod
    def prediction(self, tracker: str, sequences: list[str]) -> SequenceSources | Path: ...


class TextFiles(Layout):
    """A text file for each sequence, loose or in a zip, and a seqmap that lists them."""

    first_frame: ClassVar[int]
    gt_clip: ClassVar[type[Clip]] = Clip
    pred_clip: ClassVar[type[Clip]] = Clip

    @abstractmethod
    def listed(self) -> dict[str, int | None]:
        """The seqmap's sequences, with their lengths if it has them."""

    @abstractmethod
    def length(self, sequence: str) -> int | None: ...

    def truth(self) -> dict[str, Source]:
        for name, given in (self.config.get("SEQ_INFO") or self.listed()).items():
            length = self.length(name) if given is None else given
            if not isinstance(length, Integral) or length < 0:
                raise TrackEvalException(
                    f"Sequence {name} needs a length in frames, but has {quoted(length)}. Give it in SEQ_INFO."
                )
            self.lengths[name] = int(length)
        return {
            name: self.gt_clip(self.gt_file(name, self.gt_folder), self._frames(name))
            for name in self.lengths
        }

    def prediction(self, tracker: str, sequences: list[str]) -> SequenceSources:
        folder, role = self.tracker_folder(tracker), "Tracker file"
        archive = self.trackers_folder / tracker / f"{self.config['TRACKER_SUB_FOLDER']}.zip"
        sources: dict[str, Source] = {}
        for name in sequences:
            zipped = self.config["INPUT_AS_ZIP"]
            entry = _member(archive, name, role) if zipped else existing_file(folder / f"{name}.txt", role)
            sources[name] = self.pred_clip(File(entry), self._frames(name))
        return SequenceSources(sources, str(folder))

    def seqmap(self, folder: Path, name: str) -> InputPath:
        given, folder = self.config.get("SEQMAP_FILE"), Path(self.config.get("SEQMAP_FOLDER") or folder)
        return existing_file(Path(given) if given else folder / name, "Seqmap")

    def _frames(self, sequence: str) -> range:
        return range(self.first_frame, self.first_frame + self.lengths[sequence])

    def gt_file(
        self, sequence: str, folder: Path, usual_pattern: str = "{gt_folder}/label_02/{seq}.txt"
    ) -> File:
        if self.config["INPUT_AS_ZIP"]:
            return File(_member(folder / "data.zip", sequence, "GT file"))
        pattern = self.config.get("GT_LOC_FORMAT", usual_pattern)
        try:
            # With the slash that TrackEval leaves there, on which "{gt_folder}{seq}" relies.
            path = str(pattern).format(gt_folder=f"{folder}{os.sep}", seq=sequence)
        except (LookupError, ValueError, AttributeError):
            raise TrackEvalException(
                f"GT_LOC_FORMAT may name only {{gt_folder}} and {{seq}}, but is {quoted(pattern)}."
            ) from None
        return File(existing_file(Path(path), "GT file"))


class Mots(TextFiles):
    """MOTChallenge's folders."""

    first_frame = 1

    def spelled(self, key: str) -> str:
        return os.path.join(self.config[key], "" if self.config["SKIP_SPLIT_FOL"] else self._split())  # noqa: PTH118

    def attributes(self) -> Config:
        return {"benchmark": self._benchmark(), "gt_set": self._split()}

    def listed(self) -> dict[str, int | None]:
        seqmap = self.seqmap(Path(self.config["GT_FOLDER"], "seqmaps"), f"{self._split()}.txt")
        heading, *names = _first_cells(seqmap) or [""]
        if heading and (self.gt_folder / heading).is_dir():
            warn(
                f"{seqmap}: TrackEval takes the first line for a heading, so {heading} is not scored. "
                "Put the line 'name' above it."
            )
        return dict.fromkeys(filter(None, names))

    def length(self, sequence: str) -> int | None:
        seqinfo = existing_file(self.gt_folder / sequence / "seqinfo.ini", "Sequence's ini file")
        if length := with_seqinfo(Origin(sequence), seqinfo).length:
            return length
        raise TrackEvalException(f"{seqinfo}: there is no seqLength.")

    def _split(self) -> str:
        return f"{self._benchmark()}-{self.config['SPLIT_TO_EVAL']}"

    def _benchmark(self) -> Any:
        return self.config.get("BENCHMARK", "MOTS")


class MotChallenge(Mots):
    gt_clip, pred_clip = MotTruth, MotPrediction


class Kitti(TextFiles):
    first_frame = 0
    seqmap_stem = "evaluate_tracking"

    def listed(self) -> dict[str, int | None]:
        seqmap = self.seqmap(self.gt_folder, f"{self.seqmap_stem}.seqmap.{self.config['SPLIT_TO_EVAL']}")
        lengths: dict[str, int | None] = {}
        for number, line in enumerate(seqmap.text().splitlines(), 1):
            if cells := re.findall(r"[^\s,]+", line):
                if len(cells) < 4 or not cells[3].isdecimal():
                    raise TrackEvalException(
                        f"{seqmap}, line {number}: expected a line like '0000 empty 000000 000154'."
                    )
                lengths.update([self.entry(cells[0], int(cells[3]))])
        return lengths

    def entry(self, name: str, end: int) -> tuple[str, int]:
        return name, end

    def length(self, sequence: str) -> int | None:
        return self.listed().get(sequence)


class KittiMots(Kitti):
    seqmap_stem = "evaluate_mots"

    def attributes(self) -> Config:
        return {"split_to_eval": self.config["SPLIT_TO_EVAL"]}

    def entry(self, name: str, end: int) -> tuple[str, int]:
        # Unlike KITTI's, this seqmap gives the last frame, not the number of frames.
        return name.lstrip("0").zfill(4), end + 1


class Bdd(Layout):
    def truth(self) -> dict[str, Source]:
        files = InputPath.at(self.gt_folder).children().values()
        return {file.stem: File(file) for file in files if file.suffix == ".json"}

    def prediction(self, tracker: str, sequences: list[str]) -> SequenceSources:
        folder = self.tracker_folder(tracker)
        return SequenceSources(
            {name: File(existing_file(folder / f"{name}.json", "Tracker file")) for name in sequences},
            str(folder),
        )


class Davis(Layout):
    """A folder of images for each sequence."""

    def truth(self) -> dict[str, Source]:
        declared, seqmap = self.config["SEQ_INFO"] or {}, self.config["SEQMAP_FILE"]
        if declared or seqmap:
            names = list(declared or filter(None, _first_cells(existing_file(Path(seqmap), "Seqmap"))))
        else:
            names = subfolders(self.gt_folder)
        self.lengths = {name: declared.get(name) for name in names}
        return {name: self._images(self.gt_folder, name) for name in names}

    def prediction(self, tracker: str, sequences: list[str]) -> SequenceSources:
        folder = self.tracker_folder(tracker)
        most = self.config["MAX_DETECTIONS"]
        return SequenceSources(
            {name: Proposals(self._images(folder, name), most) for name in sequences}, str(folder)
        )

    def _images(self, parent: Path, sequence: str) -> Source:
        folder = parent / sequence
        if not (images := frame_images(InputPath.at(folder).children())):
            raise TrackEvalException(f"{folder} holds no numbered PNG images.")
        self.lengths[sequence] = self.lengths[sequence] or len(images)
        if len(images) != self.lengths[sequence]:
            raise TrackEvalException(
                f"{folder} holds {len(images)} images, but the sequence has {self.lengths[sequence]} frames."
            )
        return FileGroup(images, read_images)


class Tao(Layout):
    """One JSON file holds every sequence of a side."""

    scored = ANNOTATED

    def truth(self) -> dict[str, Source]:
        truth = find_sequences(_only_json(self.gt_folder), _AS_TRUTH, "ground truth").sources
        origin = next(iter(truth.values())).load(_AS_TRUTH).origin
        if INDEX not in origin.facts:
            raise TrackEvalException(f'{origin.name}: expected "videos", "annotations" and "categories".')
        index = origin.facts[INDEX]
        self._classes = [name for name in index.classes if name in origin.facts[self.scored]]
        self._class_ids: dict[str, Any] = origin.facts[CLASS_IDS]
        images = Counter(index.image_video)
        for video_id, place in index.video_of.items():
            video = index.origins[place]
            self.sequence_ids[video.title] = video_id
            self.lengths[video_id] = images[place] or video.length or 0
        return truth

    def classes(self) -> list[str]:
        return self._classes

    def rules(self, classes: list[str]) -> Config:
        ids = {name: number for name, number in self._class_ids.items() if name in classes}
        return {"class_name_to_class_id": ids, "seq_name_to_seq_id": self.sequence_ids}

    def prediction(self, tracker: str, sequences: list[str]) -> Path:
        return _only_json(self.tracker_folder(tracker))


class YouTubeVis(Tao):
    scored = LISTED

    def spelled(self, key: str) -> str:
        return os.path.join(self.config[key], f"youtube_vis_{self.config['SPLIT_TO_EVAL']}")  # noqa: PTH118


def subfolders(folder: Path) -> list[str]:
    return [name for name, child in InputPath.at(folder).children().items() if child.is_folder]


def existing_file(path: Path, role: str) -> InputPath:
    if not os.path.isfile(path):
        raise TrackEvalException(f"{role} not found: {path}")
    return InputPath(path)


def _member(archive: Path, sequence: str, role: str) -> InputPath:
    if member := InputPath(existing_file(archive, role).path, "", is_folder=True).child(f"{sequence}.txt"):
        return member
    raise TrackEvalException(f"{role} not found: {sequence}.txt at the top of {archive}")


def _only_json(folder: Path) -> Path:
    names = [name for name in InputPath.at(folder).children() if name.endswith(".json")]
    if len(names) != 1:
        raise TrackEvalException(
            f"{folder} must hold exactly one .json file, but holds {listed(names) or 'none'}."
        )
    return folder / names[0]


def _first_cells(seqmap: InputPath) -> list[str]:
    return [line.split(",")[0].strip('" \t') for line in seqmap.text().splitlines()]
