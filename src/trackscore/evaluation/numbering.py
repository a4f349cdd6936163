"""What a run says of frame numbers: which it aligned, and the refusal where it cannot tell."""

from collections.abc import Mapping
from typing import Any

from trackscore.checks.remedies import Addressee, as_flags, merged
from trackscore.checks.review import Rescore
from trackscore.evaluation.sequence import SequenceCounts
from trackscore.protocols.alignment import Alignment
from trackscore.protocols.options.by_name import ByName
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET
from trackscore.protocols.plan import Plan


def alignments_of(counts: Mapping[str, SequenceCounts]) -> dict[str, Alignment]:
    """One tracker's, by video."""
    return {video: found for each in counts.values() for video, found in each.alignments.items()}


def unknown_numbering(
    alignments: Mapping[str, Alignment], videos: int, rescore: Rescore, addressee: Addressee
) -> str | None:
    """The two readings, with their flags and scores, if some of a tracker's `videos` could be read either way."""
    unknown = {video: each for video, each in alignments.items() if not each.is_certain}
    if not unknown:
        return None
    scope, first = tuple(unknown), next(iter(unknown.values()))
    sentences = [first.reason]
    if len(scope) > 1:
        sentences.append(f"The same holds in {len(scope):,} sequences in all.")
    whose = "HOTA" if len(scope) == videos else "HOTA there"
    for start in (0, 1):
        fixes = {video: ((PRED_FRAME_OFFSET.name, start * unknown[video].offset),) for video in scope}
        flags = as_flags(
            addressee.named(fixes[scope[0]], scope, True)
            if len(scope) == videos and len(set(fixes.values())) == 1
            else merged(addressee.named(fix, [video], False) for video, fix in fixes.items())
        )
        offsets = ByName(tuple((video, fix[0][1]) for video, fix in fixes.items()))
        hota = rescore(((PRED_FRAME_OFFSET.name, offsets),), scope)
        score = "" if hota is None else f" ({whose} {100 * hota:.3f})"
        sentences.append(f"If it counts from {start}, give {flags}{score}.")
    return " ".join(sentences)


def aligned_records(alignments: Mapping[str, Mapping[str, Alignment]]) -> list[dict[str, Any]]:
    """As they stand in JSON. `alignments` are by run and video."""
    return [
        {"tracker": run, "sequence": video, "offset": each.offset, "reason": each.reason}
        for run, of_run in alignments.items()
        for video, each in of_run.items()
    ]


def as_if_given(plan: Plan, alignments: Mapping[str, Mapping[str, Alignment]], pairs: int) -> Plan:
    """The plan with the offsets that were applied unasked, for the signature. `pairs` counts runs by videos."""
    applied = {
        f"{run}:{video}": each.offset for run, of_run in alignments.items() for video, each in of_run.items()
    }
    if not applied:
        return plan
    if len(applied) == pairs and len(offsets := set(applied.values())) == 1:
        return plan.with_values(pred_frame_offset=offsets.pop())
    given = plan[PRED_FRAME_OFFSET]
    return plan.with_values(pred_frame_offset=ByName((*(given.entries if given else ()), *applied.items())))
