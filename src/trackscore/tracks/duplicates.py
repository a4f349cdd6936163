"""An id twice in one frame: refuse it with the likeliest cause, or keep the best box when asked to."""

from dataclasses import replace
from typing import Literal, TypeAlias, get_args

import numpy as np

from trackscore.arrays import Ints
from trackscore.errors import InputError
from trackscore.tracks.names import Names
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows, first_repeat
from trackscore.wording import counted, quoted

DuplicatesOption: TypeAlias = Literal["error", "keep-best"]
Duplicates: TypeAlias = DuplicatesOption | Literal["allow"]  # for ids that are about to be replaced
DUPLICATES: tuple[DuplicatesOption, ...] = get_args(DuplicatesOption)
_DUPLICATE = reason("duplicate", "repeating an id")


def settle_duplicates(rows: Rows, duplicates: Duplicates) -> Rows:
    """Rows whose ids are unique within each frame and class."""
    if duplicates == "allow" or first_repeat(rows.frame, rows.ids) is None:
        return rows
    identities = rows.ids if rows.labels is None else rows.ids.within(rows.labels)
    repeat = first_repeat(rows.frame, identities)
    if repeat is None:
        return rows
    surplus = _surplus(rows, identities)
    refuse_second_run(rows, identities)
    if duplicates == "error":
        raise InputError(
            f"{rows.at(*repeat)}: id {quoted(rows.ids.text(repeat[0]))} is on two {rows.geometry.kind} in "
            f"frame {rows.frame[repeat[0]]} ({counted(len(surplus), 'repeat')} in all). A track has one a frame; "
            "--duplicates keep-best keeps the one with the highest score."
        )
    kept = rows.take(np.delete(np.arange(len(rows)), surplus))
    skipped = (*rows.origin.skipped, (_DUPLICATE, len(surplus)))
    return replace(kept, origin=replace(rows.origin, skipped=skipped))


def _surplus(rows: Rows, identities: Names, by_score: bool = True) -> Ints:
    """The tracked rows beaten by another of their frame and id: by score, and then by coming first."""
    score = (
        np.nan_to_num(rows.score, nan=-np.inf) if by_score and rows.score is not None else np.zeros(len(rows))
    )
    order = np.lexsort((-score, identities.codes, rows.frame))
    frame, code = rows.frame[order], identities.codes[order]
    return order[1:][(frame[1:] == frame[:-1]) & (code[1:] == code[:-1]) & (code[1:] >= 0)]


def refuse_second_run(rows: Rows, identities: Names) -> None:
    """A tracker that appends to its output leaves a file whose frames start over, with ids used again.

    Keeping the best boxes of two runs would score a tracker that never existed.
    """
    if rows.origin.places:
        return
    repeats = _surplus(rows, identities, by_score=False)
    in_file = np.argsort(rows.source_line, kind="stable")
    place, frame, code = rows.source_line[in_file], rows.frame[in_file], identities.codes[in_file]
    goes_back = frame[1:] < frame[:-1]
    if goes_back.sum() > (code[1:] < code[:-1]).sum():
        # The file is sorted by id, so it is the ids that start over.
        goes_back = code[1:] < code[:-1]
    restarts = np.flatnonzero(goes_back) + 1
    if not len(restarts) or len(restarts) > max(1, len(rows) // 10):
        return
    start = restarts[0]
    later = int((rows.source_line[repeats] >= place[start]).sum())
    # A few rows added at the end are ordinary duplicates; a run repeats much of what came before it.
    if len(np.unique(frame[start:])) > 1 and later >= max(4, min(start, len(rows) - start) // 10):
        raise InputError(
            f"{rows.origin.at(int(place[start]))}: the rows start over at frame {frame[start]}, and "
            f"{counted(later, 'later row')} repeat an id in a frame, so this holds two runs or two videos, one "
            "appended to the other. Keep one of them, or delete the output and run the tracker again."
        )
