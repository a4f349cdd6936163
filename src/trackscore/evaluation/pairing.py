"""Which prediction goes with which sequence of the ground truth."""

from dataclasses import replace

from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.splits import known_facts
from trackscore.formats.benchmarks.clips import UNLISTED
from trackscore.formats.discovery.sequences import SequenceSources
from trackscore.formats.discovery.sources import FileGroup, Loaded, Source
from trackscore.formats.discovery.videos import ProjectVideo
from trackscore.protocols.options.general import MISSING, SEQUENCES
from trackscore.protocols.plan import Plan
from trackscore.tracks.building import no_rows
from trackscore.tracks.origin import Origin
from trackscore.wording import counted, listed, quoted, suggestion


def chosen_sequences(gt: SequenceSources, names: tuple[str, ...] | None) -> SequenceSources:
    if names is None:
        return gt
    for name in names:
        if name not in gt.sources:
            raise InputError(
                f"--sequences: {gt.where} has no sequence {quoted(name)}. {suggestion(name, gt.sources)}"
            )
    return replace(gt, sources={name: source for name, source in gt.sources.items() if name in names})


def pair_sequences(
    gt: SequenceSources, pred: SequenceSources, tracker: str, plan: Plan
) -> tuple[dict[str, Source], list[InputWarning]]:
    """The predictions for each sequence to be scored."""
    pred = _under_names_of(gt, pred)
    if plan[MISSING] == "skip":
        pred = replace(
            pred,
            sources={
                name: each for name, each in pred.sources.items() if UNLISTED not in known_facts([each])
            },
        )
    # A project that lists the other side's video, and holds nothing for it, says that the two differ.
    differ = _lists_empty_video(gt, pred) or _lists_empty_video(pred, gt)
    if len(gt.sources) == len(pred.sources) == 1 and (gt.lone or pred.lone) and not differ:
        return dict(zip(gt.sources, pred.sources.values(), strict=True)), []
    missing = [name for name in gt.sources if name not in pred.sources]
    spare = [name for name in pred.sources if name not in gt.sources]
    _refuse_namesakes(gt, pred, missing, spare)
    if len(missing) == len(gt.sources):
        if plan[MISSING] != "skip" and _is_blank(pred, plan):
            spare = []
        elif not (plan[MISSING] == "empty" and _lists_empty_video(pred, gt)):
            raise InputError(
                f"Nothing pairs: {gt.where} has {listed(missing, 3)}, but {pred.where} has {listed(spare, 3)}. "
                "Sequences pair by name; only two single files pair whatever their names."
                + _how_to_name(gt, pred)
            )
    if missing and plan[MISSING] == "error":
        unpaired = (
            f" (it has {listed(spare, 3)}, which the ground truth lacks)"
            if spare and not plan[SEQUENCES]
            else ""
        )
        raise InputError(
            f"{pred.where} has no predictions for {counted(len(missing), 'sequence')} of {len(gt.sources)}: "
            f"{listed(missing)}{unpaired}. Choose sequences with --sequences, count them as all misses with "
            "--missing empty, or leave them out with --missing skip."
        )
    warnings = []
    if spare and not gt.lone and plan[SEQUENCES] is None:
        message = f"There is no ground truth for {listed(spare)}, so {counted(len(spare), 'prediction')} went unscored."
        warnings.append(InputWarning("unpaired-prediction", message, tracker))
    if plan[MISSING] == "skip":
        message = (
            "There are no predictions, and --missing skip leaves the sequence out of the combined score."
        )
        warnings += [InputWarning("skipped-sequence", message, tracker, name) for name in missing]
        return {name: pred.sources[name] for name in gt.sources if name in pred.sources}, warnings
    absent = {name: Loaded(no_rows(Origin(f"The missing {name} of {pred.where}"))) for name in missing}
    return {name: absent.get(name) or pred.sources[name] for name in gt.sources}, warnings


def _under_names_of(gt: SequenceSources, pred: SequenceSources) -> SequenceSources:
    """A video that only one side must tell from a namesake is "monday/cam" there, and "cam" on the other."""
    namesakes: dict[str, list[ProjectVideo]] = {}
    for video in gt.videos.values():
        namesakes.setdefault(video.parts[-1], []).append(video)
    names = {
        name: known.name
        for name, video in pred.videos.items()
        for known in namesakes.get(video.parts[-1], ())
        if video.is_same(known)
    }
    return replace(
        pred,
        sources={names.get(name, name): source for name, source in pred.sources.items()},
        videos={names.get(name, name): video for name, video in pred.videos.items()},
    )


def _how_to_name(gt: SequenceSources, pred: SequenceSources) -> str:
    if not any(isinstance(source, FileGroup) for source in pred.sources.values()):
        could_be_runs = len(gt.sources) == 1 and all(name not in pred.videos for name in pred.sources)
        if could_be_runs and len(set(pred.paths())) > 1:
            return f" If these are several trackers on that sequence, give each, as in {pred.where}/*."
        return ""
    if gt.lone:
        return " Move the files of the video that you mean to a folder of their own, and give that."
    return " Put the files of each sequence's frames in a folder of their own, named as in the ground truth."


def _is_blank(pred: SequenceSources, plan: Plan) -> bool:
    """A table without rows cannot name its cameras."""
    return pred.lone and not any(len(source.load(plan.pred_read_options)) for source in pred.sources.values())


def _lists_empty_video(project: SequenceSources, other: SequenceSources) -> bool:
    return any(name in project.videos and name not in project.sources for name in other.sources)


def _refuse_namesakes(
    gt: SequenceSources, pred: SequenceSources, missing: list[str], spare: list[str]
) -> None:
    """Videos of one file name that are left over on both sides may or may not be the same."""
    strays = {name.rpartition("/")[2]: name for name in spare if name not in gt.videos}
    for name in missing:
        if name not in pred.videos and (stray := strays.get(name.rpartition("/")[2])):
            raise InputError(
                f"It is ambiguous whether {name} of {gt.where} is {stray} of {pred.where}: several videos have "
                "that file name, and their folders differ between the sides. Rename the videos, or give them "
                "the same folders on both sides."
            )
