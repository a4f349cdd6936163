"""Writing one sequence, read from any format, as the rows that a server wants."""

from collections import Counter
from dataclasses import replace

import numpy as np

from trackscore.arrays import Floats
from trackscore.checks.submission.contents import Member
from trackscore.checks.submission.row_rules import HIGHEST_ID
from trackscore.checks.submission.servers import KITTI_ROWS, KITTI_TYPES, TextServer
from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.lone_input import in_one_shape, read_alone, refuse_unused_options
from trackscore.formats.discovery.sources import Source
from trackscore.formats.writing.cells import delimited, table_of
from trackscore.formats.writing.declaration import Losses
from trackscore.formats.writing.fitting import fitted, has_confidences
from trackscore.formats.writing.mot import MOT, mot_text
from trackscore.protocols.choices import Choices
from trackscore.protocols.one_input import applied_alone
from trackscore.protocols.options.classes import CLASSES, PRED_CLASSES
from trackscore.protocols.options.placing import IMAGE_SIZE, PRED_SCALE
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET, for_tracker, for_video
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.names import Names
from trackscore.tracks.numbering import declared_first_frame
from trackscore.tracks.reasons import reason_words
from trackscore.tracks.rows import Rows
from trackscore.wording import counted, listed, quoted

NEVER_TRUTH = "Ground truth is never packed. Give your tracker's own output."
_BOXES = replace(MOT, described="a submission", holds=frozenset({"score", "class"}))
# 0 is COCO's number for people, and 1 MOTChallenge's.
_PEOPLE = {"0", "1", "person", "pedestrian", "people", "human", "player", "dancer"}
# What KITTI's own labels hold in a column that does not apply.
_BEFORE_THE_BOX, _AFTER_THE_BOX = (-1, -1, -10), (-1, -1, -1, -1000, -1000, -1000, -10)


class Rewriter:
    """Keeps count of what it changed, over all sequences."""

    def __init__(self, server: TextServer, choices: Choices, names: list[str]) -> None:
        self._server, self._choices = server, choices
        self._plan = for_tracker(choices.plan(), "", (), names)
        self._losses, self._set_aside, self._shifts = Losses(), Counter[str](), set[int]()
        self._unshifted_starts: list[int] = []  # of inputs whose format does not say how it counts
        self._read: dict[str, Rows] = {}

    def file(self, name: str, source: Source) -> Member:
        video, plan = self._server.video_of(name), for_video(self._plan, name)
        read = self._read[name] = read_alone(source, plan)
        if video and video.is_training and _is_labelled(read):
            raise InputError(
                f"{read.origin.name}: this seems to be ground truth: its boxes are whole pixels, with a visibility "
                f"and no confidence. {NEVER_TRUTH}"
            )
        in_fractions = read.origin.normalised or plan[PRED_SCALE] == "image"
        if in_fractions and video and video.size and not plan[IMAGE_SIZE]:
            plan = plan.with_values(image_size=video.size)
        rows = applied_alone(in_one_shape(read, plan, _BOXES, self._losses), plan)
        for why, count in rows.origin.skipped:
            self._set_aside[why] += count
        first = declared_first_frame(read)
        if plan[PRED_FRAME_OFFSET] is None and first is not None and len(rows):
            self._shifts.add(shift := self._server.rows.first_frame - first)
            rows = replace(rows, frame=rows.frame + shift)
        elif plan[PRED_FRAME_OFFSET] is None and len(read):
            self._unshifted_starts.append(int(read.frame[0]))
        rows = self._tracked_boxes(rows)
        text = self._kitti_text(rows) if self._server.rows is KITTI_ROWS else self._mot_text(rows)
        return Member(name, rows.origin.name, text.encode, lambda line: rows.at(line - 1))

    def refuse_unused_options(self) -> None:
        refuse_unused_options(self._read, self._plan, self._choices)

    def warnings(self) -> list[InputWarning]:
        first = self._server.rows.first_frame
        shifts = [
            f"Frames are shifted by {shift:+d}: the input counts from {first - shift}, and {self._server.title} from "
            f"{first}. --frame-offset 0 keeps the numbers."
            for shift in sorted(self._shifts - {0})
        ]
        if first == 0 and self._unshifted_starts and min(self._unshifted_starts) > 0:
            shifts.append(
                f"Frames keep their numbers, but none is 0, from which {self._server.title} counts. If the input "
                "counts from 1, add --frame-offset -1; if from 0, --frame-offset 0 says so."
            )
        return [
            *(InputWarning("frame-numbers", each) for each in shifts),
            *(InputWarning("not-kept", each) for each in self._losses.sentences()),
        ]

    def notes(self) -> list[str]:
        notes = (
            [f"Rewrote {counted(len(self._read), 'sequence')} in the server's columns."] if self._read else []
        )
        if left := [f"{counted(count, 'row')} {reason_words(why)}" for why, count in self._set_aside.items()]:
            notes.append(f"Left out: {listed(left)}.")
        return notes

    def _tracked_boxes(self, rows: Rows) -> Rows:
        is_tracked = rows.ids.codes >= 0
        if len(rows) and not is_tracked.any():
            raise InputError(
                f"{rows.origin.name}: no row has an id, so these are detections. Run a tracker on them."
            )
        self._losses.add("Rows without an id are left out", np.count_nonzero(~is_tracked))
        # No server reads a further column, or needs to be told of the video.
        origin = replace(rows.origin, length=None, frame_rate=None, image_size=None)
        bare = replace(rows.where(is_tracked), flags={}, attributes={}, origin=origin)
        rows = fitted({"": bare}, _BOXES, self._losses)[""]
        if len(rows) and not 0 <= (ids := rows.ids.column()).min() <= ids.max() <= HIGHEST_ID:
            self._losses.add("Ids are numbered from 1, since some are negative or huge", 1, "sequence")
            rows = replace(rows, ids=Names.of_integers(rows.ids.codes.astype(np.int64) + 1))
        return rows

    def _mot_text(self, rows: Rows) -> str:
        classes = rows.labels.used() if rows.labels else []
        are_people = len(classes) < 2 and {name.lower() for name in classes} <= _PEOPLE
        if not (are_people or self._plan[CLASSES] or self._plan[PRED_CLASSES]):
            raise InputError(
                f"{rows.origin.name}: {self._server.title} takes every row for a person, but the class of these is "
                f"{listed(map(quoted, classes), last='or')}. Name those to keep, as in --classes {classes[0]}."
            )
        return mot_text(replace(rows, labels=None, score=_scores(rows)))

    def _kitti_text(self, rows: Rows) -> str:
        if not len(rows):
            return ""
        types = [name.lower() for name in rows.labels.texts()] if rows.labels else []
        if rows.labels is None or (rows.labels.codes < 0).any():
            raise InputError(
                f"{rows.origin.name}: KITTI needs a class for each row. If all are cars, add --classes Car. In a "
                "table, name their column with --columns class=NAME."
            )
        if unknown := [name for name in rows.labels.used() if name.lower() not in KITTI_TYPES]:
            raise InputError(
                f"{rows.origin.name}: KITTI has no class {listed(map(quoted, unknown), last='or')}. Name those that "
                "are its Car and Pedestrian, as in --classes 2=Car,0=Pedestrian."
            )
        if rows.origin.format == "kitti":
            self._losses.add(
                "Any 3D boxes and angles are left out, since only 2D boxes are scored", 1, "sequence"
            )
        columns = [
            rows.frame,
            rows.ids.column(),
            np.array([name.capitalize() for name in types])[rows.labels.codes],
            *(np.full(len(rows), value) for value in _BEFORE_THE_BOX),
            *rows.boxes.corners.T,
            *(np.full(len(rows), value) for value in _AFTER_THE_BOX),
            _scores(rows),
        ]
        table = table_of({str(at): column for at, column in enumerate(columns)})
        return delimited(table, header=False).replace(",", " ")


def _is_labelled(rows: Rows) -> bool:
    visibility = rows.flags.get("visibility")
    if visibility is None or not isinstance(rows.geometry, Boxes) or has_confidences(rows):
        return False
    return bool(((visibility > 0) & (visibility < 1)).any() and not (rows.boxes.values % 1).any())


def _scores(rows: Rows) -> Floats:
    """No server takes an empty cell, and none of these ranks by confidence."""
    return np.ones(len(rows)) if rows.score is None else np.nan_to_num(rows.score, nan=1)
