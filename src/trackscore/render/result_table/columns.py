"""Which classes and fields of each data set a table shows."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from trackscore.analysis.result_table.data import DataSet, ResultTable, class_labels
from trackscore.errors import InputError
from trackscore.metrics.catalogue import families_named
from trackscore.metrics.family import Field
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.render.scores import benchmark_fields, chosen_fields
from trackscore.result import CLASS_MEAN, POOLED, headline_rows
from trackscore.wording import quoted, suggestion

_MOST_CLASSES = 3  # that are shown unasked


class Panel(NamedTuple):
    """The columns of one class of one data set."""

    data_set: DataSet
    label: str
    fields: list[Field]


def panels(table: ResultTable, fields: Sequence[str], classes: Sequence[str]) -> list[Panel]:
    known = {each: class_labels(each) for each in table.data_sets}
    everywhere = list(dict.fromkeys(label for labels in known.values() for label in labels))
    for label in classes:
        if label not in (*everywhere, POOLED, CLASS_MEAN):
            raise InputError(f"--class: there is no class {quoted(label)}. {suggestion(label, everywhere)}")
    places = [
        (each, label) for each, labels in known.items() for label in _classes_shown(each, labels, classes)
    ]
    if not fields:
        return [Panel(each, label, _usual_fields(each, len(places) > 1)) for each, label in places]
    # A field needs only one run that has it.
    for name in fields:
        if not any(_named_fields(each, [name]) for each in table.data_sets):
            chosen_fields([name], _metrics(table.data_sets[0])[0])
    return [Panel(each, label, shown) for each, label in places if (shown := _named_fields(each, fields))]


def _classes_shown(data_set: DataSet, labels: Sequence[str], asked: Sequence[str]) -> Sequence[str]:
    """A data set that has none of the classes asked for is shown as it would be unasked."""
    rows = [row for run in data_set.runs for row in headline_rows(run.result)]
    classes = {row.label for row in rows if row.class_kind == "class"}
    # A benchmark's further rows are what its papers report, but for its fixed groups of classes.
    benchmark = BENCHMARKS.get(data_set.runs[0].result.protocol.get("name", ""))
    left_out = classes.union(benchmark.groups if benchmark else ())
    usual = (
        labels
        if len(classes) <= _MOST_CLASSES
        else [each for each in labels if each not in left_out] or labels
    )
    return [label for label in asked if label in labels] or usual


def _metrics(data_set: DataSet) -> list[tuple[str, ...]]:
    return list(dict.fromkeys(tuple(run.result.protocol["metrics"]) for run in data_set.runs))


def _usual_fields(data_set: DataSet, is_one_of_several: bool) -> list[Field]:
    """Those of eval's table; or, where room is short, the first of each family."""
    own = benchmark_fields(data_set.runs[0].result)
    fields = own[:1] if is_one_of_several else own
    for metrics in _metrics(data_set):
        families = families_named(metrics, 0.5) if is_one_of_several else ()
        fields += chosen_fields(
            [name + each.suffix for each in families for name in each.headline[:1]], metrics
        )
    return list(dict.fromkeys(fields))


def _named_fields(data_set: DataSet, names: Sequence[str]) -> list[Field]:
    fields: list[Field] = []
    for name in names:
        for metrics in _metrics(data_set):
            with suppress(InputError):
                fields += chosen_fields([name], metrics)
    return list(dict.fromkeys(fields))
