"""Runs of frames with more tracks than there are animals, or with fewer."""

from collections.abc import Iterator

import numpy as np

from trackscore.analysis.suspects.cues.declaration import Suspects, frame_span
from trackscore.analysis.suspects.evidence.gathered import Evidence
from trackscore.arrays import Ints
from trackscore.wording import counted

_OF_ONE_FRAME, _OF_MANY_FRAMES = 0.3, 0.9


def wrong_counts(evidence: Evidence) -> Iterator[Suspects]:
    if evidence.animals:
        yield _runs(evidence, evidence.animals, is_surplus=True)
        yield _runs(evidence, evidence.animals, is_surplus=False)


def _runs(evidence: Evidence, animals: int, is_surplus: bool) -> Suspects:
    paths, census = evidence.paths, evidence.census
    is_wrong = census.count > animals if is_surplus else census.count < animals
    starts, stops = np.flatnonzero(np.diff(is_wrong, prepend=False, append=False)).reshape(-1, 2).T
    elapsed = np.append([0], census.timesteps.cumsum())
    scores = _OF_MANY_FRAMES - (_OF_MANY_FRAMES - _OF_ONE_FRAME) / np.sqrt(elapsed[stops] - elapsed[starts])
    frames = census.first[starts]
    step = np.searchsorted(paths.frames, frames)
    is_arrival = paths.is_first | paths.is_return
    rows = _shortest_at(evidence, np.flatnonzero(is_arrival if is_surplus else np.roll(is_arrival, -1)))
    rows = rows[step] if is_surplus else rows[step - 1]

    def why(at: int) -> str:
        counts = census.count[starts[at] : stops[at]]
        least, most = int(counts.min()), int(counts.max())
        tracks = counted(most, "track") if least == most else f"{least:,} to {most:,} tracks"
        span = frame_span(int(frames[at]), int(census.last[stops[at] - 1]))
        cause = (
            f" Track {paths.name(rows[at])} {'appears' if is_surplus else 'is lost'}."
            if rows[at] >= 0
            else ""
        )
        return f"{span.capitalize()}: {tracks} for {counted(animals, 'animal')}.{cause}"

    return Suspects(
        "too-many" if is_surplus else "too-few", rows, np.full(len(rows), -1), scores, why, frames
    )


def _shortest_at(evidence: Evidence, rows: Ints) -> Ints:
    """For each timestep, that one of these rows whose track is shortest, or -1. One more -1 follows."""
    paths = evidence.paths
    rows = rows[np.argsort(paths.length(rows), kind="stable")]
    steps, first = np.unique(paths.step[rows], return_index=True)
    found = np.full(len(paths.frames) + 1, -1)
    found[steps] = rows[first]
    return found
