"""`motmetrics.metrics`: the host that works out metrics by name, for sequences and over all of them."""

import inspect
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeAlias

import pandas as pd

from trackscore.compat.motmetrics.events import EventViews
from trackscore.compat.motmetrics.formulas import METRICS, Formula, Partials
from trackscore.compat.motmetrics.io import motchallenge_metric_names
from trackscore.compat.motmetrics.mot import MOTAccumulator, events_to_df_map
from trackscore.compat.motmetrics.refusals import UsageError
from trackscore.errors import InputError
from trackscore.wording import quoted, suggestion

Names: TypeAlias = str | Iterable[str] | None

motchallenge_metrics = list(motchallenge_metric_names)
DataFrameMap = EventViews  # callers annotate their own metrics with this name


def create() -> "MetricsHost":
    """A host with all of py-motmetrics' metrics."""
    host = MetricsHost()
    for metric in METRICS.values():
        host.register(metric.formula, formatter=metric.formatter)
    return host


class MetricsHost:
    def __init__(self) -> None:
        self.metrics: dict[str, dict[str, Any]] = OrderedDict()

    def register(
        self,
        fnc: Formula,
        deps: Names = "auto",
        name: str | None = None,
        helpstr: str | None = None,
        formatter: Callable[[Any], str] | None = None,
        fnc_m: Formula | None = None,
        deps_m: Names = "auto",
    ) -> None:
        """Add a metric. `fnc` is given the events and then the metrics in `deps`: by default, its parameters' names.

        `fnc_m` and `deps_m` do the same for the overall row, with each sequence's metrics in place of the events.
        """
        name = name or fnc.__name__
        if fnc_m is None and name in METRICS:
            fnc_m = METRICS[name].overall
        self.metrics[name] = {
            "name": name,
            "fnc": fnc,
            "fnc_m": fnc_m,
            "deps": _needs(fnc, deps),
            "deps_m": _needs(fnc_m, deps_m) if fnc_m else None,
            "help": helpstr or " ".join((fnc.__doc__ or "No description.").split()),
            "formatter": formatter,
        }

    @property
    def names(self) -> list[str]:
        return list(self.metrics)

    @property
    def formatters(self) -> dict[str, Callable[[Any], str]]:
        """A new dict each time, for `io.render_summary`."""
        return {name: entry["formatter"] for name, entry in self.metrics.items() if entry["formatter"]}

    def list_metrics(self, include_deps: bool = False) -> pd.DataFrame:
        rows = [(name, entry["help"], entry["deps"]) for name, entry in self.metrics.items()]
        table = pd.DataFrame(rows, columns=["Name", "Description", "Dependencies"])
        return table if include_deps else table.drop(columns="Dependencies")

    def list_metrics_markdown(self, include_deps: bool = False) -> str:
        table = self.list_metrics(include_deps)
        rows = [table.columns, [":---"] * table.shape[1], *table.to_numpy()]
        return "".join("|".join(map(str, row)) + "\n" for row in rows)

    def compute(
        self,
        df: MOTAccumulator | pd.DataFrame,
        ana: Any = None,
        metrics: Names = None,
        return_dataframe: bool = True,
        return_cached: bool = False,
        name: Any = None,
    ) -> Any:
        """One sequence's metrics, as a frame of one row or as a dict. `return_cached` adds those that they need."""
        views = events_to_df_map(df)

        def apply(entry: dict[str, Any], known: Callable[[str], Any]) -> Any:
            options = {"ana": ana} if getattr(entry["fnc"], "__defaults__", None) else {}
            return entry["fnc"](views, *map(known, entry["deps"]), **options)

        values = self._values(_chosen(metrics), apply, return_cached)
        return _row(values, name) if return_dataframe else values

    def compute_overall(
        self,
        partials: Partials,
        metrics: Names = None,
        return_dataframe: bool = True,
        return_cached: bool = False,
        name: Any = None,
    ) -> Any:
        """The metrics of several sequences together, from the dicts that `compute` gives with `return_cached`."""

        def apply(entry: dict[str, Any], known: Callable[[str], Any]) -> Any:
            if entry["fnc_m"] is None:
                raise InputError(
                    f"{entry['name']} has no overall value. Leave it out, or register it with fnc_m."
                )
            return entry["fnc_m"](partials, *map(known, entry["deps_m"]))

        values = self._values(_chosen(metrics), apply, return_cached)
        return _row(values, name) if return_dataframe else values

    def compute_many(
        self,
        dfs: Collection[MOTAccumulator | pd.DataFrame],
        anas: Iterable[Any] | None = None,
        metrics: Names = None,
        names: Collection[Any] | None = None,
        generate_overall: bool = False,
    ) -> pd.DataFrame:
        """A row for each sequence and, with `generate_overall`, the row OVERALL."""
        chosen, names = _chosen(metrics), range(len(dfs)) if names is None else names
        if len(names) != len(dfs):
            raise UsageError(f"compute_many needs a name for each of {len(dfs)}, but got {len(names)}.")
        partials = [
            self.compute(df, ana=ana, metrics=chosen, return_dataframe=False, return_cached=True)
            for df, ana in zip(dfs, [None] * len(dfs) if anas is None else anas, strict=True)
        ]
        rows = [
            _row({metric: values[metric] for metric in chosen}, name)
            for values, name in zip(partials, names, strict=True)
        ]
        if generate_overall:
            rows.append(self.compute_overall(partials, metrics=chosen, name="OVERALL"))
        return pd.concat(rows)

    def _values(self, chosen: list[str], apply: Formula, with_needed: bool) -> dict[str, Any]:
        values: dict[str, Any] = {}

        def known(name: str) -> Any:
            if name not in self.metrics:
                raise UsageError(
                    f"py-motmetrics 1.4.0 has no metric {quoted(name)}. {suggestion(str(name), self.metrics)}"
                )
            if name not in values:
                values[name] = apply(self.metrics[name], known)
            return values[name]

        asked = OrderedDict((name, known(name)) for name in chosen)
        return values if with_needed else asked


def __getattr__(name: str) -> Formula:
    """Each metric's function, for a host of the caller's own."""
    if name not in METRICS:
        raise AttributeError(f"trackscore's motmetrics.metrics has no {name}.")
    return METRICS[name].formula


def _needs(formula: Formula, given: Names) -> list[str]:
    if given != "auto":
        return list(given or ())
    _, *parameters = inspect.signature(formula).parameters.values()
    plain = (each for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD)
    return [each.name for each in plain if each.default is each.empty]


def _chosen(metrics: Names) -> list[str]:
    if isinstance(metrics, str):
        return [metrics]
    return list(motchallenge_metrics if metrics is None else metrics)


def _row(values: dict[str, Any], name: Any) -> pd.DataFrame:
    return pd.DataFrame(values, index=[0 if name is None else name])
