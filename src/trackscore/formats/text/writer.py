"""Writing MOTChallenge text."""

import numpy as np

from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.tracks.rows import Rows


def mot_text(rows: Rows) -> str:
    """Ten columns, with every number in the fewest digits that read back exactly."""
    require_polars("Writing MOTChallenge text")
    import polars as pl

    if rows.geometry.kind != "boxes":
        raise InputError(
            f"MOTChallenge text holds only boxes, but {rows.origin.name} holds {rows.geometry.kind}."
        )
    ignored = rows.flags.get("ignore")
    if ignored is not None and ignored.any():
        raise InputError(
            "MOTChallenge text has no column for ignore=, so those rows would lose their meaning."
        )
    absent = np.full(len(rows), -1)
    score = np.ones(len(rows)) if rows.score is None else rows.score
    columns = [
        rows.frame,
        rows.ids.column(),
        *rows.boxes.xywh.T,
        score,
        absent if rows.labels is None else rows.labels.column(),
        rows.flags.get("visibility", absent),
        absent,
    ]
    series = [
        pl.Series(str(at), list(map(str, c)) if c.dtype == object else c) for at, c in enumerate(columns)
    ]
    whole = pl.col(pl.Float64).fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return pl.DataFrame(series).with_columns(whole).write_csv(include_header=False)
