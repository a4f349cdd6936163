"""Giving frames the numbers that a target counts them by."""

from collections.abc import Mapping
from dataclasses import replace

from trackscore.errors import InputError
from trackscore.formats.writing.declaration import Target
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows

_FROM_ONE = ("mots",)  # formats that count from 1, though their origins do not say so
_KEEP = "--frame-offset 0 keeps the numbers."


def renumbered(sequences: Mapping[str, Rows], target: Target) -> tuple[dict[str, Rows], list[str]]:
    """The rows in the target's numbering, and sentences that say what was done and what follows from it."""
    # A tracker may miss the first frame of one sequence, but it numbers all of them alike.
    has_zero = any(len(rows) and rows.frame[0] <= 0 for rows in sequences.values())
    result, said = {}, {}
    for name, rows in sequences.items():
        shift, sentence = _shift(rows, target, has_zero) if len(rows) else (0, "")
        result[name] = replace(rows, frame=rows.frame + shift)
        said[sentence] = None
    return result, [sentence for sentence in said if sentence]


def _shift(rows: Rows, target: Target, has_zero: bool) -> tuple[int, str]:
    origin = rows.origin
    from_zero = origin.first_frame == 0 or origin.pictures_from_zero
    if target.first_frame == 0:
        if from_zero or has_zero:
            return 0, ""
        if not (origin.first_frame == 1 or origin.format in _FROM_ONE or rows.geometry.kind == Boxes.kind):
            return 0, (
                f"Frames keep their numbers. {_capital(target.described)} counts from 0, so if the input counts "
                "from 1, add --frame-offset -1."
            )
        return -1, (
            f"Frames are shifted by -1: {target.described} counts from 0, and the input, which has no frame 0, "
            f"is taken to count from 1. {_KEEP} {_against(1, -1)}"
        )
    if target.first_frame == 1 and from_zero:
        return 1, (
            f"Frames are shifted by +1: the input counts from 0, and {target.described} from 1. {_KEEP} "
            f"{_against(0, 1)}"
        )
    if target.first_frame == 1 and has_zero:
        # Nothing says how the other side counts, so a shift of this one alone could part them.
        return 0, (
            f"Frames keep their numbers, which begin below 1, though {target.described} counts from 1. For "
            "other tools, convert both sides with a --frame-offset, such as 1."
        )
    return 0, ""


def _against(first: int, shift: int) -> str:
    return (
        f"Against a file that still counts from {first}, score with --pred-frame-offset {shift} if this is the "
        f"ground truth, or {-shift} if it is the prediction."
    )


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def refuse_negative_frames(rows: Rows, target: Target) -> None:
    if target.first_frame == 0 and len(rows) and rows.frame[0] < 0:
        raise InputError(
            f"{rows.at(0)}: this would be frame {rows.frame[0]}, but {target.described} has no frame before 0. "
            "Raise the numbers with --frame-offset, or leave those frames out with --frames 0-."
        )
