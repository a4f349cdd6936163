"""How each class's own scores change between two trackers. A pooled score can rise while a whole class is lost."""

from collections.abc import Sequence

import polars as pl

from trackscore.result import CLASS_MEAN, Result, Row, headline_rows

_SCHEMA = pl.Schema(
    {
        **dict.fromkeys(("class", "class_kind", "field"), pl.String()),
        **dict.fromkeys(("before", "after", "delta"), pl.Float64()),
        "lost": pl.Boolean(),
    }
)


def class_changes(old: Result, new: Result, fields: Sequence[str]) -> pl.DataFrame:
    """A row for each field of each class that has ground truth, and of the class mean.

    `lost` says that the first tracker had matches in the class and the second has none.
    """
    before, after = _class_rows(old), _class_rows(new)
    rows = []
    for key in [key for key in before if key in after]:
        a, b = before[key].fields, after[key].fields
        lost = a["CLR_TP"] > 0 and b["CLR_TP"] == 0
        rows += [(*key, field, a[field], b[field], difference(a[field], b[field]), lost) for field in fields]
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def difference(before: float | None, after: float | None) -> float | None:
    return None if before is None or after is None else after - before


def _class_rows(result: Result) -> dict[tuple[str, str], Row]:
    return {
        (row.label, row.class_kind): row
        for row in headline_rows(result)
        if row.class_kind in ("class", CLASS_MEAN) and row.fields["CLR_TP"] + row.fields["CLR_FN"]
    }
