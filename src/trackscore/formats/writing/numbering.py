"""Giving frames the numbers that a target counts them by."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from trackscore.arrays import Ints
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import COVERED, FRAMES
from trackscore.formats.tables.hints import HINTS
from trackscore.formats.writing.declaration import Target
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.labelled import NEGATIVE_FRAMES
from trackscore.tracks.numbering import declared_first_frame
from trackscore.tracks.rows import Rows

# MOTS counts from 1 and KITTI-MOTS from 0, in one format whose reader can only guess which it has.
_MOTS_TEXT = ("mots", "kitti-mots")


def renumbered(rows: Rows, target: Target, has_zero: bool) -> tuple[Rows, str]:
    """The rows in the target's numbering, and what the user should know of that, if anything.

    `has_zero` is whether any sequence of the input has a frame below 1. A tracker may miss the first frame of
    one sequence, but it numbers them all alike.
    """
    shift, said = _shift(rows, target, has_zero) if len(rows) else (0, "")
    return with_frame_lists(replace(rows, frame=rows.frame + shift), lambda frames: frames + shift), said


def on_image_ids(sequences: Iterable[Rows]) -> list[str]:
    """Scoring looks up COCO-style results in the ground truth's lists, which a conversion does not have."""
    for rows in sequences:
        header, hints = rows.origin.header, rows.origin.facts.get(HINTS)
        is_results = rows.origin.format == "json-lines" and "category_id" in header
        if is_results and hints and header[hints.roles["frame"]] == "image_id":
            return [
                "Frames are the results' image_id, and classes their category_id. Only COCO-style ground truth "
                "says which video, frame and class each stands for, so against that, score the input itself."
            ]
    return []


def with_frame_lists(rows: Rows, change: Callable[[Ints], Ints]) -> Rows:
    """The lists of frames that come with the rows must move as the rows' own frames do."""
    facts = rows.origin.facts
    lists = {key: change(facts[key]) for key in (COVERED, FRAMES, NEGATIVE_FRAMES) if key in facts}
    return replace(rows, origin=replace(rows.origin, facts={**facts, **lists}))


def as_range(frames: Ints) -> range | None:
    """
    >>> as_range(np.array([4, 6, 8])), as_range(np.array([4, 5, 8]))
    (range(4, 9, 2), None)
    """
    steps = np.unique(np.diff(frames))
    if not len(frames) or len(steps) > 1:
        return None
    return range(int(frames[0]), int(frames[-1]) + 1, int(steps[0]) if len(steps) else 1)


def refuse_negative_frames(rows: Rows, target: Target) -> None:
    if target.first_frame == 0 and len(rows) and rows.frame[0] < 0:
        raise InputError(
            f"{rows.at(0)}: this would be frame {rows.frame[0]}, but {target.described} has no frame before 0. "
            "Raise the numbers with --frame-offset, or leave those frames out with --frames 0-."
        )


def _shift(rows: Rows, target: Target, has_zero: bool) -> tuple[int, str]:
    origin, first = rows.origin, declared_first_frame(rows)
    if origin.format in _MOTS_TEXT and not (first == 0 and origin.length):
        first = 0 if has_zero else 1
    if target.first_frame is None:
        # Scoring aligns CVAT with a tracker that counts from 1, but cannot know that a table came from CVAT.
        return (
            _shifted(1, "CVAT counts from 0, and a table of boxes usually from 1")
            if origin.format == "cvat"
            else (0, "")
        )
    if first is not None:
        shift = target.first_frame - first
        why = f"the input counts from {first}, and {target.described} from {target.first_frame}"
        return _shifted(shift, why) if shift else (0, "")
    if has_zero and target.first_frame == 1:
        # Nothing says how the other side counts, so a shift of this one alone could part them.
        return 0, (
            f"Frames keep their numbers, which begin below 1, though {target.described} counts from 1. For "
            "other tools, convert both sides with a --frame-offset, such as 1."
        )
    if has_zero or target.first_frame == 1:
        return 0, ""
    if rows.geometry.kind == Boxes.kind:
        return _shifted(
            -1, f"{target.described} counts from 0, and boxes without a frame 0 are taken to count from 1"
        )
    return 0, (
        f"Frames keep their numbers, as nothing shows how the input counts. If it counts from 1, add "
        f"--frame-offset -1: {target.described} counts from 0."
    )


def _shifted(shift: int, why: str) -> tuple[int, str]:
    return shift, (
        f"Frames are shifted by {shift:+d}: {why}. --frame-offset 0 keeps the numbers. Against a file that "
        f"counts from {int(shift < 0)}, score with --pred-frame-offset {shift} if this is the ground truth, or "
        f"{-shift} if it is the prediction."
    )
