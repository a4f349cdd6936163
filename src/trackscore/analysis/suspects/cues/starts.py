"""A track that starts late: it may continue another, or be a flicker."""

from collections.abc import Iterator

import numpy as np

from trackscore.analysis.suspects.cues.declaration import Suspects, frames_from, score_of
from trackscore.analysis.suspects.evidence.gathered import Evidence
from trackscore.analysis.suspects.joins import CONTINUES, FILLS_IN, Joins
from trackscore.tracks.geometry.poses import Poses
from trackscore.wording import counted, listed

_BASE, _RIVAL, _VACANCY, _CROWDING = -1.8, 0.25, 4.5, 2.0  # in log odds
_LEAST_OF_A_FLICKER, _LEAST_OF_A_JOIN = 0.1, 0.2
_STEADY = 0.3


def starts(evidence: Evidence, joins: Joins) -> Iterator[Suspects]:
    paths, breaks, census = evidence.paths, evidence.breaks, evidence.census
    rows = paths.firsts
    odds, rivals, join_of = np.zeros(len(paths)), np.full(len(paths), -1), np.full(len(paths), -1)
    odds[breaks.rows], rivals[breaks.rows] = breaks.odds, breaks.rivals
    join_of[joins.rows] = np.arange(len(joins.rows))
    odds, rivals, join_of = odds[rows], rivals[rows], join_of[rows]
    step, crowding = paths.step[rows], evidence.contacts.greatest[rows]

    # In a closed arena a new track is no new animal: it takes the place of one that was lost.
    is_one_too_many = np.searchsorted(np.sort(step), step, side="right") > census.everyone
    fills_vacancy = is_one_too_many & (np.diff(paths.starts)[step] <= census.everyone)
    log_odds = _BASE + _RIVAL * np.log(odds + 0.05) + _CROWDING * crowding
    scores = score_of(log_odds + _VACANCY * census.steadiness * fills_vacancy)

    is_join, is_late = join_of >= 0, step > 0
    is_cut_off = ~is_late | (paths.step[paths.lasts] == len(paths.frames) - 1)
    is_flicker = ~is_join & ~is_cut_off & (paths.lengths <= evidence.longest_flicker)
    is_steady = is_one_too_many & (census.steadiness >= _STEADY)
    has_cause = (rivals >= 0) | (crowding > 0) | is_steady
    others = np.where(rivals >= 0, rivals, evidence.partners[rows])
    others[is_join] = joins.others[join_of[is_join]]

    def why_join(at: int) -> str:
        return join_reason(evidence, joins, int(join_of[at]))

    def why_flicker(at: int) -> str:
        row = rows[at]
        frames = counted(paths.lengths[at], "frame")
        return f"Track {paths.name(row)} lasts only {frames}{place(at, ', ')}."

    def why_start(at: int) -> str:
        name = paths.name(rows[at])
        if others[at] >= 0:
            return f"Track {name} starts{place(at, ' ')}."
        there = "there are" if evidence.animals else "the count is mostly"
        return f"Track {name} is new, though {there} {census.everyone:,} and as many tracks came before it."

    def place(at: int, lead: str) -> str:
        other = others[at]
        if rivals[at] >= 0:
            return f"{lead}where track {paths.name(other)} was in frame {paths.frame(other)}"
        return f"{lead}on top of track {paths.name(other)}" if other >= 0 else ""

    yield Suspects("join", rows, others, scores.clip(_LEAST_OF_A_JOIN), why_join).where(is_join)
    yield Suspects("flicker", rows, others, scores.clip(_LEAST_OF_A_FLICKER), why_flicker).where(is_flicker)
    yield Suspects("start", rows, others, scores, why_start).where(
        is_late & has_cause & ~is_join & ~is_flicker
    )


def join_reason(evidence: Evidence, joins: Joins, at: int) -> str:
    paths, row, other = evidence.paths, int(joins.rows[at]), int(joins.others[at])
    name, earlier = paths.name(row), paths.name(other)
    ended = f"ended in frame {paths.frame(other)}"
    if joins.grounds[at] == CONTINUES:
        return f"Track {name} starts near where track {earlier} {ended}."
    if joins.grounds[at] == FILLS_IN:
        return f"Track {name} starts while an animal is missing: track {earlier} {ended}."
    poses = paths.rows.geometry
    assert isinstance(poses, Poses), "only a pose has parts"
    last = int(paths.last[row])
    seen = evidence.bodies.visible[row : last + 1].sum(axis=0)
    nodes = listed((node for node, is_seen in zip(poses.names, seen, strict=True) if is_seen), most=3)
    return (
        f"Track {name} holds only {nodes}, in {frames_from(paths, row, last)}. "
        f"Track {earlier} lies beside it and has nodes missing there."
    )
