"""The rows and the data sets of a table of results, with each cell's mean and spread."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from trackscore.analysis.gates.baseline import version_warnings
from trackscore.analysis.result_table import data_sets
from trackscore.analysis.result_table.runs import StoredRun, run_names
from trackscore.analysis.result_table.seeds import variants
from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.run_names import given_names
from trackscore.immutable import immutable
from trackscore.protocols.signature import signature_parts
from trackscore.result import headline_rows
from trackscore.wording import counted, listed, natural_key, quoted, suggestion


class Summary(NamedTuple):
    """Of one field over a row's runs. None is undefined."""

    mean: float | None  # of a single run, its own value
    deviation: float | None  # the sample's, so it takes two runs


@immutable
class DataSet:
    title: str
    rows: dict[str, list[StoredRun]]

    @property
    def runs(self) -> list[StoredRun]:
        return [run for runs in self.rows.values() for run in runs]

    def summary(self, row: str, label: str, field: str) -> Summary:
        """A mean over only those seeds that have a value would pass for one over all."""
        scores = [run.scores.row(label) for run in self.rows.get(row, ())]
        values = [each.fields[field] for each in scores if each and each.fields.get(field) is not None]
        if not values or len(values) < len(scores):
            return Summary(None, None)
        if len(values) == 1:
            return Summary(values[0], None)
        return Summary(statistics.fmean(values), statistics.stdev(values))


@immutable
class ResultTable:
    rows: list[str]
    data_sets: list[DataSet]
    names: dict[StoredRun, str]  # before seeds are joined
    reference: str | None  # the row that deltas are to
    is_titled: bool  # by the user

    @classmethod
    def of(
        cls, runs: Sequence[StoredRun], patterns: Sequence[str], names: Any, titles: Any, delta: str | None
    ) -> Self:
        titled = _titled(runs, titles)
        parts = list(titled.values())
        for part in parts:
            data_sets.refuse_unlike(part)
        own_names = run_names(
            parts, [word for words in data_sets.words_of_their_own(parts) for word in words]
        )
        # The seeds that a dict lists under one name are one row already.
        row_of = _rows(
            [run.key if run.key and run.alone else own_names[run] for run in runs], patterns, names
        )
        sets = {title: DataSet(title, {}) for title in titled}
        title_of = {run: title for title, part in titled.items() for run in part}
        for run, row in zip(runs, row_of, strict=True):
            sets[title_of[run]].rows.setdefault(row, []).append(run)
        rows = list(dict.fromkeys(row_of))
        if delta is not None and delta not in rows:
            raise InputError(f"--delta: there is no row {quoted(delta)}. {suggestion(delta, rows)}")
        return cls(rows, list(sets.values()), own_names, delta, titles is not None)

    @property
    def has_seeds(self) -> bool:
        return any(len(runs) > 1 for each in self.data_sets for runs in each.rows.values())

    def delta(self, data_set: DataSet, row: str, label: str, field: str) -> float | None:
        if self.reference is None or row == self.reference:
            return None
        ours, theirs = (data_set.summary(each, label, field).mean for each in (row, self.reference))
        return None if ours is None or theirs is None else ours - theirs

    def warnings(self, fields: Sequence[str]) -> list[InputWarning]:
        """Those that were stored with the results, under the runs' names here, and any about their versions."""
        found = []
        for data_set in self.data_sets:
            where = f" on {data_set.title}" if len(self.data_sets) > 1 else ""
            for run in data_set.runs:
                found += [
                    replace(each, tracker=each.tracker and self.names[run] + where)
                    for each in run.result.warnings
                ]
            found += _version_warnings(data_set.runs, fields)
        return list(dict.fromkeys(found))


def class_labels(data_set: DataSet) -> list[str]:
    """Every class that any run has a row for, then the rows that combine classes."""
    rows = [row for run in data_set.runs for row in headline_rows(run.result)]
    return list(dict.fromkeys(row.label for row in sorted(rows, key=lambda row: row.class_kind != "class")))


def _titled(runs: Sequence[StoredRun], given: Any) -> dict[str, list[StoredRun]]:
    titles, arguments = given_names(given, "--data-sets") if given is not None else [], runs[-1].argument + 1
    parts = data_sets.by_data_set(runs)
    # A folder that holds several data sets can have no one title.
    each_is_of_one = sum(len({run.argument for run in part}) for part in parts) == arguments
    if len(titles) == arguments and each_is_of_one:
        return {title: [run for run in runs if titles[run.argument] == title] for title in titles}
    if not titles:
        data_sets.refuse_changed_truth(parts)
    found = data_sets.titles(parts)
    if titles and (len(titles) != len(parts) or len(set(titles)) < len(titles)):
        raise InputError(
            f"--data-sets has {counted(len(titles), 'title')}. Give a different one for each data set "
            f"({listed(found)}){', or one for each RESULT' if each_is_of_one else ''}."
        )
    return dict(zip(titles or found, parts, strict=True))


def _rows(own_names: Sequence[str], patterns: Sequence[str], given: Any) -> list[str]:
    """Each run's row. The user's names are for the rows, or else for the runs."""
    names = [] if given is None else given_names(given, "--names")
    if len(names) == len(own_names):
        return variants(names, patterns)
    row_of = variants(own_names, patterns)
    rows = list(dict.fromkeys(row_of))
    if names and len(names) != len(rows):
        or_runs = f", or one for each of the {len(own_names)} runs" if len(own_names) > len(rows) else ""
        raise InputError(
            f"--names has {counted(len(names), 'name')} for {counted(len(rows), 'row')}: {listed(rows, 20)}. "
            f"Give one for each{or_runs}."
        )
    return [names[rows.index(row)] for row in row_of] if names else row_of


def _version_warnings(runs: Sequence[StoredRun], fields: Sequence[str]) -> Iterator[InputWarning]:
    by_version = {signature_parts(run.result.signature).get("trackscore", ""): run for run in runs}
    *older, newest = sorted(by_version, key=natural_key)
    for version in older:
        old, new = by_version[version], by_version[newest]
        for each in version_warnings(old.result, new.result, fields, old.scores.whose):
            message = (
                f"{old.scores.whose} was scored by trackscore {version} and {new.scores.whose} by {newest}, "
                "which may score this data differently. Score both with one version."
            )
            yield replace(each, message=message)
