"""Checking results for nuScenes without its tables, by the checks that reading them makes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats
from trackscore.checks.driving import SENSOR_RANGE, TO_THE_MAP
from trackscore.checks.submission.contents import Contents, Member
from trackscore.checks.submission.layout import layout_warnings, packing_advice
from trackscore.checks.submission.problems import Basis, Problem
from trackscore.checks.submission.servers import Server
from trackscore.errors import InputError, InputWarning
from trackscore.formats.files.json_document import LIST, NAME, TEXT, Objects
from trackscore.formats.files.paths import InputPath
from trackscore.formats.nuscenes import results
from trackscore.formats.nuscenes.boxes import PARTS, vectors
from trackscore.protocols.benchmarks.nuscenes.preparing import MOST_BOXES, RANGES
from trackscore.wording import counted, listed, quoted

_TEST_SAMPLES = 6008
_OTHER_SPLITS = {6019: "val", 28130: "train", 81: "mini_val", 323: "mini_train"}
_SENSORS = ("use_camera", "use_lidar", "use_radar", "use_map", "use_external")
_TOKEN = re.compile("[0-9a-f]{32}")
_FEWEST_BOXES = 20


def result_files(contents: Contents) -> list[Member]:
    if len(contents.members) == 1 and contents.members[0].shown == contents.where:
        return contents.members
    return [each for each in contents.members if each.path.suffix.lower() == ".json" and not each.is_litter]


def check_results(contents: Contents, server: Server) -> tuple[list[Problem], list[InputWarning], str]:
    files, where = result_files(contents), contents.where
    if len(files) != 1:
        found = f"{len(files):,}: {listed(each.name for each in files)}" if files else "none"
        message = f"{where}: nuScenes wants one JSON file of results, but there are {found}."
        return [Problem("layout", message, Basis.OFFICIAL, where)], [], "nothing"
    review = _Review(files[0].shown)
    if files[0].folder and contents.zip_name:
        message = f"{where}: {files[0].name} is in a folder, and not at the top. {packing_advice(server)}"
        review.note("layout", message, Basis.UNCONFIRMED)
    # A file past our own limits is an error of ours, and no verdict.
    content = files[0].read()
    try:
        review.read(content)
    except InputError as error:
        review.note("unreadable", str(error))
    warnings = [*layout_warnings(contents, files, server), *review.warnings()]
    size = f"{counted(review.boxes, 'box', 'boxes')} in {counted(len(review.tokens), 'sample')}"
    return review.problems(), warnings, size


@dataclass
class _Review:
    where: str
    tokens: set[str] = field(default_factory=set)
    boxes: int = 0
    meta: Any = None
    _first: dict[tuple[str, str], Problem] = field(default_factory=dict)
    _samples_at_fault: Counter[tuple[str, str]] = field(default_factory=Counter)
    _unknown_classes: Counter[str] = field(default_factory=Counter)
    _track_lengths: Counter[Any] = field(default_factory=Counter)
    _distances: list[Floats] = field(default_factory=list)  # from (0, 0)
    _scores: list[Floats] = field(default_factory=list)

    def note(self, code: str, message: str, basis: Basis = Basis.EVALUATOR, kind: str = "") -> None:
        self._first.setdefault((code, kind), Problem(code, message, basis, self.where, kind=kind))
        self._samples_at_fault[code, kind] += 1

    def read(self, content: bytes) -> None:
        if content.startswith(b"\xef\xbb\xbf"):
            self.note(
                "text",
                f"{self.where}: the file begins with a byte order mark, at which the devkit's JSON reader stops. "
                "trackscore convert --for nuscenes removes it.",
            )
        for meta, samples in results.meta_and_samples(InputPath(Path(self.where), piped=content)):
            self.meta = self.meta if meta is None else meta
            for token, listing in samples.items():
                self._sample(token, listing)
            limits.refuse_past(limits.ROWS, self.boxes, "boxes", self.where)
        self._try("meta", "", lambda: results.require_meta(self.meta, self.where))
        self._try("no-boxes", "", lambda: results.require_boxes(self.boxes, self.where))
        self._samples_of_the_test_set()
        if unknown := self._unknown_classes:
            message = (
                f"{self.where}: nuScenes does not track {listed(map(quoted, unknown), last='or')} "
                f"({counted(unknown.total(), 'box', 'boxes')}). Keep only {listed(RANGES)}."
            )
            self._first["class", ""] = Problem(
                "class", message, Basis.OFFICIAL, self.where, count=unknown.total()
            )

    def problems(self) -> list[Problem]:
        return [
            replace(
                each, count=count, message=f"{each.message} The same in {counted(count - 1, 'more sample')}."
            )
            if (count := self._samples_at_fault[key]) > 1
            else each
            for key, each in self._first.items()
        ]

    def warnings(self) -> Iterator[InputWarning]:
        if isinstance(self.meta, dict) and (
            unset := [name for name in _SENSORS if not isinstance(self.meta.get(name), bool)]
        ):
            yield InputWarning(
                "submission",
                f'nuScenes asks for true or false as {listed(unset)} in "meta". Its devkit does not insist; whether '
                "the server does is unconfirmed.",
            )
        distances, scores = (np.concatenate([[], *each]) for each in (self._distances, self._scores))
        if len(distances) >= _FEWEST_BOXES and np.median(distances) < SENSOR_RANGE:
            yield InputWarning(
                "vehicle-coordinates",
                f"The boxes lie around (0, 0), so they seem to be in the coordinates of the vehicle or a sensor. "
                f"{TO_THE_MAP}",
            )
        if len(scores) >= _FEWEST_BOXES and scores.min() == scores.max():
            yield InputWarning(
                "constant-score",
                "The scores are absent or all the same, so no threshold can drop a false track. Have the tracker "
                'write its confidence as "tracking_score".',
            )
        single = sum(length == 1 for length in self._track_lengths.values())
        if single >= max(_FEWEST_BOXES, 0.8 * self.boxes) and len(self.tokens) > 2:
            yield InputWarning(
                "one-frame-tracks",
                f"{single:,} of {counted(self.boxes, 'box', 'boxes')} have an id that is in one sample only.",
            )

    def _try(self, code: str, kind: str, check: Callable[[], Any]) -> Any:
        try:
            return check()
        except InputError as error:
            self.note(code, str(error), kind=kind)
            return None

    def _sample(self, token: str, listing: Any) -> None:
        self.tokens.add(token)
        place = f"{self.where}, sample {token}"
        if not (boxes := self._try("field", "list", lambda: Objects.numbered(listing, place, "box"))):
            return
        self.boxes += len(boxes)
        if len(boxes) > MOST_BOXES:
            message = (
                f"{place}: there are {len(boxes):,} boxes, but nuScenes allows {MOST_BOXES} in a sample. Keep "
                "those with the highest scores."
            )
            self.note("too-many-boxes", message, Basis.OFFICIAL)
        self._try("field", "detection", lambda: results.refuse_detections(boxes))
        self._try("field", "sample_token", lambda: boxes.column("sample_token", TEXT))
        self._try("field", "velocity", lambda: results.require_velocities(boxes))
        parts = {key: self._try("field", key, partial(_vectors, boxes, key)) for key in PARTS}
        if parts["translation"] is not None:
            self._distances.append(np.hypot(*parts["translation"][:, :2].T))
        if (scores := self._try("field", "score", lambda: results.tracking_scores(boxes))) is not None:
            self._scores.append(scores)
        names = self._try("field", "name", lambda: boxes.column("tracking_name", TEXT)) or ()
        self._unknown_classes.update(name for name in names if name not in RANGES)
        ids = self._try("field", "id", lambda: boxes.column("tracking_id", NAME)) or ()
        self._track_lengths.update(ids)
        if len(set(ids)) < len(ids):
            message = (
                f"{place}: id {quoted(Counter(ids).most_common(1)[0][0])} is on two boxes. The devkit takes them for "
                "one track, whatever their classes. Give each track an id of its own."
            )
            self.note("repeated-id", message, Basis.UNCONFIRMED)

    def _samples_of_the_test_set(self) -> None:
        if odd := sorted(token for token in self.tokens if not _TOKEN.fullmatch(token)):
            message = (
                f'{self.where}: the keys of "results" must be sample tokens, of 32 hexadecimal digits; found '
                f"{listed(map(quoted, odd), most=2)}."
            )
            self.note("samples", message, Basis.OFFICIAL, "tokens")
        if (count := len(self.tokens)) != _TEST_SAMPLES:
            advice = (
                f"That is the size of {_OTHER_SPLITS[count]}, which trackscore eval scores. For the server, run "
                "your tracker on v1.0-test."
                if count in _OTHER_SPLITS
                else "List every sample of v1.0-test and no other, with [] if nothing was found in it."
            )
            message = (
                f"{self.where}: there are results for {counted(count, 'sample')}, but the test set has "
                f"{_TEST_SAMPLES:,}. {advice}"
            )
            self.note("samples", message, Basis.OFFICIAL, "count")


def _vectors(boxes: Objects, key: str) -> Floats:
    return vectors(boxes.column(key, LIST), key, PARTS[key], boxes.at)
