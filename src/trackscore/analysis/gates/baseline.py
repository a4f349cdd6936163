"""Whether a stored result can be compared with this run."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from trackscore.analysis.gates.options import differing_keys, restoring_options
from trackscore.analysis.gates.scores import Scores, has_truth
from trackscore.errors import InputError, InputWarning
from trackscore.protocols.digest import NODE_NAMES, SIZE, in_one_unit
from trackscore.protocols.identities import SCOPES
from trackscore.protocols.options.placing import IMAGE_SIZE
from trackscore.protocols.signature import signature_parts
from trackscore.result import (
    Result,
    TruthDigests,
    all_rows,
    truth_digests,
    with_rows,
    with_truth_digests,
)
from trackscore.wording import flag, listed, quoted

_LONGEST_SOUND_DECAY = 255  # frames, in version 0.1.0


def counterpart(new: Scores, baseline: Result, where: str) -> Scores:
    """The baseline's scores to hold this tracker to, if they are comparable."""
    stored, tracker = baseline.trackers, new.whose
    if len(stored) > 1 and tracker not in stored:
        raise InputError(f"--baseline {where} has no tracker {quoted(tracker)}; it has {listed(stored)}.")
    chosen = stored[tracker] if tracker in stored else next(iter(stored.values()))
    old = Scores(_named_alike(chosen, new.result), f"--baseline {where}")
    if not old.classes:
        raise InputError(f"{old.whose} holds no scores of a class. Store the whole result.")
    keys = differing_keys(old.result, new.result)
    differences = [f"{key} is {there} there and {here} here" for key, (there, here) in keys.items()]
    # These options read the same file as other rows, or join its sequences.
    read_alike = keys.keys().isdisjoint({"sim", "dup", "ids"})
    of_data = (
        [*_sequence_differences(old, new), *_truth_differences(old.result, new.result)] if read_alike else []
    )
    if differences := differences + of_data:
        options = (
            _size_to_restore(old.result, new.result) if of_data else restoring_options(old.result, new.result)
        )
        remedy = f"Run this {options}, or score" if options else "Score"
        raise InputError(
            f"{old.whose} is not comparable with this run: {'; '.join(differences)}. "
            f"{remedy} the baseline again as this run is scored."
        )
    return old


def _size_to_restore(old: Result, new: Result) -> str | None:
    """If the ground truth differs in nothing but the size that an option gave it."""
    before, now = truth_digests(old), truth_digests(new)
    size = signature_parts(old.signature).get(str(IMAGE_SIZE.key))
    if not size or before.whole.keys() != now.whole.keys() or differing_keys(old, new):
        return None
    differing = {part for name in now.whole for part in _differing_parts(before, now, name)}
    return f"with {flag(IMAGE_SIZE.name)} {size}" if differing == {SIZE} else None


def version_warnings(old: Result, new: Result, moved: Collection[str], where: str) -> list[InputWarning]:
    """Silent where the two versions are known to score alike. `moved` are the gated fields that have changed."""
    before, now = (signature_parts(each.signature).get("trackscore") for each in (old, new))
    if before == now:
        return []
    scored = f"{where} was scored by trackscore version {before}, and this is {now}"
    if before != "0.1.0":
        return [InputWarning("baseline-version", f"{scored}. Score it again to be sure.")]
    if changes := list(_changes_since_first_version(new, moved)):
        message = (
            f"{scored}, which differs on {listed(changes)}. If your data has any, score the baseline again."
        )
        return [InputWarning("baseline-version", message)]
    return []


def _changes_since_first_version(new: Result, moved: Collection[str]) -> Iterator[str]:
    """What may explain a change of these fields under an equal signature."""
    if not moved:
        return
    signed = signature_parts(new.signature)
    longest = max(row.fields.get("Frames") or 0 for row in all_rows(new))
    if {"J-Decay", "F-Decay"}.intersection(moved) and longest > _LONGEST_SOUND_DECAY:
        yield f"J-Decay and F-Decay of videos over {_LONGEST_SOUND_DECAY} frames"
    has_skeleton = any(NODE_NAMES in parts for parts in truth_digests(new).parts.values())
    if signed["sim"] == "distance" and has_skeleton:
        yield "poses with hidden nodes"
    if signed["ids"] != "sequence" and signed["classes"] != "each":
        yield "ids that restart in each class"


def _sequence_differences(old: Scores, new: Scores) -> Iterator[str]:
    def only_in(ours: Scores, theirs: Scores) -> list[str]:
        # Where classes are scored apart, a sequence without ground truth has a row only if something was predicted.
        scored, read = theirs.sequences(), truth_digests(theirs.result).whole
        return [
            name
            for name, row in ours.sequences().items()
            if name not in scored and (has_truth(row) or name not in read)
        ]

    if names := only_in(old, new):
        skipped = signature_parts(new.result.signature).get("missing") == "skip"
        hint = " (--missing empty scores a sequence that has no predictions)" if skipped else ""
        yield f"only the baseline has the sequences {listed(names)}{hint}"
    if names := only_in(new, old):
        yield f"the baseline lacks the sequences {listed(names)}"


def _truth_differences(old: Result, new: Result) -> Iterator[str]:
    # Under global identities the one sequence that is scored stands for every video.
    joined = SCOPES[new.protocol["identities"]].joins_videos
    scored = {row.sequence for result in (old, new) for row in all_rows(result)}
    before, now = truth_digests(old), truth_digests(new)
    differing: dict[str, list[str]] = {}
    for name in now.whole:
        if (
            name in before.whole
            and (joined or name in scored)
            and (parts := _differing_parts(before, now, name))
        ):
            differing.setdefault(listed(part.replace("-", " ") for part in parts), []).append(name)
    for parts_text, names in differing.items():
        yield f"the ground truth differs in the {parts_text} of {listed(names)}"
    if not before.whole:
        yield "it does not say what its ground truth was"


def _differing_parts(old: TruthDigests, new: TruthDigests, sequence: str) -> list[str]:
    before, now = old.parts.get(sequence), new.parts.get(sequence)
    if before is None or now is None:
        return [] if old.whole[sequence] == new.whole[sequence] else ["rows"]
    before, now = in_one_unit(before, now)
    # A part that only one run reads cannot move a score that both have.
    parts = [part for part in now if before.get(part, now[part]) != now[part]]
    # Every column is tied to its rows, and so changes with them.
    return ["rows"] if "rows" in parts else parts


def _named_alike(old: Result, new: Result) -> Result:
    """A lone file's name is incidental."""
    if not len(old.sequences) == len(new.sequences) == 1:
        return old
    [there], [here] = old.sequences, new.sequences
    whole, parts = truth_digests(old)
    digests = TruthDigests(
        whole | {here: whole[there]} if there in whole else whole,
        parts | {here: parts[there]} if there in parts else parts,
    )
    rows = (replace(row, sequence=row.sequence and here) for row in all_rows(old))
    return with_truth_digests(with_rows(old, rows), digests)
