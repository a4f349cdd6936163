"""Five repairs, each made alone. Unlike the causes they go by CLEAR's matching only, so a near pair is a miss."""

import numpy as np

from trackscore.analysis.causes.fixes import FALSE, LOOSE, MISSED, Fixer
from trackscore.analysis.causes.rewriting import FamilyCounts, Rewriter, first_in_frame, nearest_partner
from trackscore.analysis.shared.match_details import NOBODY, MatchDetails
from trackscore.analysis.shared.row_pairs import RowPairs
from trackscore.arrays import Ints


def repaired_counts(rewriter: Rewriter, clear: RowPairs, details: MatchDetails) -> dict[str, FamilyCounts]:
    fixer = Fixer(rewriter.not_ideal(), clear)
    return {
        "delete-false-boxes": fixer.counts(frozenset({FALSE})),
        "add-missed-boxes": fixer.counts(frozenset({MISSED})),
        "join-split-tracks": rewriter.counts_renamed(_joined(details)),
        "separate-merged-tracks": rewriter.counts_renamed(_separated(details)),
        "snap-to-truth": fixer.counts(frozenset({LOOSE})),
    }


def _joined(details: MatchDetails) -> Ints:
    """Tracks that mostly follow one object become one. Where they overlap in time, the box on the object joins."""
    pred = details.pred
    main = _main_objects(details)[pred.track]
    preference = np.lexsort((-np.bincount(pred.track)[pred.track], pred.clear != main))
    joins = (main != NOBODY) & first_in_frame(pred.step, main, preference)
    return np.where(joins, len(pred.names) + main, pred.track)


def _separated(details: MatchDetails) -> Ints:
    """A track gets an id for each object that it covers. Its false boxes stay with the object before them."""
    pred = details.pred
    return (
        pred.track.astype(np.int64) * (len(details.gt.names) + 1)
        + nearest_partner(pred.track, pred.clear)
        + 1
    )


def _main_objects(details: MatchDetails) -> Ints:
    """The object that each track matches most; of equals, the one that Identity chose for it."""
    pred = details.pred
    matched = pred.clear != NOBODY
    stride = len(details.gt.names)
    pairs, pair = np.unique(
        pred.track[matched].astype(np.int64) * stride + pred.clear[matched], return_inverse=True
    )
    track, followed = np.divmod(pairs, max(1, stride))
    is_own = pred.right[matched] & (details.lies_on[matched] == pred.clear[matched])
    best_first = np.lexsort((-np.bincount(pair, is_own), -np.bincount(pair), track)) if len(pairs) else pair
    tracks, first = np.unique(track[best_first], return_index=True)
    main = np.full(len(pred.names), NOBODY)
    main[tracks] = followed[best_first[first]]
    return main
