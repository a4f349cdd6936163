"""How the errors in each bin of a condition change between two trackers, and each bin's part in the change."""

from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.shared.score_terms import changes
from trackscore.analysis.shared.units import with_scores
from trackscore.analysis.slices.bins import Bins
from trackscore.analysis.slices.conditions import Conditions
from trackscore.analysis.slices.sliced import Sliced

FALSE_POSITIVES = "(false positives)"
_NOTHING = 1e-12  # what rounding leaves of parts that cancel


def slice_changes(old: Conditions, new: Conditions, name: str, edges: Any) -> pl.DataFrame:
    """The scores' columns add up to their changes, with one more row for false positives that have no value."""
    conditions = [old.named(name), new.named(name)]
    bins = Bins.of(conditions, edges)
    before, after = Sliced(old.parts, conditions[0], bins), Sliced(new.parts, conditions[1], bins)
    rest = pl.DataFrame({"condition": conditions[0].name, "bin": FALSE_POSITIVES})
    table = pl.concat([before.names(), rest], how="diagonal")
    for count in ("gt", "misses", "switches"):
        for when, sliced in (("before", before), ("after", after)):
            table = table.with_columns(pl.Series(f"{count}_{when}", np.append(getattr(sliced, count), [0])))
    parts = changes(before.terms, after.terms)
    shown = np.append(before.shown() | after.shown(), False) | (np.abs(parts) > _NOTHING).any(axis=1)
    return with_scores(table, parts).filter(shown)
