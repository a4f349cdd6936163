"""Proposed joins: tracks that seem to show the same animal as an earlier one."""

from typing import Self

import numpy as np

from trackscore.analysis.suspects.evidence.breaks import NEWCOMER
from trackscore.analysis.suspects.evidence.contacts import corners_in_frame_order
from trackscore.analysis.suspects.evidence.gathered import Evidence
from trackscore.arrays import Floats, Ints, Mask
from trackscore.immutable import immutable
from trackscore.similarity.measure import overlapping

CONTINUES, FILLS_IN, PART_OF = "continues", "fills-in", "part-of"
_LIKELY = 0.8  # under this, most joins on street scenes are wrong
_MOST_FRAMES = 0.5
_MOST_VACANCIES = 64

Join = tuple[int, int, float, str]


@immutable
class Joins:
    """In order of time. A track is joined to at most one other, and continued by at most one."""

    rows: Ints  # the first row of the track to join
    others: Ints  # a row of the track to join it to: its last, unless the two are parts of one pose
    scores: Floats
    grounds: list[str]

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        paths = evidence.paths
        is_scrap = _scraps(evidence)
        joins = _stray_parts(evidence, is_scrap)
        joins += _continuations(evidence, is_scrap, {join[0] for join in joins})
        if evidence.animals:
            joins += _by_elimination(evidence, joins, evidence.animals)
        joins.sort(key=lambda join: (paths.step[join[0]], join[0]))
        rows, others = (np.array([join[at] for join in joins], dtype=np.int64) for at in (0, 1))
        return cls(rows, others, np.array([join[2] for join in joins]), [join[3] for join in joins])


def _continuations(evidence: Evidence, is_scrap: Mask, strays: set[int]) -> list[Join]:
    """A track that starts where one has ended for good, if nothing else explains its start as well."""
    paths, breaks = evidence.paths, evidence.breaks
    rows, ends = breaks.rows, breaks.ends[:, 0]
    scores = breaks.claims[:, 0] / (breaks.claims.sum(axis=1) + NEWCOMER)
    # Two tracks that share a frame cannot take one id.
    is_free = paths.is_first[rows] & (paths.last[ends] == ends) & (paths.step[ends] < paths.step[rows])
    # Two stray legs in one place need not be of one animal.
    is_free &= ~(is_scrap[rows] & is_scrap[ends])
    chosen = np.flatnonzero(is_free & (scores >= _LIKELY))
    chosen = chosen[np.argsort(-breaks.claims[chosen, 0], kind="stable")]
    joins, taken = [], {int(paths.last[row]) for row in strays}
    for row, end, score in zip(*(each[chosen].tolist() for each in (rows, ends, scores)), strict=True):
        if row not in strays and end not in taken:
            taken.add(end)
            joins.append((row, end, score, CONTINUES))
    return joins


def _by_elimination(evidence: Evidence, joins: list[Join], animals: int) -> list[Join]:
    """Once every animal has had a track, a new one must be one of those that are missing, however far away."""
    paths = evidence.paths
    joined = {row for row, *_ in joins}
    next_of = {end: row for row, end, _, ground in joins if ground == CONTINUES}
    found: list[Join] = []
    tails: list[int] = []  # the last row of each animal so far
    for row in paths.in_time_order(paths.firsts).tolist():
        if row in joined:
            continue
        tail = int(paths.last[row])
        while tail in next_of:
            tail = int(paths.last[next_of[tail]])
        if tail == paths.last[row] and tail - row < evidence.longest_flicker:
            continue
        ends = np.array(tails, dtype=np.int64)
        ends = ends[(paths.step[ends] < paths.step[row]) & (paths.label[ends] == paths.label[row])]
        if len(tails) < animals:
            tails.append(tail)
        elif len(ends := ends[-_MOST_VACANCIES:]):
            likelihoods = evidence.motion.likelihoods(ends, np.full(len(ends), row)) + np.finfo(float).tiny
            end = int(ends[likelihoods.argmax()])
            found.append((row, end, float(likelihoods.max() / likelihoods.sum()), FILLS_IN))
            tails.remove(end)
            tails.append(tail)
    return found


def _scraps(evidence: Evidence) -> Mask:
    """The rows of tracks that never show more than half the usual number of nodes."""
    paths = evidence.paths
    if not evidence.bodies.nodes.size:
        return np.zeros(len(paths), dtype=np.bool_)
    shown = evidence.bodies.visible.sum(axis=1)
    is_scrap: Mask = np.maximum.reduceat(shown, paths.firsts) <= np.quantile(shown, 0.75) / 2
    return is_scrap.repeat(paths.lengths)


def _stray_parts(evidence: Evidence, is_scrap: Mask) -> list[Join]:
    """A leg or a wing that a pose estimator failed to attach becomes a track, beside the pose that lacks it."""
    paths, bodies = evidence.paths, evidence.bodies
    if not is_scrap.any():
        return []
    reach = corners_in_frame_order(paths, bodies.centre, bodies.span)
    edges = overlapping(reach, paths.starts, reach, paths.starts, paths.rows.origin.name)
    scrap, host = paths.place_of[edges.gt_row()], paths.place_of[edges.pred_row]
    scrap, host = (each[is_scrap[scrap] & ~is_scrap[host]] for each in (scrap, host))
    # Both may hold the joint at which a limb came off.
    held = bodies.visible[scrap]
    is_lacking = 2 * (held & ~bodies.visible[host]).sum(axis=1) >= held.sum(axis=1)
    scrap, host = scrap[is_lacking], host[is_lacking]
    # Each row votes for the nearest pose that lacks its nodes.
    distances = np.linalg.norm(bodies.centre[scrap] - bodies.centre[host], axis=1)
    by_distance = np.argsort(distances, kind="stable")
    nearest = by_distance[np.unique(scrap[by_distance], return_index=True)[1]]
    voters, hosts = paths.first[scrap[nearest]], host[nearest]
    pairs, at, votes = np.unique([voters, paths.first[hosts]], axis=1, return_index=True, return_counts=True)
    shares = votes / paths.length(pairs[0])
    chosen = np.flatnonzero(shares > _MOST_FRAMES)
    return [(int(pairs[0, each]), int(hosts[at[each]]), float(shares[each]), PART_OF) for each in chosen]
