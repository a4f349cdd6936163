"""The runs in a folder of trackers or of seeds. The ground truth's names tell it from a folder of sequences."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from trackscore.errors import InputError
from trackscore.evaluation.run_names import names_a_seed
from trackscore.formats.discovery.folders import normal
from trackscore.formats.discovery.layouts import layouts
from trackscore.formats.discovery.sequences import SequenceSources
from trackscore.formats.files.paths import InputPath
from trackscore.protocols.half_val import video_of
from trackscore.wording import listed

# By the names that lead to each from the folder that was given.
Runs: TypeAlias = dict[tuple[str, ...], SequenceSources]

_DEEPEST = 4
_MOST_FILES = 1000  # in a folder; more are the files of frames, and are not opened one by one
_OF_RUNS = ("trackers", "seeds")
_BESIDE_RUNS = re.compile(
    r"gt|__pycache__|wandb|mlruns|tensorboard|(?:log|plot|figure|video|checkpoint|weight|config|seqmap|table)s?",
    re.IGNORECASE,
)


class RunSearch:
    def __init__(self, gt: SequenceSources, find: Callable[[Any], SequenceSources]) -> None:
        self._gt, self._find = gt, find
        self._videos = _videos(gt.sources)

    def runs(self, given: Any) -> Runs:
        """Whatever can be scored as one tracker is one. So is whatever holds no runs, to be refused as such."""
        try:
            side = self._find(given)
        except InputError:
            if runs := self._several_in(given):
                return runs
            raise
        is_one = self._shared(side) or self._pairs_unnamed(side)
        return {(): side} if is_one else self._several_in(given) or {(): side}

    def _several_in(self, given: Any) -> Runs:
        path = Path(os.path.expanduser(given))
        if not (
            os.fspath(given) and (os.path.isdir(path) or (path.suffix.lower() == ".zip" and path.is_file()))
        ):
            return {}
        folder = InputPath.at(given)
        strays: list[InputPath] = []
        runs = dict(self._below(folder, strays, _DEEPEST))
        # Folders such as train and val divide the sequences among them, where trackers each have the same ones.
        shared = [self._shared(side) or self._videos for side in runs.values()]
        if len(runs) < 2 or not set.intersection(*shared):
            return {}
        if strays:
            # Were it passed over, a run that crashed would drop out of a mean unseen.
            raise InputError(
                f"{folder} holds the runs {listed('/'.join(parts) for parts in runs)}, but {strays[0]} has no "
                f"predictions for {listed(self._gt.sources, 3, 'or')}. Move it away, or give each run that you mean."
            )
        return runs

    def _below(
        self, folder: InputPath, strays: list[InputPath], levels: int
    ) -> Iterator[tuple[tuple[str, ...], SequenceSources]]:
        children = [
            child
            for child in folder.children().values()
            if (not _BESIDE_RUNS.fullmatch(child.name) if _opens(child) else layouts().is_data(child))
        ]
        if sum(not child.is_folder for child in children) > _MOST_FILES:
            return
        if not levels or self._videos & _videos(normal(child.stem) for child in children):
            return
        suffixes, other_files = set(), []
        for child in children:
            name = child.name if child.is_folder else child.stem
            side = self._run_in(child, folder.name in _OF_RUNS or names_a_seed(name))
            if side and self._is_ground_truth(side):
                continue
            inner = {}
            if child.is_folder and (side is None or _holds_a_seed(child)):
                inner_strays: list[InputPath] = []
                inner = dict(self._below(child, inner_strays, levels - 1))
                strays += inner_strays if inner else []
            if inner:
                yield from (((name, *parts), each) for parts, each in inner.items())
            elif side:
                suffixes.add(child.suffix)
                yield (name,), side
            elif _opens(child) or names_a_seed(name):
                strays.append(child)
            else:
                other_files.append(child)
        strays += [file for file in other_files if file.suffix in suffixes]

    def _is_ground_truth(self, side: SequenceSources) -> bool:
        own = {os.path.realpath(path) for path in side.paths() if path.suffix.lower() != ".zip"}
        return not own.isdisjoint(map(os.path.realpath, self._gt.paths()))

    def _run_in(self, child: InputPath, named_as_a_run: bool) -> SequenceSources | None:
        """Where names do not pair, only the name of the run itself can say that it is not another video."""
        with suppress(InputError):
            side = self._find(child.path if child.member is None else child)
            if self._shared(side) or (named_as_a_run and self._pairs_unnamed(side)):
                return side
        return None

    def _shared(self, side: SequenceSources) -> set[str]:
        return self._videos & _videos([*side.sources, *side.videos])

    def _pairs_unnamed(self, side: SequenceSources) -> bool:
        return len(self._gt.sources) == len(side.sources) == 1 and (self._gt.lone or side.lone)


def _videos(names: Iterable[str]) -> set[str]:
    """Without what the two sides may spell differently: a video's folders, and MOT17's detectors."""
    return {video_of(name.rpartition("/")[2]) for name in names}


def _opens(child: InputPath) -> bool:
    return child.is_folder or child.suffix == ".zip"


def _holds_a_seed(folder: InputPath) -> bool:
    """A variant with a single seed reads as one tracker, but is to be named like those with several."""
    return any(child.is_folder and names_a_seed(name) for name, child in folder.children().items())
