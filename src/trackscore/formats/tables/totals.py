"""The rows of totals that a spreadsheet's user adds below a table, which must never pass for a track."""

import re
from collections.abc import Callable

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.tables.grid import Grid

# The word fills the first cell that is not empty, or the one after it.
_LABELLED = re.compile(
    rb'(?i)[\s,;|"]*(?:[-+.\d]+[\s,;|"]+)?((?:grand )?totals?|sum|average|mean):?(?:"| *(?:[,;|\t]|$)| +[-\d])'
)
_TAIL_BYTES = 65_536
_FEWEST_ROWS, _FEWEST_SUMS = 4, 3


def without_labelled_totals(
    content: bytes, held_above: Callable[[bytes], bool] = lambda word: False
) -> bytes:
    """A word that other rows hold too is a name. `held_above` searches the file, if this is only its end.

    >>> without_labelled_totals(b"id,frame\\n7,1\\nTotal,1\\n,\\nAverage,1\\n")
    b'id,frame\\n7,1\\n'
    """
    kept = end = len(content)
    for line in reversed(content[-_TAIL_BYTES:].splitlines(keepends=True)[1:]):
        end -= len(line)
        if total := _LABELLED.match(line.rstrip()):
            # The first line may be a header, with a column of that name.
            if content.find(total[1], max(content.find(b"\n"), 0), end) >= 0 or held_above(total[1]):
                break
            kept = end
        elif line.strip(b' \t\r\n,;|"'):
            break
    return content[:kept]


def refuse_sums(grid: Grid, frame_at: int) -> None:
    """A last row that has no label, or one in another language, is told by its numbers."""
    if len(grid.source_line) <= _FEWEST_ROWS:
        return
    frames = grid.numbers(frame_at)
    if not (frames[-1] > frames[-2] + 1 and _ends_in_sum(grid, frame_at)):
        return
    if sum(_ends_in_sum(grid, at) for at in range(grid.width)) >= _FEWEST_SUMS:
        raise InputError(
            f"{grid.origin.at(int(grid.source_line[-1]))}: this is the total of the rows above it. Delete it."
        )


def _ends_in_sum(grid: Grid, at: int) -> bool:
    numbers = grid.numbers(at)
    with np.errstate(all="ignore"):
        return bool(numbers[-1] and np.isclose(np.nansum(numbers[:-1]), numbers[-1], rtol=1e-4, atol=0))
