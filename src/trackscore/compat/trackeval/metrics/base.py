"""What every metric class does: present one of the core's families with TrackEval's methods and field order."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import deepcopy
from types import MappingProxyType
from typing import Any, ClassVar, TypeAlias

import numpy as np

from trackscore.compat.trackeval.config import (
    EVALUATION,
    FOR_EVERY_METRIC,
    Config,
    TrackEvalException,
    as_trackeval_errors,
    say,
    settled,
)
from trackscore.compat.trackeval.datasets.catalogue import DATASET_OPTIONS
from trackscore.compat.trackeval.edits import Fixed, not_honoured, refuse_edits
from trackscore.compat.trackeval.files import COMBINED, in_order
from trackscore.compat.trackeval.sequence_data import from_frames, untouched
from trackscore.matching.prepared import Prepared
from trackscore.metrics.family import ArrayFamily, Family, total
from trackscore.protocols.options import values

Fields: TypeAlias = dict[str, Any]
Table: TypeAlias = Mapping[str, Fields]  # by sequence or by class


class Metric(ABC):
    """The four lists of fields are in the order of the detailed file's columns."""

    float_fields: Sequence[str] = []
    integer_fields: Sequence[str] = []
    float_array_fields: Sequence[str] = []
    integer_array_fields: Sequence[str] = []
    summary_fields: Sequence[str]
    array_labels: Any = ()
    plottable = False

    _defaults: ClassVar[Config] = {}
    _shapes: ClassVar[str | None] = None  # what it reads of a sequence, beyond ids and similarities
    _presence: ClassVar[tuple[str, ...]] = ()  # a class is empty if these fields are all 0
    _skips_empty_classes: ClassVar[bool] = False
    _returns_early: ClassVar[bool] = True  # in TrackEval, from a sequence with a side empty
    _widths: ClassVar[tuple[int, int]] = (35, 10)
    _fixed: Fixed = MappingProxyType({})

    @as_trackeval_errors()
    def __init__(self, config: Mapping[str, Any] | None = None) -> None:
        others = {*EVALUATION, *DATASET_OPTIONS, *FOR_EVERY_METRIC}
        self.config = settled(config, self._defaults, self.get_name(), others)
        self._first_config = dict(self.config)
        if "THRESHOLD" in self.config:
            self.threshold = values.parsed("THRESHOLD", values.threshold, self.config["THRESHOLD"])

    @classmethod
    def get_default_config(cls) -> Config:
        return deepcopy(cls._defaults)

    @classmethod
    def get_name(cls) -> str:
        return cls.__name__

    @property
    def fields(self) -> list[str]:
        return [
            *self.float_array_fields,
            *self.integer_array_fields,
            *self.float_fields,
            *self.integer_fields,
        ]

    @fields.setter
    def fields(self, fields: Sequence[str]) -> None:
        if list(fields) != self.fields:
            raise not_honoured(self, "fields", None)

    @abstractmethod
    def _family(self) -> Family[Any]:
        """Made on each use, since scripts set attributes such as `threshold` after construction."""

    @as_trackeval_errors()
    def eval_sequence(self, data: Mapping[str, Any]) -> Fields:
        self._refuse_edits()
        return self._score(untouched(data) or from_frames(data, self._shapes))

    def combine_sequences(self, all_res: Table) -> Fields:
        if not all_res:
            raise TrackEvalException(f"{self.get_name()} has no results to combine.")
        return self._reported(self._family().derive(total(map(self._counts, all_res.values()))))

    def combine_classes_det_averaged(self, all_res: Table) -> Fields:
        return self.combine_sequences(all_res)

    def combine_classes_class_averaged(
        self, all_res: Table, ignore_empty_classes: bool | None = None
    ) -> Fields:
        classes = list(all_res.values())
        if self._presence and (
            self._skips_empty_classes if ignore_empty_classes is None else ignore_empty_classes
        ):
            classes = [
                each for each in classes if any(np.any(each[name]) for name in self._presence)
            ] or classes
        return self._reported(self._family().average(classes))

    def print_table(self, table_res: Table, tracker: str, cls: str) -> None:
        rows = [[f"{self.get_name()}: {tracker}-{cls}", *self.summary_fields]]
        rows += [[name, *self._summary(fields).values()] for name, fields in in_order(table_res)]
        first, other = self._widths
        # A space always follows, where TrackEval lets a long cell run into the next.
        lines = (
            "".join([f"{head} ".ljust(first), *(f"{c} ".ljust(other) for c in cells)])
            for head, *cells in rows
        )
        say("\n".join(["", *lines]))

    def summary_results(self, table_res: Table) -> dict[str, str]:
        return self._summary(table_res[COMBINED])

    def detailed_results(self, table_res: Table) -> dict[str, Fields]:
        # Truncated as in TrackEval, whose readers know the columns by these names.
        endings = [*(str(int(100 * label)) for label in self.array_labels), "AUC"]
        scalars = [*self.float_fields, *self.integer_fields]
        arrays = [*self.float_array_fields, *self.integer_array_fields]
        columns = [*scalars, *(f"{name}___{ending}" for name in arrays for ending in endings)]
        rows = {}
        for sequence, fields in table_res.items():
            cells = [fields[name] for name in scalars]
            for curve in (np.asarray(fields[name]) for name in arrays):
                cells += [*curve.tolist(), float(curve.sum() / len(curve))]
            rows[sequence] = dict(zip(columns, cells, strict=True))
        return rows

    def plot_single_tracker_results(
        self, table_res: Table, tracker: str, cls: str, output_folder: str
    ) -> None:
        if self.plottable:
            from trackscore.compat.trackeval.plot import write_plots

            curves = {name: table_res[COMBINED][name] for name in self.float_array_fields}
            write_plots(self.array_labels, curves, tracker, cls, output_folder)

    def _refuse_edits(self) -> None:
        refuse_edits(self, self._fixed, self._first_config)

    def _score(self, sequence: Prepared) -> Fields:
        family = self._family()
        fields = family.derive_alone(family.count(sequence))
        if self._returns_early and not (len(sequence.gt) and len(sequence.pred)):
            # TrackEval's files then show the zeros that it started from as "0".
            fields |= {name: 0 for name in self.float_fields if fields[name] == 0}
        return self._reported(fields)

    def _counts(self, fields: Fields) -> Any:
        family = self._family()
        assert isinstance(family, ArrayFamily)
        return family.restore(fields)

    def _reported(self, fields: Fields) -> Fields:
        """The core's fields under TrackEval's names and types."""
        return fields

    def _summary(self, fields: Fields) -> dict[str, str]:
        return {
            name: str(int(fields[name]))
            if name in self.integer_fields
            else f"{100 * np.mean(fields[name]):.5g}"
            for name in self.summary_fields
        }
