"""A table of results as a document for people, and as records for programs."""

from collections.abc import Iterator, Sequence
from typing import Any

from trackscore.analysis.result_table.data import ResultTable, class_labels
from trackscore.metrics.catalogue import SHORT_NAMES
from trackscore.metrics.family import Field
from trackscore.render.layout.document import Block, Prose, Signature, Table
from trackscore.render.layout.grid import (
    Cell,
    Column,
    digits,
    field_text,
    numbers,
    showing_digits,
    with_best_in_bold,
    words,
)
from trackscore.render.result_table.columns import Panel
from trackscore.render.scores import protocol_note
from trackscore.wording import listed

_DIGITS_OF_COUNTS = 1  # at most, in their means


def table_document(table: ResultTable, panels: Sequence[Panel]) -> list[Block]:
    grid, counted_sets = [words("Tracker", table.rows)], set()
    sizes = {each: [len(each.rows.get(row, ())) for row in table.rows] for each in table.data_sets}
    # One column will do if each row has as many runs on every data set.
    if table.has_seeds and len(set(map(tuple, sizes.values()))) == 1:
        grid.append(numbers("Runs", sizes[table.data_sets[0]]))
        counted_sets.update(table.data_sets)
    for panel in panels:
        over = _title(table, panel)
        if table.has_seeds and panel.data_set not in counted_sets:
            grid.append(Column("Runs", [Cell(str(size)) for size in sizes[panel.data_set]], over=over))
            counted_sets.add(panel.data_set)
        grid += [_column(table, panel, field, over) for field in panel.fields]
    signatures = dict.fromkeys(run.result.signature for each in table.data_sets for run in each.runs)
    return [Table(grid), Prose(list(_notes(table, panels))), *map(Signature, signatures)]


def table_records(table: ResultTable, panels: Sequence[Panel]) -> list[dict[str, Any]]:
    """One for each row, data set and class, all with the same keys. Ratios are fractions, in full."""
    fields = dict.fromkeys(field.name for panel in panels for field in panel.fields)
    records = []
    for data_set, label, _ in panels:
        for row in filter(data_set.rows.__contains__, table.rows):
            runs = data_set.rows[row]
            record: dict[str, Any] = {
                "tracker": row,
                "data_set": data_set.title,
                "class": label,
                "runs": len(runs),
            }
            for name in fields:
                record[name], deviation = data_set.summary(row, label, name)
                if table.has_seeds:
                    record[f"{name}_std"] = deviation
                if table.reference is not None:
                    record[f"{name}_delta"] = table.delta(data_set, row, label, name)
            records.append(record | {"signature": runs[0].result.signature})
    return records


def _title(table: ResultTable, panel: Panel) -> str:
    parts = [panel.data_set.title] if len(table.data_sets) > 1 or table.is_titled else []
    if len(class_labels(panel.data_set)) > 1:
        parts.append(panel.label)
    return ": ".join(parts)


def _column(table: ResultTable, panel: Panel, field: Field, over: str) -> Column:
    cells = []
    with showing_digits(min(digits(), _DIGITS_OF_COUNTS) if field.unit == "count" else digits()):
        for row in table.rows:
            mean, deviation = panel.data_set.summary(row, panel.label, field.name)
            delta = table.delta(panel.data_set, row, panel.label, field.name)
            aside = "" if deviation is None else f" ± {field_text(field, deviation)}"
            aside += "" if delta is None else f" ({field_text(field, delta, '+')})"
            cells.append(Cell(field_text(field, mean), aside=aside))
    column = Column(SHORT_NAMES.get(field.name, field.name), cells, better=field.better, over=over)
    return with_best_in_bold(column, [0] * len(cells))


def _notes(table: ResultTable, panels: Sequence[Panel]) -> Iterator[str]:
    if table.has_seeds:
        yield "Over several runs, a cell is the mean ± the sample standard deviation."
        for row in table.rows:
            runs = [run for each in table.data_sets for run in each.rows.get(row, ()) if run.key != row]
            names = dict.fromkeys(table.names[run] for run in runs)
            if len(names) > 1:
                yield f"{row} is {listed(names)}."
    if table.reference is not None:
        yield f"In brackets is the difference from {table.reference}."
    for data_set in table.data_sets:
        note = protocol_note(data_set.runs[0].result, aligned=False)
        labels = class_labels(data_set)
        if 0 < sum(panel.data_set is data_set for panel in panels) < len(labels):
            note += f" --class chooses among {listed(labels, 12)}."
        yield f"{data_set.title}: {note}" if len(table.data_sets) > 1 else note
