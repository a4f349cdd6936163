"""The four causes, and the predictions with any set of them fixed."""

from functools import cached_property
from itertools import combinations
from typing import TypeAlias

import numpy as np

from trackscore.analysis.causes.rewriting import (
    EXACT,
    FamilyCounts,
    Rewriter,
    first_in_frame,
    nearest_partner,
)
from trackscore.analysis.shared.match_details import NOBODY
from trackscore.analysis.shared.row_pairs import RowPairs, partner_tracks
from trackscore.arrays import Index, Ints

CAUSES = IDS, MISSED, FALSE, LOOSE = ("ids", "missed", "false", "loose")
# Templates for `Nouns.fill`.
CAUSE_NAMES = {IDS: "wrong ids", MISSED: "missed {shapes}", FALSE: "false {shapes}", LOOSE: "loose {shapes}"}
Fixed: TypeAlias = frozenset[str]  # some of the causes
EVERY_SET = [frozenset(some) for size in range(len(CAUSES) + 1) for some in combinations(CAUSES, size)]


class Fixer:
    """All fixes are defined from one pairing, which says what is missed or false and whose each prediction is."""

    def __init__(self, rewriter: Rewriter, pairs: RowPairs) -> None:
        self._rewriter, self._pairs = rewriter, pairs
        self._gt, self._pred = rewriter.sequence.graph.gt, rewriter.sequence.graph.pred
        self._object_of_pred = partner_tracks(pairs.of_pred, self._gt.track)
        self._paired_gt = np.flatnonzero(~pairs.missed)
        self._tracks: dict[tuple[bool, bool], Index] = {}

    def counts_of_every_set(self) -> dict[Fixed, FamilyCounts]:
        """Fixing an absent cause gives the very same counts, so that its share is exactly 0."""
        present = self._present()
        counts = {fixed: self.counts(fixed) for fixed in EVERY_SET if fixed and fixed < present}
        counts |= {present: self._rewriter.counts_if_perfect(), frozenset(): self._rewriter.counts_as_given()}
        return {fixed: counts[fixed & present] for fixed in EVERY_SET}

    def counts(self, fixed: Fixed) -> FamilyCounts:
        pairs = self._pairs
        # A paired prediction is made exact by choosing its true row in its place.
        chosen = np.concatenate(
            [
                np.where(pairs.false, FALSE not in fixed, LOOSE not in fixed),
                np.where(pairs.missed, MISSED in fixed, LOOSE in fixed),
            ]
        )
        key = (IDS in fixed, MISSED in fixed)
        if key not in self._tracks:
            self._tracks[key] = self._shared_with_partners(self._settled_tracks(*key))
        name = None
        if self._rewriter.sequence.named:
            name = self._shared_with_partners(self._objects if IDS in fixed else self._rewriter.names)
        return self._rewriter.counts(chosen, self._tracks[key], name)

    def _present(self) -> Fixed:
        pairs = self._pairs
        found = {
            IDS: self._has_wrong_ids(),
            MISSED: pairs.missed.any(),
            FALSE: pairs.false.any(),
            LOOSE: (pairs.similarity < EXACT).any(),
        }
        return frozenset(cause for cause in CAUSES if found[cause])

    def _has_wrong_ids(self) -> bool:
        """Unless objects and tracks go one to one, in which case the fix would only rename them."""
        objects, pred_row = self._gt.track[self._paired_gt], self._pairs.of_gt[self._paired_gt]
        if self._rewriter.sequence.named:
            return bool((self._rewriter.names[pred_row] != objects).any())
        tracks = self._pred.track[pred_row]
        track_of, object_of = np.zeros(len(self._gt.lengths)), np.zeros(len(self._pred.lengths))
        track_of[objects], object_of[tracks] = tracks, objects
        return bool((track_of[objects] != tracks).any() or (object_of[tracks] != objects).any())

    @cached_property
    def _objects(self) -> Index:
        """The object that each candidate belongs to, or NOBODY."""
        return np.concatenate([nearest_partner(self._pred.track, self._object_of_pred), self._gt.track])

    def _settled_tracks(self, ids_fixed: bool, missed_added: bool) -> Ints:
        """Each candidate's id. Of several that want one in a frame, a match keeps it, then an added shape."""
        gt, pred, pairs = self._gt, self._pred, self._pairs
        if ids_fixed:
            wanted = self._objects
        else:
            covering = nearest_partner(gt.track, partner_tracks(pairs.of_gt, pred.track))
            wanted = np.concatenate([pred.track, covering])
        added = len(pred) + np.flatnonzero(pairs.missed & missed_added)
        preference = np.concatenate([np.flatnonzero(~pairs.false), added, np.flatnonzero(pairs.false)])
        keeps = first_in_frame(self._rewriter.step, wanted, preference) & (wanted != NOBODY)
        # There is one spare id for each track, and one for each object.
        spare = np.concatenate([pred.track, len(pred.lengths) + gt.track]).astype(np.int64)
        return np.where(keeps, wanted, max(len(gt.lengths), len(pred.lengths)) + spare)

    def _shared_with_partners(self, of_candidate: Ints | Index) -> Index:
        """A paired true row stands in for its prediction, and so takes that one's value."""
        shared = of_candidate.astype(np.int32)
        shared[len(self._pred) + self._paired_gt] = shared[self._pairs.of_gt[self._paired_gt]]
        return shared
