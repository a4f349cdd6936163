"""Which runs share a data set, whether they were scored alike, and what the data set is called."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from trackscore.analysis.gates.baseline import counterpart
from trackscore.analysis.gates.options import differing_keys, restoring_options
from trackscore.analysis.result_table.runs import StoredRun, words_of
from trackscore.errors import InputError
from trackscore.result import Result, truth_digests
from trackscore.wording import listed

_APART = "To set them side by side, give each RESULT a title with --data-sets."
_SIMILAR_SIZE = 0.25


def by_data_set(runs: Sequence[StoredRun]) -> list[list[StoredRun]]:
    """Runs belong together if they share any ground truth."""
    data_sets: list[list[StoredRun]] = []
    for run in runs:
        home = next((each for each in data_sets if _truths(each[0]) & _truths(run)), None)
        if home is None:
            data_sets.append([run])
        else:
            home.append(run)
    return data_sets


def refuse_changed_truth(data_sets: Sequence[Sequence[StoredRun]]) -> None:
    """With no tracker in common, runs on two editions of one ground truth were meant to be rivals."""
    for first, second in combinations(data_sets, 2):
        are_rivals = {run.tracker for run in first}.isdisjoint(run.tracker for run in second)
        if are_rivals and _look_alike(first[0], second[0]):
            refuse_unlike([first[0], second[0]])


def refuse_unlike(runs: Sequence[StoredRun]) -> None:
    """Runs may stand in one column if a gate could hold one to the other."""
    # Pair by pair, since a family's parameters count only between runs that both have it.
    kinds = {(run.result.signature, *run.result.protocol["metrics"]): run for run in reversed(runs)}
    for first, second in combinations(sorted(kinds.values(), key=runs.index), 2):
        if keys := differing_keys(first.result, second.result):
            differences = "; ".join(f"{key} is {there} and {here}" for key, (there, here) in keys.items())
            options = restoring_options(first.result, second.result) or "with the same options"
            raise InputError(
                f"table: {first.scores.whose} and {second.scores.whose} were scored under different protocols, and "
                f"cannot share a column: {differences}. Score {second.scores.whose} again {options}. {_APART}"
            )
    for run in runs[1:]:
        try:
            counterpart(run.scores, runs[0].result, runs[0].scores.whose)
        except InputError:
            raise InputError(
                f"table: {runs[0].scores.whose} and {run.scores.whose} cannot share a column: "
                f"{_data_difference(runs[0], run)}. {_APART}"
            ) from None


def words_of_their_own(data_sets: Sequence[Sequence[StoredRun]]) -> list[list[str]]:
    """For each data set, the words in the path of every one of its files, and of no other's."""
    if len(data_sets) == 1:
        return [[]]
    paths = [[words_of(run.path_parts()) for run in runs] for runs in data_sets]
    sets_with = Counter(word for of_set in paths for word in {word for path in of_set for word in path})
    own = []
    for runs, of_set in zip(data_sets, paths, strict=True):
        words = [word for word in of_set[0] if sets_with[word] == 1 and all(word in path for path in of_set)]
        # A lone file that is named after its tracker says nothing of the data.
        is_tracker = len(runs) == 1 and words == words_of(runs[0].tracker.split("/"))
        own.append([] if is_tracker else list(dict.fromkeys(words)))
    return own


def titles(data_sets: Sequence[Sequence[StoredRun]]) -> list[str]:
    """The first kind of title that tells them all apart."""
    return next(each for each in _titles(data_sets) if all(each) and len(set(each)) == len(each))


def _titles(data_sets: Sequence[Sequence[StoredRun]]) -> Iterator[list[str]]:
    yield ["-".join(words) for words in words_of_their_own(data_sets)]
    yield [_named_by_content(runs[0].result) for runs in data_sets]
    yield [f"data set {at + 1}" for at in range(len(data_sets))]


def _named_by_content(result: Result) -> str:
    """After its benchmark, or else after its sequences without their numbers, as in dancetrack."""
    stems = {re.sub(r"[-_ ]*[0-9]+$", "", name) for name in result.sequences}
    protocol = str(result.protocol.get("name"))
    return stems.pop() if protocol == "plain" and len(stems) == 1 else protocol


def _truths(run: StoredRun) -> set[str]:
    """An empty sequence's digest is every empty sequence's. A lone file's name is incidental."""
    digests = truth_digests(run.result).whole
    empty = {name for name, row in run.scores.sequences().items() if not row.fields.get("GT_Dets")}
    return {digest for name, digest in digests.items() if name not in empty or len(digests) == 1} or {""}


def _look_alike(first: StoredRun, second: StoredRun) -> bool:
    """A sequence's name is not enough, since many a ground truth is called gt."""
    ours, theirs = (
        {name: row.fields.get("GT_Dets") or 0 for name, row in run.scores.sequences().items()}
        for run in (first, second)
    )
    return any(math.isclose(ours[name], theirs[name], rel_tol=_SIMILAR_SIZE) for name in ours.keys() & theirs)


def _data_difference(first: StoredRun, second: StoredRun) -> str:
    ours, theirs = (run.result.sequences for run in (first, second))
    if len(ours) > 1 or len(theirs) > 1:
        for run, own, other in ((first, ours, theirs), (second, theirs, ours)):
            if only := [name for name in own if name not in other]:
                return (
                    f"only {run.scores.whose} has the sequences {listed(only)}. "
                    "Score both on the same ones, with --sequences or --missing empty"
                )
    return "their ground truth differs. Score both against the same files"
