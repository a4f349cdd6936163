"""What to show: which video, which object and which frames."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np

from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.match_details import NOBODY
from trackscore.arrays import Ints
from trackscore.errors import ChoiceError, InputError
from trackscore.immutable import immutable, immutable_value
from trackscore.protocols.options import values
from trackscore.protocols.options.filters import FrameRange, parse_frames
from trackscore.render.figures.film.backdrop import videos_named_by
from trackscore.render.figures.film.recording import Recording, recordings_of
from trackscore.render.figures.film.switches import Switch, costliest_switch
from trackscore.wording import counted, listed, printable, quoted

_HOW_TO_CHOOSE = "--sequence (sequence= in Python)"


@immutable_value
class Choice:
    """What the user asked for."""

    sequence: str | None
    video: Path | None
    first_frame: int | None
    object: str | None
    label: str | None
    at: tuple[int, ...]
    between: FrameRange | None
    whole: bool

    @classmethod
    def of(
        cls,
        *,
        sequence: Any,
        video: Any,
        first_frame: Any,
        object: Any,
        label: Any,
        at: Any,
        between: Any,
        whole: bool,
    ) -> Self:
        if at is not None and between is not None:
            raise InputError("--at and --between both choose the frames; give only one.")
        if first_frame is not None and video is None:
            raise InputError("--first-frame places the pictures of --video, which is not given.")
        if video is not None and not os.path.exists(video := Path(video).expanduser()):
            raise InputError(f"{video}: there is no such video or folder of images.")
        return cls(
            None if sequence is None else str(sequence),
            video,
            None if first_frame is None else values.parsed("--first-frame", values.whole, first_frame),
            None if object is None else str(object),
            None if label is None else str(label),
            () if at is None else values.parsed("--at", _frame_list, at),
            None if between is None else values.parsed("--between", _frame_range, between),
            whole,
        )

    @property
    def paths(self) -> list[Path]:
        """Those that are read, and so must not be written."""
        return [self.video] if self.video else []

    @property
    def names_frames(self) -> bool:
        return bool(self.at or self.between)


@immutable_value
class Subject:
    """The object that stands out."""

    label: str  # its class
    name: str


@immutable
class Excerpt:
    """`first` and `last` are places in the recording's frames."""

    recording: Recording
    choice: Choice
    first: int
    last: int
    is_event: bool  # the two bound a moment, to be shown with some time around it
    subject: Subject | None
    reason: str  # a sentence; empty where the user chose the frames

    @classmethod
    def of(cls, explanations: Mapping[str, ExplanationData], choice: Choice) -> Self:
        recordings = _candidates(recordings_of(explanations, choice.label), choice)
        subject = None
        if choice.object is not None:
            recordings, subject = _holding(recordings, choice.object)
        if choice.names_frames:
            if len(recordings) > 1:
                names = listed((each.name for each in recordings), most=20, last="or")
                raise ChoiceError(f"Frames are of one sequence. Choose {names} with {_HOW_TO_CHOOSE}.")
            [recording] = recordings
            return cls(recording, choice, *_places_asked(recording, choice), len(choice.at) == 1, subject, "")
        if found := _costliest(recordings, choice.object):
            recording, tracker, label, switch = found
            first, last = np.searchsorted(recording.frames, [switch.last_seen, switch.frame]).tolist()
            subject = subject if choice.whole else Subject(label, switch.object)
            reason = (
                f"The costliest switch of {tracker}: object {switch.object} goes from track {switch.previous} to "
                f"{switch.track} in frame {switch.frame}, at a cost of {counted(switch.cost, 'frame')} "
                "with the wrong identity."
            )
            return cls(recording, choice, first, last, True, subject, printable(reason))
        if subject:
            recording = recordings[0]
            first, last = np.searchsorted(recording.frames, _frames_of(recording, subject)[[0, -1]]).tolist()
            return cls(recording, choice, first, last, False, subject, "The object has no switch.")
        recording = max(recordings, key=lambda each: _errors_by_frame(each).max())
        errors = _errors_by_frame(recording)
        if not errors.any():
            return cls(recording, choice, 0, len(errors) - 1, False, None, "There are no errors.")
        worst = int(errors.argmax())
        reason = f"There is no switch to show. Frame {recording.frames[worst]} has the most errors."
        return cls(recording, choice, worst, worst, True, None, reason)

    def around(self, margin: int) -> tuple[int, int]:
        """The first and last place, with time before and after a moment. It ends where the subject does."""
        if not self.is_event:
            return self.first, self.last
        low, high = 0, len(self.recording.frames) - 1
        if self.subject and not self.choice.names_frames:
            low, high = np.searchsorted(self.recording.frames, self.subject_frames[[0, -1]]).tolist()
        return max(low, self.first - margin), min(high, self.last + margin)

    @property
    def subject_frames(self) -> Ints:
        assert self.subject
        return _frames_of(self.recording, self.subject)

    def summary(self, frames: list[int]) -> str:
        span = f"frame {frames[0]}" if len(frames) == 1 else f"frames {frames[0]} to {frames[-1]}"
        return f"{span} of {printable(self.recording.name)}. {self.reason}".rstrip()


def _frame_list(given: Any) -> tuple[int, ...]:
    if isinstance(given, str):
        given = given.replace(",", " ").split() or [given]
    try:
        frames = sorted(set(map(values.whole, given if isinstance(given, Iterable) else [given])))
    except values.BadValueError:
        frames = []
    if not frames:
        raise values.BadValueError(
            "one frame or several, such as 100,110,120 (a range goes to --between)", given
        )
    return tuple(frames)


def _frame_range(given: Any) -> FrameRange:
    try:
        if isinstance(frames := parse_frames(given), FrameRange):
            return frames
    except values.BadValueError:
        pass
    raise values.BadValueError("FIRST-LAST, such as 50-100", given)


def _candidates(recordings: dict[str, Recording], choice: Choice) -> list[Recording]:
    """Those that fit the sequence asked for and the video given."""
    names = list(recordings)
    if choice.sequence is not None:
        names = [name for name, each in recordings.items() if choice.sequence in (name, each.sequence)]
        if not names:
            raise ChoiceError(
                f"--sequence: there is no {quoted(choice.sequence)}. Choose from {listed(recordings, 20, 'or')}."
            )
    if choice.video and len(recordings) > 1:
        named = videos_named_by(choice.video, recordings)
        if named and not set(named) & set(names):
            raise InputError(f"{choice.video} is named after {listed(named)}, not {listed(names)}.")
        if not named and len(names) > 1:
            raise ChoiceError(
                f"{choice.video}: its name does not tell which sequence it shows. "
                f"Choose {listed(names, 20, 'or')} with {_HOW_TO_CHOOSE}."
            )
        names = [name for name in names if name in named] or names
    if not (shown := [recordings[name] for name in names if len(recordings[name].frames)]):
        raise InputError(f"There is nothing to draw: no shape of {listed(names)} is scored.")
    return shown


def _holding(recordings: list[Recording], name: str) -> tuple[list[Recording], Subject]:
    """The videos in which the one object of this name appears."""
    holding = [
        (each, run.part.label)
        for each in recordings
        for run in each.all_runs()
        if len(run.rows_of_object(name))
    ]
    if not holding:
        where = listed(each.name for each in recordings)
        raise ChoiceError(f"--object: there is no {quoted(name)} among the scored objects of {where}.")
    for places, how in (
        (dict.fromkeys(each.sequence for each, _ in holding), _HOW_TO_CHOOSE),
        (dict.fromkeys(label for _, label in holding), "--class (label= in Python)"),
    ):
        if len(places) > 1:
            raise ChoiceError(
                f"There is an object {quoted(name)} in {listed(places)}. Choose one with {how}."
            )
    return list(dict.fromkeys(each for each, _ in holding)), Subject(holding[0][1], name)


def _places_asked(recording: Recording, choice: Choice) -> tuple[int, int]:
    frames = recording.frames
    span = f"{recording.name} is scored in {counted(len(frames), 'frame')}, from {frames[0]} to {frames[-1]}"
    if choice.between:
        first, end = np.searchsorted(frames, [choice.between.first, choice.between.last + 1]).tolist()
        if first == end:
            raise InputError(f"--between {choice.between} holds no frame: {span}.")
        return first, end - 1
    for frame in choice.at:
        if frame not in frames:
            nearest = frames[np.abs(frames - frame).argmin()]
            raise InputError(f"--at: there is no frame {frame}: {span}. The nearest is {nearest}.")
    first, last = np.searchsorted(frames, [choice.at[0], choice.at[-1]]).tolist()
    return first, last


def _costliest(recordings: list[Recording], only: str | None) -> tuple[Recording, str, str, Switch] | None:
    """Of the first tracker that has a switch; with its video, tracker and class."""
    for tracker in recordings[0].runs:
        found = [
            (each, tracker, run.part.label, switch)
            for each in recordings
            for run in each.runs[tracker]
            if (switch := costliest_switch(run, only))
        ]
        if found:
            return max(found, key=lambda each: each[3].cost)
    return None


def _frames_of(recording: Recording, subject: Subject) -> Ints:
    runs = [run for run in recording.all_runs() if run.part.label == subject.label]
    return np.unique(
        np.concatenate([run.frames(run.part.facts.gt, run.rows_of_object(subject.name)) for run in runs])
    )


def _errors_by_frame(recording: Recording) -> Ints:
    """The misses and false positives of all trackers."""
    errors = np.zeros(len(recording.frames), dtype=np.int64)
    for run, side in recording.sides():
        matches = run.part.details.gt if side is run.part.facts.gt else run.part.details.pred
        rows = run.own(side)
        np.add.at(
            errors,
            np.searchsorted(recording.frames, run.frames(side, rows[matches.clear[rows] == NOBODY])),
            1,
        )
    return errors
