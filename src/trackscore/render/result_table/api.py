"""`table` and `Table`, as users see them."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from trackscore.analysis.result_table.data import ResultTable
from trackscore.analysis.result_table.runs import stored_runs
from trackscore.errors import InputError, raise_warnings
from trackscore.forks import require_polars
from trackscore.protocols.options import values
from trackscore.render.layout.document import Block, as_html, as_latex, as_markdown, as_text
from trackscore.render.layout.grid import MOST_DIGITS, USUAL_DIGITS, showing_digits
from trackscore.render.layout.markup import csv_table
from trackscore.render.layout.terminal import Terminal
from trackscore.render.result_table.columns import panels
from trackscore.render.result_table.forms import table_document, table_records
from trackscore.render.scores import warning_blocks
from trackscore.result import SCHEMA

if TYPE_CHECKING:
    import polars as pl


def table(
    results: Any,
    *more: Any,
    group: str | Iterable[str] | None = None,
    delta: str | None = None,
    names: str | Iterable[str] | None = None,
    data_sets: str | Iterable[str] | None = None,
    fields: str | Iterable[str] | None = None,
    classes: str | Iterable[str | int] | None = None,
    digits: int = USUAL_DIGITS,
) -> "Table":
    """One table of results that were scored before.

    Args:
        results: `Result`s, the paths of their JSON, or folders of those; or a list of these; or a dict of them by
            the name of their row, in which a list is that row's seeds.
        group: a pattern such as "seed*", or several. Runs whose names differ only there become one row.
        delta: the row from which each other row's difference is shown.
        names: one for each row, or one for each run.
        data_sets: a title for each data set, or one for each of `results`.
        fields: the columns, such as ["HOTA", "IDSW"].
        classes: those to show, where classes were scored apart; also "pooled" and "class-mean".
        digits: the decimals in text, Markdown and LaTeX.

    >>> from trackscore import Tracks, evaluate
    >>> gt, split = (Tracks(frame=[1, 2], id=ids, xywh=[[0, 0, 10, 10]] * 2) for ids in ([1, 1], [7, 8]))
    >>> seeds = [evaluate(gt, gt), evaluate(gt, split)]
    >>> table({"ours": seeds}, fields="IDF1", digits=1).to_markdown().splitlines()[2]
    '| ours | 2 | 75.0 ± 35.4 |'
    """
    if type(digits) is not int or not 0 <= digits <= MOST_DIGITS:
        raise InputError(f"--digits must be a whole number from 0 to {MOST_DIGITS}, not {digits!r}.")
    data = ResultTable.of(stored_runs([results, *more]), _patterns(group), names, data_sets, delta)
    made = Table(data, _listed("--fields", fields), _listed("--class", classes), digits)
    raise_warnings(made.warnings)
    return made


class Table:
    """It prints as text, and shows as a table in a notebook. `.warnings` are those of its results."""

    def __init__(self, data: ResultTable, fields: Iterable[str], classes: Iterable[str], digits: int) -> None:
        shown = panels(data, list(fields), list(classes))
        self.warnings = data.warnings([field.name for panel in shown for field in panel.fields])
        self._records = table_records(data, shown)
        with showing_digits(digits):
            self._blocks = table_document(data, shown)

    def to_markdown(self) -> str:
        return as_markdown(self._with_warnings())

    def to_latex(self) -> str:
        """A `tabular` that needs the package booktabs, with its notes as comments."""
        return as_latex(self._with_warnings())

    def to_csv(self) -> str:
        """A line for each row, data set and class. Ratios are fractions, in full."""
        return csv_table(list(self._records[0]), (record.values() for record in self._records))

    def to_json(self) -> str:
        warnings = [asdict(warning) for warning in self.warnings]
        return json.dumps({"schema": SCHEMA, "warnings": warnings, "rows": self._records}, allow_nan=False)

    def to_polars(self) -> "pl.DataFrame":
        """With the columns of the CSV."""
        require_polars("to_polars")
        import polars as pl

        return pl.DataFrame(self._records, infer_schema_length=None)

    def __repr__(self) -> str:
        return as_text(self._with_warnings(), Terminal())

    def _repr_html_(self) -> str:
        return as_html(self._with_warnings())

    def _with_warnings(self) -> list[Block]:
        return [*self._blocks, *warning_blocks(self.warnings)]


def blocks_of(made: Table) -> list[Block]:
    """For the command, which lays them out for its own terminal."""
    return made._blocks  # noqa: SLF001


def _patterns(given: str | Iterable[str] | None) -> list[str]:
    return [] if given is None else [given] if isinstance(given, str) else list(map(str, given))


def _listed(option: str, given: Any) -> tuple[str, ...]:
    return () if given is None else values.parsed(option, values.names, given)
