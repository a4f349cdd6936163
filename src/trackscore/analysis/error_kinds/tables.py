"""The kinds of a run's errors as tables."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from trackscore.analysis.error_kinds.kinds import KINDS_OF, SWITCH, WRONG_NAME, ErrorKinds
from trackscore.analysis.error_kinds.swaps import swap_columns
from trackscore.analysis.shared.match_details import NOBODY
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.tables import gathered
from trackscore.wording import storable


def error_types(kinds: Mapping[AnalysedPart, ErrorKinds]) -> pl.DataFrame:
    rows = []
    for error, names in KINDS_OF.items():
        codes = np.concatenate([each.codes[error] for each in kinds.values()])
        counts = np.bincount(codes[codes >= 0], minlength=len(names)).tolist()
        rows += [(error, kind, count) for kind, count in zip(names, counts, strict=True)]
    table = pl.DataFrame(rows, schema=["error", "kind", "count"], orient="row")
    return table.filter((pl.col("kind") != WRONG_NAME) | (pl.col("count") > 0))


def recounted(error_types: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """The same kinds, counted over only some rows of the table of matches."""
    counts = Counter(matches.select("kind", "error_kind").drop_nulls().rows())
    counts.update((SWITCH, kind) for kind in matches["switch_kind"].drop_nulls())
    return error_types.with_columns(
        count=pl.Series([counts[each] for each in error_types.select("error", "kind").rows()])
    )


def confusion(kinds: Mapping[AnalysedPart, ErrorKinds], all_parts: Sequence[AnalysedPart]) -> pl.DataFrame:
    counts = Counter[tuple[str, str]]()
    for part, each in kinds.items():
        others = each.other_class.of_gt
        for other, count in zip(*np.unique(others[others != NOBODY], return_counts=True), strict=True):
            counts[storable(part.label), storable(all_parts[other].label)] += int(count)
    schema = {"true_class": pl.String, "predicted_class": pl.String, "count": pl.Int64}
    return pl.DataFrame([(*classes, count) for classes, count in counts.most_common()], schema, orient="row")


def swaps(kinds: Mapping[AnalysedPart, ErrorKinds]) -> pl.DataFrame:
    table = gathered(list(kinds), lambda part: swap_columns(part, kinds[part].swaps))
    return table.with_columns(pl.col("duration").replace(-1, None))
