"""How each class's own scores change between two trackers. A pooled score can rise while a whole class is lost."""

import polars as pl

from trackscore.analysis.shared.score_terms import SCORES
from trackscore.result import CLASS_MEAN, Result, Row, headline_rows

_SCHEMA = pl.Schema(
    {
        **dict.fromkeys(("class", "class_kind", "field"), pl.String()),
        **dict.fromkeys(("before", "after", "delta"), pl.Float64()),
        "lost": pl.Boolean(),
    }
)


def class_changes(old: Result, new: Result) -> pl.DataFrame:
    """A row for each score of each class that has ground truth, and of the class mean.

    `lost` says that the first tracker had matches in the class and the second has none.
    """
    before, after = _class_rows(old), _class_rows(new)
    rows = []
    for key in [key for key in before if key in after]:
        a, b = before[key].fields, after[key].fields
        lost = a["CLR_TP"] > 0 and b["CLR_TP"] == 0
        rows += [(*key, field, a[field], b[field], b[field] - a[field], lost) for field in SCORES]
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def _class_rows(result: Result) -> dict[tuple[str, str], Row]:
    return {
        (row.label, row.class_kind): row
        for row in headline_rows(result)
        if row.class_kind in ("class", CLASS_MEAN) and row.fields["CLR_TP"] + row.fields["CLR_FN"]
    }
