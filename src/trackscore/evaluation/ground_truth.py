"""`GroundTruth`: one side under the user's options, read once for any number of trackers. All scoring starts here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.cached_source import CachedSource
from trackscore.evaluation.cameras import benchmark_of_text, on_same_cameras, with_regions
from trackscore.evaluation.halving import (
    SecondHalf,
    on_shared_copies,
    refuse_half_val_results,
    with_their_copies,
)
from trackscore.evaluation.pairing import chosen_sequences, pair_sequences
from trackscore.evaluation.splits import known_facts, within_split
from trackscore.evaluation.trackers import TrackerInput, named_trackers
from trackscore.evaluation.workers import Workers
from trackscore.formats.discovery.sequences import SequenceSources, find_sequences
from trackscore.formats.discovery.sources import Source
from trackscore.formats.files.progress import reporting_to
from trackscore.formats.nuscenes.facts import SAMPLES
from trackscore.formats.nuscenes.results import is_submission
from trackscore.protocols.auto import pick_benchmark
from trackscore.protocols.choices import Choices
from trackscore.protocols.options.general import AUTO, MISSING, SEQUENCES
from trackscore.protocols.options.placing import IMAGE_SIZE
from trackscore.protocols.plan import Plan
from trackscore.protocols.profile import GtProfile
from trackscore.wording import storable


class GroundTruth:
    # Set for a shard, which may lack a chosen class, or any row, though the whole has them.
    classes_of_whole: frozenset[str] | None = None

    def __init__(self, given: Any, choices: Choices, workers: Workers, plan: Plan | None = None) -> None:
        """`plan` is given where `auto` has picked a benchmark that has the files read in another way."""
        self.choices, self.workers, self._given = choices, workers, given
        self._plan = plan or choices.plan()
        self._is_settled = plan is not None or choices.benchmark != AUTO
        with reporting_to(workers.progress):
            self.everything = find_sequences(given, self._plan.read_options, "ground truth")
        if not self._is_settled and (name := benchmark_of_text(self.everything, self._plan)):
            self._plan, self._is_settled = choices.plan(name, "from the format"), True
        if self._plan.benchmark.across_cameras:
            self.everything = with_regions(self.everything, given, self._plan)
        halved, names = self._plan.benchmark.half_val, self._plan[SEQUENCES]
        if halved and names:
            names = with_their_copies(names, self.everything)
        self.chosen = chosen_sequences(self.everything, names)
        self.sources = {
            name: CachedSource(SecondHalf(source) if halved else source, self._plan.read_options)
            for name, source in self.chosen.sources.items()
        }
        self._profiles: dict[str, GtProfile] = {}
        self._picks: dict[tuple[tuple[str, ...], tuple[str, ...]], tuple[str, str]] = {}
        self._by_pick: dict[tuple[str, str], tuple[GroundTruth, Plan]] = {}

    def paths(self) -> list[Path]:
        """Every file of the ground truth, scored or not."""
        tables = known_facts(self.everything.sources.values()).get(SAMPLES)
        return [*self.everything.paths(), *(tables.files if tables else ())]

    def profiles(self, names: Sequence[str]) -> dict[str, GtProfile]:
        """This reads the sequences, if it is the first to ask about them."""
        unread = [name for name in names if name not in self._profiles]
        if unread:
            profile_of = partial(CachedSource.profile, image_size=self._plan[IMAGE_SIZE])
            read = self.workers.map(profile_of, [self.sources[name] for name in unread], "Reading")
            for name, (profile, checksums) in zip(unread, read, strict=True):
                self.sources[name].pin(checksums)
                self._profiles[name] = profile
        return {name: self._profiles[name] for name in names}

    def meet(
        self, given: Sequence[Any], retrack: Callable[..., Any] | None = None
    ) -> tuple["GroundTruth", Plan, dict[str, TrackerInput]]:
        """Find the trackers' sequences and settle the plan. With `retrack`, the predictions are detections."""
        plan = replace(self._plan, retrack=retrack) if retrack else self._plan
        trackers = self._trackers(given, plan)
        if self._is_settled:
            return self, plan, trackers
        scored = tuple(name for name in self.sources if _scored_by_any(name, trackers))
        gt, plan = self._picked(
            scored, tuple(name for tracker in trackers.values() for name in tracker.own_names)
        )
        if gt is not self:
            return gt.meet(given, retrack)
        return self, replace(plan, retrack=retrack) if retrack else plan, trackers

    def _picked(self, scored: tuple[str, ...], own_names: tuple[str, ...]) -> tuple["GroundTruth", Plan]:
        """The benchmark that `auto` picks, and this side as it reads it. A `Scorer` asks again and again."""
        if (scored, own_names) not in self._picks:
            self._picks[scored, own_names] = pick_benchmark(
                [*scored, *own_names], list(self.profiles(scored).values())
            )
        pick = self._picks[scored, own_names]
        if pick not in self._by_pick:
            plan = self.choices.plan(*pick)
            reads_alike = self._reads_alike(plan, list(self.profiles(scored).values()))
            self._by_pick[pick] = (
                self if reads_alike else GroundTruth(self._given, self.choices, self.workers, plan),
                plan,
            )
        return self._by_pick[pick]

    def _reads_alike(self, plan: Plan, profiles: Sequence[GtProfile]) -> bool:
        """Whether the benchmark's defaults leave what has been found and read as it is."""
        options, before = plan.read_options, self._plan.read_options
        if all(profile.shapes in (None, options.shapes) for profile in profiles):
            options = replace(options, shapes=before.shapes)
        return options == before and all(plan[each] == self._plan[each] for each in (SEQUENCES, MISSING))

    def _trackers(self, given: Sequence[Any], plan: Plan) -> dict[str, TrackerInput]:
        read_options = replace(plan.pred_read_options, truth=known_facts(self.everything.sources.values()))
        wanted = "det" if plan.retrack else "gt"
        find = partial(find_sequences, options=read_options, role="prediction", wanted=wanted)
        if len(given) == 1 and is_submission(given[0]):
            # Its keys would be taken for the names of trackers.
            given = [find(given[0])]
        trackers = {}
        with reporting_to(self.workers.progress):
            sides = named_trackers(given, self.everything, read_options, find)
        for name, side in sides.items():
            sources, warnings = self._paired(side, storable(name), plan)
            own_names = list(side.sources) if side.lone else []
            trackers[storable(name)] = TrackerInput(sources, warnings, own_names, side.paths())
        return trackers

    def _paired(
        self, pred: SequenceSources, tracker: str, plan: Plan
    ) -> tuple[dict[str, Source], list[InputWarning]]:
        if plan.benchmark.half_val:
            return pair_sequences(*on_shared_copies(self.chosen, pred), tracker, plan)
        if plan.benchmark.across_cameras:
            pred = on_same_cameras(self.everything, pred)
        gt, pred, of_split = within_split(self.chosen, pred, tracker, plan)
        try:
            sources, warnings = pair_sequences(gt, pred, tracker, plan)
        except InputError:
            refuse_half_val_results(gt, pred, plan)
            raise
        return sources, [*of_split, *warnings]


def _scored_by_any(name: str, trackers: dict[str, TrackerInput]) -> bool:
    return any(name in tracker.sources for tracker in trackers.values())
