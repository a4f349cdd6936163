"""Each error has one kind, the first that fits, so the kinds add up to CLEAR's counts."""

from typing import Self

import numpy as np

from trackscore.analysis.error_kinds.swaps import swapped_rows
from trackscore.analysis.error_kinds.wrong_class import OtherClass
from trackscore.analysis.shared.match_details import NOBODY
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.arrays import Index, Ints, Mask
from trackscore.immutable import immutable

MISS, FALSE_POSITIVE, SWITCH = "miss", "false-positive", "switch"
WRONG_NAME = "wrong-name"  # only under named identities
KINDS_OF = {
    MISS: ["wrong-class", "low-score", WRONG_NAME, "loose", "merged", "gap", "late", "lost", "never"],
    FALSE_POSITIVE: ["wrong-class", "duplicate", WRONG_NAME, "loose", "drift", "ghost"],
    SWITCH: ["swap", "return", "takeover", "split"],
}


@immutable
class ErrorKinds:
    """Of one part."""

    # By error: for each row of its side, a place in `KINDS_OF`, or -1 where there is no such error.
    codes: dict[str, Index]
    swaps: Ints  # as from `swapped_rows`
    other_class: OtherClass

    @classmethod
    def of(cls, part: AnalysedPart, other_class: OtherClass) -> Self:
        clear, swaps = part.facts.clear, swapped_rows(part)
        fitting = {
            MISS: (clear.missed, _of_misses(part, other_class)),
            FALSE_POSITIVE: (clear.false, _of_false_positives(part, other_class)),
            SWITCH: (part.details.switched_from != NOBODY, _of_switches(part, swaps)),
        }
        codes = {error: _first_fitting(KINDS_OF[error], *each) for error, each in fitting.items()}
        return cls(codes, swaps, other_class)


def _first_fitting(kinds: list[str], is_error: Mask, fits: dict[str, Mask]) -> Index:
    """The last kind takes what no other does."""
    code = np.select([fits[kind] for kind in kinds[:-1]], range(len(kinds) - 1), len(kinds) - 1)
    return np.where(is_error, code, -1).astype(np.int32)


def _of_misses(part: AnalysedPart, other_class: OtherClass) -> dict[str, Mask]:
    facts, track = part.facts, part.details.gt.track
    row, matched = np.arange(len(track)), ~facts.clear.missed
    before = _first_rows(track, matched, len(part.details.gt.names))[track] < row
    after = _first_rows(track[::-1], matched[::-1], len(part.details.gt.names))[track] < row[::-1]
    return {
        "wrong-class": other_class.of_gt != NOBODY,
        "low-score": facts.reached_by_low_score,
        WRONG_NAME: facts.misnamed,
        "loose": ~facts.seen.missed,
        "merged": facts.reached_by_matched,
        "gap": before & after,
        "late": after,
        "lost": before,
    }


def _of_false_positives(part: AnalysedPart, other_class: OtherClass) -> dict[str, Mask]:
    facts, pred = part.facts, part.details.pred
    return {
        "wrong-class": other_class.of_pred != NOBODY,
        "duplicate": facts.reaches_matched,
        WRONG_NAME: np.append(facts.misnamed, False)[facts.seen.of_pred],
        "loose": ~facts.seen.false,
        "drift": np.bincount(pred.track[~facts.clear.false], minlength=len(pred.names))[pred.track] > 0,
    }


def _of_switches(part: AnalysedPart, swaps: Ints) -> dict[str, Mask]:
    gt, tracks = part.details.gt, len(part.details.pred.names)
    row, is_swap, returned = np.arange(len(gt.track)), *np.zeros((2, len(gt.track)), dtype=np.bool_)
    is_swap[swaps] = True
    # An object's first match and its switches are all the places where it takes a track.
    first_matches = _first_rows(gt.track, gt.clear != NOBODY, len(gt.names))
    takes = np.union1d(first_matches[first_matches < len(row)], row[part.details.switched_from != NOBODY])
    pair = gt.track[takes].astype(np.int64) * tracks + gt.clear[takes]
    returned[np.delete(takes, np.unique(pair, return_index=True)[1])] = True
    first_covering = np.append(_first_rows(gt.clear, gt.clear != NOBODY, tracks), [len(row)])
    return {"swap": is_swap, "return": returned, "takeover": first_covering[gt.clear] < row}


def _first_rows(track: Index, among: Mask, tracks: int) -> Ints:
    """Each track's first row among some, or else the number of rows."""
    first = np.full(tracks, len(track))
    np.minimum.at(first, track[among], np.flatnonzero(among))
    return first
