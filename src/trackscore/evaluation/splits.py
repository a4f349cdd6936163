"""Results that are for one split of a data set, whose ground truth holds several."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.trackers import TrackerInput
from trackscore.formats.discovery.sequences import SequenceSources
from trackscore.formats.discovery.sources import Loaded, Source
from trackscore.formats.nuscenes.facts import SPLIT, Split
from trackscore.protocols.options.general import MISSING, SEQUENCES
from trackscore.protocols.plan import Plan
from trackscore.wording import counted, listed


def known_facts(sources: Iterable[Source]) -> Mapping[str, Any]:
    """Those of a side's first sequence, if it has been read, which speak for the whole of its file."""
    first = next(iter(sources), None)
    return first.rows.origin.facts if isinstance(first, Loaded) else {}


def fact_among(sources: Iterable[Source], key: str) -> Any:
    return next((facts[key] for each in sources if key in (facts := known_facts([each]))), None)


def split_among(sources: Iterable[Source]) -> Split | None:
    return fact_among(sources, SPLIT)


def within_split(
    gt: SequenceSources, pred: SequenceSources, tracker: str, plan: Plan
) -> tuple[SequenceSources, SequenceSources, list[InputWarning]]:
    """The ground truth that these predictions answer for. Sequences that the user chose stand in for the split."""
    split = split_among(pred.sources.values())
    if split is None:
        return _within_own_split(gt, pred, plan)
    # Even one scene pairs only by its name.
    gt, pred = replace(gt, lone=False), replace(pred, lone=False)
    if plan[SEQUENCES] is not None:
        return gt, pred, []
    missing = sorted(split.scenes - pred.sources.keys())
    if missing and plan[MISSING] == "error":
        raise InputError(
            f"{pred.where} is for the split {split.name}, but lacks {len(missing):,} of its "
            f"{counted(len(split.scenes), 'scene')}: {listed(missing)}. Add them for the official score; or count "
            "them as all misses with --missing empty, or leave them out with --missing skip."
        )
    warnings = []
    if split.name is None:
        message = (
            f"No split holds its {counted(len(split.scenes), 'scene')}, so the scores compare with no published "
            "ones. To declare a split of your own, list its scenes in splits.json beside the tables."
        )
        warnings.append(InputWarning("unknown-split", message, tracker))
    return (
        replace(gt, sources={name: gt.sources[name] for name in gt.sources if name in split.scenes}),
        pred,
        warnings,
    )


def own_split(sequences: Collection[str], plan: Plan) -> tuple[str, ...]:
    """The benchmark's, if these sequences of the ground truth hold it and the user has chosen none outside it."""
    split = plan.benchmark.split
    return split if {*(plan[SEQUENCES] or ())} <= {*split} <= {*sequences} else ()


def _within_own_split(
    gt: SequenceSources, pred: SequenceSources, plan: Plan
) -> tuple[SequenceSources, SequenceSources, list[InputWarning]]:
    if split := own_split(gt.sources, plan):
        # A tracker is often run on all sequences that have labels.
        others = gt.sources.keys() - split
        if pred.sources.keys() - others:
            pred = replace(
                pred, sources={name: each for name, each in pred.sources.items() if name not in others}
            )
        gt = replace(gt, sources={name: gt.sources[name] for name in split})
    return gt, pred, []


def split_notes(trackers: Mapping[str, TrackerInput]) -> dict[str, list[str]]:
    """For the protocol of a result: which split was found. It is empty if there is none."""
    splits = (split_among(tracker.sources.values()) for tracker in trackers.values())
    names = dict.fromkeys(split.name for split in splits if split and split.name)
    return (
        {"notes": [f"The results are for the split{'s' if len(names) > 1 else ''} {listed(names)}."]}
        if names
        else {}
    )
