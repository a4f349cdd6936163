"""Finding the events behind a count: runs of errors on one object or track, and changes of id."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from trackscore.analysis.shared.match_details import NOBODY
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.tables import video_numbers
from trackscore.arrays import Ints, Mask
from trackscore.immutable import immutable

# What an event is. Only FALSE is of a predicted row.
MISSED, FALSE, LOOSE, MISNAMED, SWITCHED, HANDED_OVER = range(6)


@immutable
class Events:
    """The longest first. Rows are counted through all parts, as conditions count them."""

    what: Ints
    first: Ints  # row
    last: Ints
    length: Ints  # in shapes; for a change of id, how long the new pairing lasts
    former: Ints  # for a change of id, the track or the object that is left

    def __len__(self) -> int:
        return len(self.what)

    @classmethod
    def of(cls, what: int, first: Ints, last: Ints, length: Ints, former: Any = NOBODY) -> Self:
        return cls.joined(cls(*np.broadcast_arrays(what, first, last, length, former)))

    @classmethod
    def joined(cls, *several: Self) -> Self:
        columns = [
            np.concatenate(each) for each in zip(*(vars(one).values() for one in several), strict=True)
        ]
        whole = cls(*columns)
        return whole.take(np.lexsort((whole.first, -whole.length)))

    def take(self, which: Any) -> Self:
        return type(self)(*(column[which] for column in vars(self).values()))


class EventFinder:
    """Over all parts of one explanation."""

    def __init__(self, parts: Sequence[AnalysedPart]) -> None:
        self.parts = parts
        self.gt, self.pred = Side(parts, "gt"), Side(parts, "pred")

    def gathered(self, column: Callable[[AnalysedPart], Any]) -> Any:
        return np.concatenate([column(part) for part in self.parts])

    def runs(self, what: int, marked: Mask) -> Events:
        rows, places = (self.pred if what == FALSE else self.gt).in_lanes(np.flatnonzero(marked))
        starts = np.flatnonzero(np.diff(places, prepend=-2) != 1)
        length = np.diff(starts, append=len(rows))
        return Events.of(what, rows[starts], rows[starts + length - 1], length)

    @cached_property
    def switches(self) -> Events:
        former = self.gathered(lambda part: part.details.switched_from)
        matched, _ = self.gt.in_lanes(np.flatnonzero(~self.gathered(lambda part: part.facts.clear.missed)))
        switched = former[matched] != NOBODY
        starts = np.flatnonzero(switched | (np.diff(self.gt.lane[matched], prepend=-1) != 0))
        length = np.diff(starts, append=len(matched))[switched[starts]]
        rows = matched[switched]
        return Events.of(SWITCHED, rows, rows, length, former[rows])

    def id_changes(self) -> Events:
        """What the cause "wrong ids" comes from. A track that moves on to a new object makes no switch."""
        misnamed = self.runs(MISNAMED, self.gathered(lambda part: part.facts.misnamed))
        handovers = self._changes(HANDED_OVER, "clear")
        found = Events.joined(
            self.switches, handovers.take(~np.isin(handovers.first, self.switches.first)), misnamed
        )
        # Ids may be wrong only among shapes that are too far off for CLEAR to match.
        return found or Events.joined(self._changes(SWITCHED, "seen"), self._changes(HANDED_OVER, "seen"))

    def _changes(self, what: int, pairing: str) -> Events:
        """Where an object changes its track, or a track its object."""
        partner = self.gathered(lambda part: getattr(part.facts, pairing).of_gt)
        gt_rows = np.flatnonzero(partner != NOBODY)
        pred_rows = partner[gt_rows] + self.pred.starts[self.gt.part_of(gt_rows)]
        sides = [(self.gt, gt_rows), (self.pred, pred_rows)]
        (own, own_rows), (other, other_rows) = sides if what == SWITCHED else sides[::-1]
        order = np.argsort(own.place[own_rows])
        continues = np.diff(own.lane[own_rows[order]], prepend=-1) == 0
        partners = other.track[other_rows[order]]
        starts = np.flatnonzero(~continues | (np.diff(partners, prepend=-1) != 0))
        length = np.diff(starts, append=len(order))[continues[starts]]
        changes = starts[continues[starts]]
        rows = gt_rows[order[changes]]
        return Events.of(what, rows, rows, length, partners[changes - 1])


class Side:
    """The true or the predicted rows of all parts, one after another."""

    def __init__(self, parts: Sequence[AnalysedPart], side: str) -> None:
        matches = [getattr(part.details, side) for part in parts]
        sizes = [len(each.track) for each in matches]
        self.starts = np.cumsum([0, *sizes])
        self.track = np.concatenate([each.track for each in matches])
        self.lane = self.track + np.repeat(np.cumsum([0, *(len(each.names) for each in matches[:-1])]), sizes)
        # No run goes on from one video into the next.
        steps = np.concatenate(
            [
                each.step + video_numbers(part, part.details.frames[each.step])
                for part, each in zip(parts, matches, strict=True)
            ]
        )
        # Two rows follow each other in one lane if their places differ by 1.
        self.place = self.lane * (int(steps.max(initial=0)) + 2) + steps

    def part_of(self, rows: Ints) -> Ints:
        return np.searchsorted(self.starts, rows, side="right") - 1

    def in_lanes(self, rows: Ints) -> tuple[Ints, Ints]:
        """The rows by id and then by time, and their places."""
        rows = rows[np.argsort(self.place[rows])]
        return rows, self.place[rows]
