"""An explanation for other programs: all of it as JSON, or one table as CSV or Parquet."""

import io
import json

import polars as pl

from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.slices.bins import requested
from trackscore.errors import InputError
from trackscore.formats.writing.cells import delimited
from trackscore.render.explanation.selection import Selection
from trackscore.render.layout.data_frames import frame_csv
from trackscore.wording import printable

_ENCODED_MASKS = ("gt_rle", "pred_rle")


def as_json(explanation: ExplanationData, selection: Selection) -> str:
    document = explanation.document(selection.narrow)
    if selection.pair:
        document["pair"] = explanation.pair(*selection.pair, label=selection.label).to_dicts()
    if selection.conditions:
        document["slices"] = _slices(explanation, selection).to_dicts()
    document["error_types"] = selection.table(explanation, "error_types").to_dicts()
    # These two may be long, or refused.
    for name in ("matches", "nodes"):
        if name in selection.sections:
            document[name] = _without_infinities(selection.table(explanation, name)).to_dicts()
    return json.dumps(document, allow_nan=False)


def as_csv(explanation: ExplanationData, selection: Selection) -> str:
    table = _one_table(explanation, selection)
    if selection.sections != ("matches",):
        return frame_csv(table)
    # Column by column, since there is a row for every shape.
    texts = [column for column in table if column.dtype == pl.String and column.name not in _ENCODED_MASKS]
    table = table.with_columns(map(_printable, texts)).rename(printable)
    return delimited(table, header=True, verbatim=_ENCODED_MASKS).removesuffix("\n")


def as_parquet(explanation: ExplanationData, selection: Selection) -> bytes:
    file = io.BytesIO()
    _one_table(explanation, selection).write_parquet(file)
    return file.getvalue()


def _one_table(explanation: ExplanationData, selection: Selection) -> pl.DataFrame:
    if selection.pair:
        return selection.narrow(explanation.pair(*selection.pair, label=selection.label))
    if selection.conditions and not selection.sections:
        return _slices(explanation, selection)
    name, *others = selection.sections or ("events",)
    if others or selection.conditions or name in ("all", "summary", "arithmetic"):
        raise InputError(
            "A CSV or Parquet file holds one table. Name it with --show or --by; the default is events."
        )
    return selection.table(explanation, "tracks" if name == "objects" else name.replace("-", "_"))


def _slices(explanation: ExplanationData, selection: Selection) -> pl.DataFrame:
    asked = requested(selection.conditions, explanation.conditions.names)
    return pl.concat(explanation.sliced(name, edges).table() for name, edges in asked.items())


def _without_infinities(table: pl.DataFrame) -> pl.DataFrame:
    """JSON cannot hold them, and a user's column may."""
    return pl.DataFrame(
        [
            column.set(column.is_infinite().fill_null(False), None) if column.dtype.is_float() else column
            for column in table
        ]
    )


def _printable(column: pl.Series) -> pl.Series:
    return column.replace({text: printable(text) for text in column.drop_nulls().unique()})
