"""Which rows of a table of events hold errors of one kind, or in one bin of a condition."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from trackscore.analysis.error_kinds.kinds import FALSE_POSITIVE, KINDS_OF
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.arrays import Index, Ints
from trackscore.html_report.budget import short_name
from trackscore.html_report.clock import Clock
from trackscore.immutable import immutable
from trackscore.wording import storable

_MOST_BINS = 30  # a condition with more is too fine to filter by
_MOST_CONDITIONS = 12


@immutable
class _Binned:
    """One part's rows under one condition."""

    condition: str
    labels: list[str]
    gt: NDArray[np.int8]
    pred: NDArray[np.int8] | None


@immutable
class RowGroups:
    """The kind and the bins of each row of one part."""

    kinds: dict[str, Index]  # as `ErrorKinds.codes`
    conditions: list[_Binned]


def row_groups(explanation: ExplanationData) -> dict[AnalysedPart, RowGroups]:
    parts = explanation.parts
    groups = {part: RowGroups(explanation.kinds[part].codes, []) for part in parts}
    gt_ends, pred_ends = np.cumsum([(len(part.facts.gt), len(part.facts.pred)) for part in parts], axis=0).T
    for name in explanation.conditions.worth_searching[:_MOST_CONDITIONS]:
        sliced = explanation.sliced(name)
        bins, condition = sliced.bins, sliced.condition
        if len(bins) > _MOST_BINS:
            continue
        of_gt = np.split(bins.codes(condition.gt).astype(np.int8), gt_ends)
        of_pred = (
            None
            if condition.pred is None
            else np.split(bins.codes(condition.pred).astype(np.int8), pred_ends)
        )
        for at, part in enumerate(parts):
            groups[part].conditions.append(
                _Binned(name, bins.labels(), of_gt[at], of_pred[at] if of_pred else None)
            )
    return groups


class GroupedEvents:
    """A table's rows are runs of errors, and one run may pass through several kinds and bins."""

    def __init__(
        self,
        table: pl.DataFrame,
        first: Ints,
        last: Ints,
        part: AnalysedPart,
        groups: RowGroups,
        clock: Clock,
    ) -> None:
        self._groups, self._height = groups, table.height
        self._errors = {error: _Errors.of(error, table, first, last, part, clock) for error in KINDS_OF}

    def commonest_kinds(self) -> list[str]:
        """For each row; with a plus where it has others too."""
        counts: list[Counter[str]] = [Counter() for _ in range(self._height)]
        for error, errors in self._errors.items():
            names = KINDS_OF[error]
            keys = errors.table_row * len(names) + self._groups.kinds[error][errors.side_row]
            for key, count in zip(
                *(each.tolist() for each in np.unique(keys, return_counts=True)), strict=True
            ):
                counts[key // len(names)][names[key % len(names)]] = count
        commonest = [max(each, key=each.__getitem__, default="") for each in counts]
        return [f"{kind} +" if len(each) > 1 else kind for kind, each in zip(commonest, counts, strict=True)]

    def kinds(self) -> list[dict[str, Any]]:
        return [
            {"kind": f"{error}:{KINDS_OF[error][code]}"} | members
            for error, errors in self._errors.items()
            for code, members in _members([errors], [self._groups.kinds[error][errors.side_row]])
        ]

    def slices(self) -> list[dict[str, Any]]:
        slices = []
        for binned in self._groups.conditions:
            sides = {error: binned.pred if error == FALSE_POSITIVE else binned.gt for error in self._errors}
            valued = [(self._errors[error], bins) for error, bins in sides.items() if bins is not None]
            codes = [bins[errors.side_row] for errors, bins in valued]
            slices += [
                {"by": short_name(binned.condition), "bin": short_name(binned.labels[code])} | members
                for code, members in _members([errors for errors, _ in valued], codes)
            ]
        return slices


@immutable
class _Errors:
    """Every single error of one sort in a table, run by run and in the order of time."""

    table_row: Ints
    side_row: Ints
    delay: Ints  # in positions, since the start of its run

    @classmethod
    def of(
        cls, error: str, table: pl.DataFrame, first: Ints, last: Ints, part: AnalysedPart, clock: Clock
    ) -> "_Errors":
        column, side = ("pred", part.details.pred) if error == FALSE_POSITIVE else ("gt", part.details.gt)
        runs = np.flatnonzero((table["kind"] == error).to_numpy())
        code_of = {storable(name): code for code, name in enumerate(side.names)}
        codes = np.array([code_of[name] for name in table[column].gather(runs)], dtype=np.int64)
        position = clock.positions(part.details.frames[side.step])
        order = np.argsort(side.track, kind="stable")
        keys = (side.track.astype(np.int64) * clock.count + position)[order]
        starts = np.searchsorted(keys, codes * clock.count + first[runs])
        lengths = np.searchsorted(keys, codes * clock.count + last[runs], side="right") - starts
        within = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
        table_row, side_row = np.repeat(runs, lengths), order[np.repeat(starts, lengths) + within]
        return cls(table_row, side_row, position[side_row] - first[table_row])


def _members(errors: Sequence[_Errors], codes: Sequence[Any]) -> Iterator[tuple[int, dict[str, Ints]]]:
    """For each code, the rows that have it, and how far into its run each first does."""
    code = np.concatenate(codes)
    table_row = np.concatenate([each.table_row for each in errors])
    delay = np.concatenate([each.delay for each in errors])
    for value in np.unique(code).tolist():
        rows, firsts = np.unique(table_row[code == value], return_index=True)
        yield value, {"rows": rows, "delays": delay[code == value][firsts]}
