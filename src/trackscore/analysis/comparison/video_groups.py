"""Which sequences come from one video. Those are not independent, so the test for noise takes them as one unit."""

import re
from typing import Self

from trackscore.errors import InputError
from trackscore.evaluation.scoring import Evaluation
from trackscore.formats.tables.sequence_table import GROUP, SequenceTable
from trackscore.immutable import immutable_value
from trackscore.protocols.identities import JOINED
from trackscore.wording import counted, storable

# The first group names the video. Each pattern is strict enough that a user's own names do not fit it.
_CLIP_NAMES = (
    re.compile(r"(MOT17-[0-9]+)-(?:DPM|FRCNN|SDP)", re.IGNORECASE),  # a copy for each detector
    re.compile(r"\b(v_[\w-]{11})_c[0-9]{3}\b", re.ASCII),  # SportsMOT: a YouTube id and a clip
    re.compile(r"\b(uav[0-9]{7})_[0-9]{5}_v\b"),  # VisDrone: a flight and a place in it
)


@immutable_value
class VideoGroups:
    of_sequence: dict[str, str]
    joined_by: str  # "names", "groups" or "identities"

    @classmethod
    def of(cls, evaluation: Evaluation, groups: SequenceTable | None) -> Self:
        """For trackers that have the same sequences. `groups` is the user's table of them, or None."""
        sequences = list(map(storable, next(iter(evaluation.trackers.values())).sources))
        if evaluation.plan.identities.joins_videos:
            if groups is not None:
                raise InputError("--groups cannot apply: --identities global scores all videos as one.")
            return cls(dict.fromkeys(sequences, JOINED), "identities")
        if groups is None:
            return cls({name: video_named_in(name) for name in sequences}, "names")
        return cls(groups.column(GROUP, sequences), "groups")

    def __len__(self) -> int:
        return len(set(self.of_sequence.values()))

    def __str__(self) -> str:
        sequences, videos = len(self.of_sequence), counted(len(self), "video")
        if sequences == len(self):
            return videos
        if self.joined_by == "identities":
            return f"{sequences:,} videos scored as one"
        return f"{sequences:,} clips from {videos}"

    def numbers(self, scored: list[str]) -> list[int]:
        """The number of the video of each sequence in a result."""
        if self.joined_by == "identities":
            return [0] * len(scored)
        numbers = {video: at for at, video in enumerate(dict.fromkeys(self.of_sequence.values()))}
        return [numbers[self.of_sequence[name]] for name in scored]


def video_named_in(sequence: str) -> str:
    """
    >>> [video_named_in(name) for name in ("MOT17-02-SDP", "v_00HRwkvvjtQ_c003", "cam_c001")]
    ['MOT17-02', 'v_00HRwkvvjtQ', 'cam_c001']
    """
    for pattern in _CLIP_NAMES:
        sequence = pattern.sub(r"\1", sequence)
    return sequence
