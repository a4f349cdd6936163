"""The shapes of one frame, each with what CLEAR made of it."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

import numpy as np

from trackscore.analysis.shared.match_details import NOBODY
from trackscore.arrays import Floats
from trackscore.immutable import immutable
from trackscore.render.figures.film.recording import ClassRun
from trackscore.render.figures.film.shapes import Shape, shape_of

_TRAIL_STEPS = 12


class Role(Enum):
    """In the order of drawing."""

    TRUTH = auto()  # that is matched
    MISS = auto()
    FALSE_POSITIVE = auto()
    MATCH = auto()


TRUE_ROLES = (Role.TRUTH, Role.MISS)


@immutable
class Mark:
    role: Role
    shape: Shape
    label: str  # the class
    object: str | None
    track: str | None
    previous: str | None = None  # the object's track before a recent switch to this one
    trail: Floats | None = None  # where a track of points has just been


def marks_in(runs: Sequence[ClassRun], frame: int, since: int) -> list[Mark]:
    """Of one tracker. Switches are marked from frame `since` on, as they may fall between the frames shown."""
    marks = [mark for run in runs for mark in _marks(run, frame, since)]
    return [mark for mark in marks if not np.isnan(mark.shape.bounds).any()]


def _marks(run: ClassRun, frame: int, since: int) -> Iterator[Mark]:
    details, facts, label = run.part.details, run.part.facts, run.part.label
    # The last name is NOBODY's.
    objects: list[str | None] = [*details.gt.names, None]
    tracks: list[str | None] = [*details.pred.names, None]
    recent = np.array(run.between(facts.gt, since, frame), dtype=np.int64)
    switched = recent[details.switched_from[recent] != NOBODY]
    previous = dict(
        zip(details.gt.track[switched].tolist(), details.switched_from[switched].tolist(), strict=True)
    )
    for row in run.between(facts.gt, frame, frame):
        track = tracks[details.gt.clear[row]]
        role = Role.MISS if track is None else Role.TRUTH
        yield Mark(role, shape_of(facts.gt.geometry, row), label, objects[details.gt.track[row]], track)
    for row in run.between(facts.pred, frame, frame):
        partner, shape = int(details.pred.clear[row]), shape_of(facts.pred.geometry, row)
        yield Mark(
            Role.FALSE_POSITIVE if partner == NOBODY else Role.MATCH,
            shape,
            label,
            objects[partner],
            tracks[details.pred.track[row]],
            tracks[previous.get(partner, NOBODY)],
            _trail(run, row, frame) if shape.is_point else None,
        )


def _trail(run: ClassRun, row: int, frame: int) -> Floats:
    details, pred = run.part.details, run.part.facts.pred
    first = int(details.frames[max(0, details.pred.step[row] - _TRAIL_STEPS)]) - run.shift
    rows = np.array(run.between(pred, first, frame))
    return pred.geometry.take(rows[details.pred.track[rows] == details.pred.track[row]]).centres[:, :2]
