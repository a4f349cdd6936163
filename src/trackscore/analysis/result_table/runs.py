"""The runs in stored results, and what to call each."""

import math
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from trackscore.analysis.gates.scores import Scores
from trackscore.errors import InputError
from trackscore.evaluation.run_names import is_numbered, told_apart
from trackscore.evaluation.stored import given_result
from trackscore.formats.discovery.sequences import is_path
from trackscore.formats.files.paths import InputPath
from trackscore.immutable import immutable
from trackscore.protocols.identities import SCOPES
from trackscore.result import Result, all_rows
from trackscore.wording import storable

_DEEPEST = 6
_WORD = re.compile(r"[^-_ ]+")


@immutable
class StoredRun:
    """One tracker of one result."""

    tracker: str
    scores: Scores  # its `whose` says where it is from
    argument: int  # which of the things given holds it
    file: Path | None
    key: str | None  # of a dict of results
    alone: bool  # in its result

    @property
    def result(self) -> Result:
        return self.scores.result

    def path_parts(self) -> list[str]:
        if self.key is not None and not self.alone:
            return [self.key]
        if self.file is None:
            return []
        path = Path(os.path.abspath(self.file))
        return [storable(part) for part in (*path.parent.parts[1:], path.stem)]


def stored_runs(given: Sequence[Any]) -> list[StoredRun]:
    """Each is a result, its file, or a folder of such files. A lone one may be a list of these, or a dict by name."""
    keyed: list[tuple[str | None, Any]] = [(None, each) for each in given]
    if len(given) == 1 and isinstance(given[0], Mapping):
        keyed = [(str(key), each) for key, each in given[0].items()]
    elif len(given) == 1 and isinstance(given[0], Collection | Iterator) and not is_path(given[0]):
        keyed = [(None, each) for each in given[0]]
    if not keyed:
        raise InputError("table: give at least one result.")
    runs, files = [], set()
    for at, (key, held) in enumerate(keyed):
        results = [each for one in _as_list(held) for each in _opened(one)]
        for each in results:
            file = Path(os.path.expanduser(each)) if is_path(each) else None
            if file and os.path.realpath(file) in files:
                raise InputError(f"table: {file} is given twice, and would count as two runs.")
            files.add(file and os.path.realpath(file))
            where = str(file or key or f"result {at + 1}")
            trackers = _checked(given_result(each, "table"), where).trackers
            for tracker, result in trackers.items():
                scores = Scores(result, where if len(trackers) == 1 else f"{tracker} in {where}")
                if not scores.classes:
                    raise InputError(f"table: give the whole of {where}, and choose its row with --class.")
                runs.append(StoredRun(tracker, scores, at, file, key, len(trackers) == 1))
    return runs


def run_names(
    data_sets: Sequence[Sequence[StoredRun]], of_data_sets: Collection[str]
) -> dict[StoredRun, str]:
    """A run is called after its tracker, unless that tells too little; then after its file.

    The words `of_data_sets` are left out of a file's path, so that a run has one name on all data sets.
    """
    counts = [Counter(run.tracker for run in runs) for runs in data_sets]
    clashing = {tracker for count in counts for tracker, times in count.items() if times > 1}
    names: dict[StoredRun, str] = {}
    for runs in data_sets:
        has_rivals = len({run.argument for run in runs}) > 1
        trails = [_trail(run, run.tracker in clashing, has_rivals, of_data_sets) for run in runs]
        names |= zip(runs, told_apart(*zip(*trails, strict=True)), strict=True)
    return names


def words_of(parts: Sequence[str]) -> list[str]:
    return [word for part in parts for word in _WORD.findall(part)]


def _trail(
    run: StoredRun, clashes: bool, is_rival: bool, of_data_sets: Collection[str]
) -> tuple[list[str], int]:
    """The parts that its name is taken from, and how many of the last it must have.

    `is_rival` says that its result shares the data set with others.
    """
    own = run.tracker.split("/")
    if run.key is not None and run.alone and run.file is None:
        return [run.key], 1
    path = [kept for part in run.path_parts() if (kept := _without(part, of_data_sets))]
    if not run.path_parts() and not run.alone and is_rival:
        path = [f"result {run.argument + 1}"]
    if not path or not (clashes or is_numbered(own[0])):
        return [*path, *own], len(own)
    # The file's name stands for a tracker's that others have too, and for a number that it holds itself.
    if run.alone and (not is_numbered(own[0]) or is_numbered(path[-1]) or own[0] in path[-1]):
        return path, 2 if is_numbered(path[-1]) else 1
    return [*path, *own], len(own) + 1


def _without(part: str, words: Collection[str]) -> str:
    """
    >>> _without("ours_mot17_seed1", ["mot17"]), _without("mot17", ["mot17"])
    ('ours_seed1', '')
    """
    kept = re.sub(r"([^-_ ]+)[-_ ]*", lambda found: "" if found[1] in words else found[0], part)
    return part if kept == part else kept.rstrip("-_ ")


def _as_list(held: Any) -> Sequence[Any]:
    return held if isinstance(held, list | tuple) and held else [held]


def _opened(given: Any) -> list[Any]:
    if not is_path(given) or not os.path.isdir(os.path.expanduser(given)):
        return [given]
    files = list(_json_files(InputPath.at(given)))
    if not files:
        raise InputError(
            f"table: {given} holds no .json files. Store a result with trackscore eval -o FILE.json."
        )
    return files


def _json_files(folder: InputPath, depth: int = 0) -> Iterator[Path]:
    for child in folder.children().values():
        if child.is_folder and depth < _DEEPEST:
            yield from _json_files(child, depth + 1)
        elif child.suffix == ".json":
            yield child.path


def _checked(result: Result, where: str) -> Result:
    rows = all_rows(result)
    if any("cutoff" in row.more for row in rows):
        raise InputError(f"table: {where} is a sweep. Score the cutoff that you mean with eval --min-score.")
    metrics = result.protocol.get("metrics")
    has_metrics = isinstance(metrics, list) and all(isinstance(name, str) for name in metrics)
    if not has_metrics or str(result.protocol.get("identities")) not in SCOPES:
        raise InputError(f"table: the protocol of {where} is incomplete or unknown. Score it again.")
    if not all(math.isfinite(value or 0) for row in rows for value in row.fields.values()):
        raise InputError(f"table: {where} has a field that is not a finite number. Score it again.")
    return result
