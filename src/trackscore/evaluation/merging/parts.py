"""The results that are merged: which trackers and sequences each holds, and the order of the whole."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from trackscore.errors import InputError
from trackscore.evaluation.stored import is_counted, kept_by_shard
from trackscore.immutable import immutable
from trackscore.protocols.signature import signature_parts
from trackscore.result import Places, Result, Row, all_rows, places_of, truth_digests, with_rows
from trackscore.wording import listed, natural_key, quoted


@immutable
class Part:
    result: Result
    where: str  # its name in messages
    signed: dict[str, str]
    sequences: dict[str, None]  # in order
    # By tracker and sequence, a row for each class. A sequence with nothing on either side may have none.
    rows: dict[tuple[str, str], list[Row]]

    @classmethod
    def of(cls, result: Result, where: str) -> Self:
        given = all_rows(result)
        # A result that is narrowed to one sequence keeps the digests of all.
        read = truth_digests(result).whole if any(row.sequence is None for row in given) else {}
        sequences = dict.fromkeys([*read, *(row.sequence for row in given if row.sequence is not None)])
        skipped = {
            (each.tracker, each.sequence) for each in result.warnings if each.code == "skipped-sequence"
        }
        rows: dict[tuple[str, str], list[Row]] = {
            (tracker, name): []
            for tracker in dict.fromkeys(row.tracker for row in given)
            for name in sequences
            if (tracker, name) not in skipped
        }
        for row in filter(is_counted, given):
            rows.setdefault((row.tracker, str(row.sequence)), []).append(row)
        if not any(rows.values()) and any(
            row.fields.get("GT_Dets") or row.fields.get("Dets") for row in given
        ):
            raise InputError(
                f"merge: {where} holds only combined scores. Merge whole results, and then select."
            )
        return cls(result, where, signature_parts(result.signature), sequences, rows)

    @property
    def trackers(self) -> list[str]:
        return list(dict.fromkeys(tracker for tracker, _ in self.rows))

    def scores(self, tracker: str, sequence: str) -> list[tuple[Any, ...]]:
        """Fields that rest on a shard's own survey may differ between copies, but not what they were counted from."""
        return [
            (row.label, kept_by_shard(row) or (row.fields, row.curves), row.set_aside)
            for row in self.rows[tracker, sequence]
        ]

    def has_truth_of(self, other: "Part", sequence: str) -> bool:
        ours, theirs = truth_digests(self.result), truth_digests(other.result)
        mine, yours = ours.parts.get(sequence, {}), theirs.parts.get(sequence, {})
        same_parts = all(yours.get(name, digest) == digest for name, digest in mine.items())
        return same_parts and ours.whole.get(sequence) == theirs.whole.get(sequence)

    def with_tracker(self, name: str) -> "Part":
        result = replace(
            with_rows(self.result, (replace(row, tracker=name) for row in all_rows(self.result))),
            warnings=[replace(each, tracker=each.tracker and name) for each in self.result.warnings],
            protocol=self.result.protocol
            | {"aligned": [each | {"tracker": name} for each in self.result.protocol.get("aligned", ())]},
        )
        return self.of(result, self.where)


def with_common_trackers(parts: Sequence[Part]) -> Sequence[Part]:
    """Trackers pair by name, and each must have every sequence.

    But a tracker is named after its path, so the shards of one may each have another name, such as "rank0".
    """
    scored: dict[str, set[str]] = {}
    for part in parts:
        for tracker in part.trackers:
            scored.setdefault(tracker, set()).update(part.sequences)
    everything = set[str]().union(*scored.values())
    lacking = {tracker: everything - names for tracker, names in scored.items() if names != everything}
    if not lacking:
        return parts
    if len(lacking) == len(parts) and all(len(part.trackers) == 1 for part in parts):
        return [part.with_tracker(listed(scored, most=3)) for part in parts]
    tracker, names = next(iter(lacking.items()))
    raise InputError(
        f"merge: the tracker {quoted(tracker)} has no scores for {listed(sorted(names, key=natural_key))}. "
        f"Score every tracker on every shard, under the same name; these results have {listed(map(quoted, scored))}."
    )


def ordered_sequences(parts: Sequence[Part]) -> tuple[list[str], Places | None]:
    """In the order of the ground truth if the parts tell it, or else by name. It settles ties in track mAP."""
    names = list({name: None for part in parts for name in part.sequences})
    known = [each for part in parts if (each := places_of(part.result))]
    places = {name: at for each in known for name, at in each.places.items()}
    places = {name: places[name] for name in names if name in places}
    if len({each.of for each in known}) == 1 and len(set(places.values())) == len(names):
        return sorted(names, key=places.__getitem__), Places(known[0].of, places)
    whole = next((part for part in parts if len(part.sequences) == len(names)), None)
    return list(whole.sequences) if whole else sorted(names, key=natural_key), None
