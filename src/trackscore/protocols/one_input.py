"""The options of `eval` that can act on one input alone, and applying them to it.

The input is treated as a prediction. So --boxes, --gt-boxes and --pred-boxes are three spellings of one option.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from trackscore.arrays import Ints, Mask
from trackscore.errors import InputError
from trackscore.formats.writing.numbering import with_frame_lists
from trackscore.protocols.choices import Choices
from trackscore.protocols.class_choice import ClassChoice
from trackscore.protocols.options import OPTIONS, cameras, classes, general, matching, nodes, running
from trackscore.protocols.options.declaration import HOW_TO_READ, Option
from trackscore.protocols.options.filters import FRAMES, frame_range
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET, PRED_FRAME_SCALE, Clock, Scale
from trackscore.protocols.plan import Plan
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows
from trackscore.wording import flag, suggestion

_UNDER_OTHER_HEADINGS = (
    classes.CLASSES,
    classes.GT_CLASSES,
    classes.PRED_CLASSES,
    nodes.MIN_NODE_SCORE,
    general.SEQUENCES,
    running.STRICT,
    running.ALLOW,
)


def options_for_one_input() -> dict[str, Option[Any]]:
    """By the names that `eval` gives them. The similarity only chooses among a file's kinds of shapes."""
    return {
        name: option
        for name, option in OPTIONS.items()
        if (option.heading == HOW_TO_READ and option not in (matching.IDENTITIES, cameras.ROIS))
        or option.filter
        or option in (*_UNDER_OTHER_HEADINGS, matching.SIMILARITY)
    }


def without_side(name: str) -> str:
    """
    >>> without_side("pred_frame_offset"), without_side("gt_boxes"), without_side("frames")
    ('frame_offset', 'boxes', 'frames')
    """
    return name.removeprefix("gt_").removeprefix("pred_")


def choices_for_one_input(given: Mapping[str, Any], command: str = "convert") -> Choices:
    usable = options_for_one_input()
    spellings = dict.fromkeys([*map(without_side, usable), *usable])
    typed: dict[str, str] = {}
    for name, value in given.items():
        if name not in spellings and name not in OPTIONS:
            raise TypeError(f"{command} has no option {name!r}. {suggestion(name, spellings)}")
        if value is None:
            continue
        if name not in spellings:
            raise InputError(f"{flag(name)} says how to score, which {command} does not do. Give it to eval.")
        plain = without_side(name)
        if twin := next((other for other in typed.values() if without_side(other) == plain), None):
            raise InputError(
                f"{flag(twin)} and {flag(name)} both act on the one input. Give only one of them."
            )
        own = name if name == plain and name in usable else f"pred_{plain}"
        typed[own if own in usable else f"gt_{plain}"] = name
    values = {own: given[name] for own, name in typed.items()}
    choices = Choices("plain", keywords=frozenset(values)).with_given(values, lambda own: flag(typed[own]))
    if choices.values.get(FRAMES.name) == "labelled":
        raise InputError("--frames labelled needs ground truth; give a range, such as 50-100.")
    return choices


def applied_alone(rows: Rows, plan: Plan) -> Rows:
    """Rows that the options drop are counted in `origin.skipped`."""
    usable = options_for_one_input().values()
    # What the options say of the video, such as its size, they say of the ground truth.
    video = replace(rows.take(np.arange(0)), origin=replace(rows.origin, normalised=False, facts={}))
    rows = _with_moved_facts(rows, video, plan)
    for option in usable:
        if option.adjust:
            video, rows = option.adjust(video, rows, plan)
    origin = replace(rows.origin, frame_rate=video.origin.frame_rate, image_size=video.origin.image_size)
    rows = ClassChoice.of(plan).of_pred(replace(rows, origin=origin), ids_restart=False)
    for each in plan.filters:
        # --min-score passes over rows without an id, which scoring drops but a conversion keeps.
        tracked = replace(rows, ids=Names.of_integers(np.zeros(len(rows), dtype=np.int64)))
        if (dropped := each.drops(tracked, video, plan)) is None:
            continue
        dropped = dropped & ~_regions_to_keep(rows, by_frame=each is FRAMES.filter)
        if dropped.any():
            skipped = (*rows.origin.skipped, (each.reason, int(dropped.sum())))
            rows = replace(rows.where(~dropped), origin=replace(rows.origin, skipped=skipped))
    return rows


def _regions_to_keep(rows: Rows, by_frame: bool) -> Mask:
    """Scoring filters no ignore region. Those of UA-DETRAC stand in one frame, and hold for all."""
    regions = rows.flags.get("region", np.zeros(len(rows), dtype=np.bool_))
    return regions & (not by_frame or len(np.unique(rows.frame[regions])) == 1)


def _with_moved_facts(rows: Rows, video: Rows, plan: Plan) -> Rows:
    """Scoring reads a video's length and labelled frames from the ground truth, whose frames no option moves."""
    clock = Clock.of(video, rows, plan[PRED_FRAME_SCALE] or Scale(), plan[PRED_FRAME_OFFSET] or 0)
    kept = frame_range(plan)

    def moved(frames: Ints) -> Ints:
        return kept.among(np.unique(clock.true_frames(frames)))

    if clock.scale != Scale():
        rows = replace(rows, origin=replace(rows.origin, length=None))
    return with_frame_lists(rows, moved)
