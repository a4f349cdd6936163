"""A file of results, cut into cells as a server cuts it.

trackscore's readers forgive a header, a blank line or another separator, and stop at the first real fault. A server
forgives none of these, and whoever submits wants to hear of every fault at once.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from trackscore import limits
from trackscore.arrays import Floats, Ints, Mask
from trackscore.checks.submission.problems import Basis
from trackscore.checks.submission.servers import KITTI_ROWS, RowLayout, TextServer
from trackscore.immutable import immutable, immutable_value
from trackscore.wording import counted, listed, quoted

# The first that a row holds is its separator: between semicolons, commas are decimal ones.
_SEPARATORS = {";": "semicolons", ",": "commas", "\t": "tabs", " ": "spaces"}


@immutable_value
class Fault:
    """One kind of fault in one file."""

    code: str
    lines: Ints
    cause: str  # of the first line; a clause without its full stop
    remedy: str
    basis: Basis


@immutable
class Lines:
    """The rows that have a frame, an id and a box."""

    layout: RowLayout
    number: Ints  # (rows,) in the file
    values: Floats  # (rows, the layout's columns) NaN for a cell that is absent or no number
    types: pl.Series  # (rows,) KITTI's class, as written

    def __len__(self) -> int:
        return len(self.number)

    @property
    def frame(self) -> Floats:
        return self.values[:, 0]

    @property
    def ids(self) -> Floats:
        return self.values[:, 1]

    @property
    def box(self) -> Floats:
        """(rows, 4) as written."""
        return self.values[:, self.layout.box : self.layout.box + 4]

    def of_type(self, *names: str) -> Mask:
        return self.types.str.to_lowercase().is_in(names).to_numpy()


def cut_into_lines(content: bytes, where: str, server: TextServer) -> tuple[Lines, list[Fault]]:
    limits.refuse_past(limits.LOOSE_ROWS, content.count(b"\n") + content.count(b"\r") // 2, "lines", where)
    rewriting = f"trackscore convert --for {server.name} writes the rows as the server wants them."
    text, faults = "", []
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = np.array([content.count(b"\n", 0, error.start) + 1])
        faults.append(
            Fault("unreadable", line, "this is not UTF-8 text", "Save it as UTF-8.", Basis.EVALUATOR)
        )
    if content.startswith(b"\xef\xbb\xbf"):
        cause = "the file begins with a byte order mark, as Excel and PowerShell write it"
        faults.append(Fault("text", np.array([1]), cause, rewriting, Basis.EVALUATOR))
    every = pl.Series(text.removesuffix("\n").split("\n") if text else [], dtype=pl.String).str.strip_chars(
        " "
    )
    is_row = (every != "").to_numpy().copy()
    is_prose = every.str.contains(r'^(?:#|[^0-9]*$|,?"?[A-Za-z_]{2}[^,; \t]*[,; \t]+"?[A-Za-z_])').to_numpy()
    for which, cause in (
        (~is_row, "the line is blank"),
        (is_row & is_prose, "this is a header or a comment"),
    ):
        if which.any():
            faults.append(Fault("text", np.flatnonzero(which) + 1, cause, rewriting, Basis.EVALUATOR))
    is_row &= ~is_prose
    rows, number, layout = every.filter(is_row), np.flatnonzero(is_row) + 1, server.rows

    separator = next((each for each in _SEPARATORS if len(rows) and each in rows[0]), layout.separator)
    if separator != layout.separator:
        cause = (
            f"the values are separated by {_SEPARATORS[separator]}, but {server.title} wants "
            f"{_SEPARATORS[layout.separator]}"
        )
        faults.append(Fault("columns", number, cause, rewriting, Basis.OFFICIAL))
    rows = rows.str.replace_all(" {2,}", " ") if separator == " " else rows.str.strip_suffix(separator)
    widths = rows.str.count_matches(separator, literal=True).to_numpy() + 1
    if (unfit := widths != len(layout.columns)).any():
        cause = (
            f"the row has {counted(int(widths[unfit][0]), 'column')}, but {server.title} wants "
            f"{len(layout.columns)}: {listed(layout.columns, most=20)}"
        )
        is_whole = widths[unfit].min() >= layout.box + 4
        remedy = rewriting if is_whole else "If the file was cut off, write it again."
        faults.append(Fault("columns", number[unfit], cause, remedy, Basis.OFFICIAL))

    cells = rows.str.split_exact(separator, len(layout.columns) - 1).struct.unnest()
    numbers = cells.select(pl.all().str.strip_chars().cast(pl.Float64, strict=False))
    values = numbers.to_numpy().reshape(len(rows), len(layout.columns))
    faults += _not_numbers(cells, numbers, number, layout)
    needed = [0, 1, *range(layout.box, layout.box + 4)]
    usable = (np.abs(values[:, needed]) <= limits.FRAME).all(axis=1)
    return Lines(layout, number[usable], values[usable], cells[:, layout.label].filter(usable)), faults


def _not_numbers(
    cells: pl.DataFrame, numbers: pl.DataFrame, number: Ints, layout: RowLayout
) -> Iterator[Fault]:
    for at, name in enumerate(layout.columns):
        if layout is KITTI_ROWS and at == layout.label:
            continue
        values, wanted = numbers[:, at], "a number"
        is_fit = values.is_not_null()
        if at < 2 or layout.box <= at < layout.box + 4:
            is_fit, wanted = (values.abs() <= limits.FRAME).fill_null(False), "a finite number"
        if at < 2:
            is_fit, wanted = is_fit & (values % 1 == 0), "a whole number"
        if len(rows := (cells[:, at].is_not_null() & ~is_fit).arg_true()):
            cause = f"column {at + 1} ({name}) must be {wanted}, but is {quoted(cells[rows[0], at])}"
            remedy = "Correct or remove such rows."
            # TrackEval drops a fraction without a word.
            is_fraction = at < 2 and abs(values[rows[0]] or np.inf) <= limits.FRAME
            basis = Basis.OFFICIAL if is_fraction else Basis.EVALUATOR
            yield Fault("not-a-number", number[rows.to_numpy()], cause, remedy, basis)
