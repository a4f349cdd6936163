"""`Plan`: a benchmark and the value of every option, resolved once for a whole run."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import field, fields, replace
from functools import cached_property
from typing import Any, TypeVar

from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.choice import ColumnChoice
from trackscore.immutable import immutable
from trackscore.metrics.catalogue import families_named
from trackscore.metrics.family import Counting, Family
from trackscore.protocols.benchmarks.declaration import Benchmark
from trackscore.protocols.half_val import numbered_from_the_half
from trackscore.protocols.identities import SCOPES, Scope
from trackscore.protocols.options import OPTIONS
from trackscore.protocols.options.declaration import Adjust, Filter, Option
from trackscore.protocols.options.general import METRICS
from trackscore.protocols.options.matching import ALPHAS, IDENTITIES, SIMILARITY, THRESHOLD
from trackscore.protocols.options.placing import scaled
from trackscore.protocols.options.reading import (
    COLUMNS,
    DUPLICATES,
    GT_COLUMNS,
    GT_FORMAT,
    PRED_COLUMNS,
    PRED_FORMAT,
)
from trackscore.similarity.catalogue import MEASURES
from trackscore.tracks.rows import Rows
from trackscore.wording import flag

_T = TypeVar("_T")


@immutable
class Plan:
    benchmark: Benchmark
    values: Mapping[str, Any]  # by the name of each option; `plan[OPTION]` gives one
    file: str | None = None  # the name of the protocol file
    reason: str | None = None  # why `auto` picked the benchmark
    set_by_file: frozenset[str] = frozenset()  # the options whose values come from the protocol file
    swept: str | None = None  # an option that takes several values in the run
    # Gives the predictions new ids, and counts those that it leaves out.
    retrack: Callable[[Rows, "Plan"], tuple[Rows, Counter[str]]] | None = None
    # The pooled surveys, by family and class; None during the pass that makes them.
    surveys: Mapping[tuple[str, str], Any] | None = field(default_factory=dict)

    def __getitem__(self, option: Option[_T]) -> _T:
        return self.values[option.name]

    def __reduce__(self) -> tuple[Any, ...]:
        # What is derived below holds functions that do not pickle.
        return Plan, tuple(getattr(self, each.name) for each in fields(self))

    def with_values(self, **values: Any) -> "Plan":
        return replace(self, values={**self.values, **values})

    @cached_property
    def threshold(self) -> float:
        return self[THRESHOLD]

    @cached_property
    def identities(self) -> Scope:
        return SCOPES[self[IDENTITIES]]

    @cached_property
    def families(self) -> tuple[Family[Any], ...]:
        return families_named(self[METRICS], self.threshold, self[ALPHAS], self.benchmark.metric_defaults)

    def counters(self, label: str) -> dict[str, Counting[Any]]:
        """What this pass counts on one class, by the key of each family."""
        if self.surveys is None:
            return {family.key: survey for family in self.families if (survey := family.survey())}
        return {
            family.key: family.after_survey(self.surveys[family.key, label]) if family.survey() else family
            for family in self.families
        }

    def mean_of(self, gt: Rows, label: str) -> str | None:
        """The further row, if any, that averages this class with others."""
        mean_of, needed = self.benchmark.mean_of, self.benchmark.mean_needs
        is_shown = needed is None or any(family.name == needed for family in self.families)
        return mean_of(gt, label) if mean_of and is_shown else None

    @cached_property
    def read_options(self) -> ReadOptions:
        similarity = self[SIMILARITY]
        shapes = MEASURES[similarity].needs if isinstance(similarity, str) else None
        options = ReadOptions(
            duplicates=self[DUPLICATES],
            shapes=shapes,
            format=self[GT_FORMAT],
            text_format=self.benchmark.text_format,
            is_truth=True,
        )
        return self._with_columns(options, GT_COLUMNS)

    @cached_property
    def pred_read_options(self) -> ReadOptions:
        options = replace(
            self.read_options, format=self[PRED_FORMAT], format_option="--pred-format", is_truth=False
        )
        options = self._with_columns(options, PRED_COLUMNS)
        if self.benchmark.across_cameras and options.duplicates == "error":
            return replace(options, duplicates="allow")
        # Detectors fill the id column with -1, 0 or anything else, so a repeat there is no fault.
        return replace(options, duplicates="allow") if self.retrack else options

    @cached_property
    def lone_read_options(self) -> ReadOptions:
        """For an input that is read by itself, and so is neither side."""
        return replace(self.pred_read_options, columns_option=flag(COLUMNS.name))

    def _with_columns(self, options: ReadOptions, side: Option[ColumnChoice]) -> ReadOptions:
        choice = self[side].over(self[COLUMNS])
        return replace(
            options, columns=choice.named, column_order=choice.order, columns_option=flag(side.name)
        )

    @cached_property
    def adjustments(self) -> list[Adjust]:
        adjustments = [option.adjust for option in OPTIONS.values() if option.adjust]
        if self.benchmark.unit:
            adjustments.append(_in_metres)
        # Last, so that it sees the frame numbers that the user's own options give.
        return [*adjustments, numbered_from_the_half] if self.benchmark.half_val else adjustments

    @cached_property
    def filters(self) -> list[Filter]:
        return [option.filter for option in OPTIONS.values() if option.filter]


def _in_metres(gt: Rows, pred: Rows, plan: Plan) -> tuple[Rows, Rows]:
    unit = plan.benchmark.unit or 1
    return scaled(gt, (unit, unit)), scaled(pred, (unit, unit))
