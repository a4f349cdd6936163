"""How far this sequence's tracks usually move, change and turn in a given time, and how unusual a step is."""

from typing import NamedTuple

import numpy as np

from trackscore.analysis.suspects.evidence import _motion
from trackscore.analysis.suspects.evidence.bodies import Bodies
from trackscore.analysis.suspects.evidence.paths import Paths
from trackscore.arrays import Floats, Ints

_LAGS = 2 ** np.arange(9)
_USUAL = 0.75  # a quantile, which the errors themselves hardly move
_SAMPLED_PAIRS, _LEAST_PAIRS = 2_000, 10
# Added to what is usual. Smoothed tracks would otherwise make any wobble look remarkable.
_SLACK_OF_A_MOVE, _SLACK_OF_A_CHANGE = 0.2, 0.15
_SLACK_OF_A_TURN = 0.3  # of the usual speed
_SPEED_ROWS = 16
# A velocity is taken over the time in which a body usually moves so far, within these bounds.
_SPANS_FOR_A_VELOCITY, _VELOCITY_ROWS = 0.3, (5, 50)
_LEAST_TO_SHOW_THE_CAMERA, _ENOUGH_TO_SHOW_THE_CAMERA = 5, 15  # tracks


class Surprise(NamedTuple):
    """Each as a multiple of what is usual over the same time."""

    move: Floats
    change: Floats
    turn: Floats


class Motion:
    def __init__(self, paths: Paths, bodies: Bodies) -> None:
        self._paths = paths
        speed = _usual_speed(paths, bodies)
        velocity_rows = int(np.clip(_SPANS_FOR_A_VELOCITY / speed, *_VELOCITY_ROWS))
        arrays = (bodies.centre, _camera_drift(paths, bodies), bodies.span, bodies.log_size, bodies.nodes)
        self._kernel = _motion.Motion(paths.time, paths.step, paths.first, paths.last, *arrays, velocity_rows)
        self._lags, self._usual = self._usual_differences()
        self._usual += [_SLACK_OF_A_MOVE, _SLACK_OF_A_CHANGE, _SLACK_OF_A_TURN * speed]
        self._kernel.expect(self._lags, self._usual)

    def surprise(self, earlier: Ints, later: Ints) -> Surprise:
        """If each later row showed the same body as its earlier one."""
        lag = self._paths.time[later] - self._paths.time[earlier]
        differences = self._kernel.differences(earlier, later)
        for difference, usual in zip(differences, self._usual.T, strict=True):
            difference /= np.interp(lag, self._lags, usual)
        return Surprise(*differences)

    def move(self, earlier: int, later: int) -> float:
        """In spans, from where the body would be if it had stood still or kept going, whichever is nearer."""
        return float(self._kernel.differences(np.array([earlier]), np.array([later]))[0, 0])

    def likelihoods(self, earlier: Ints, later: Ints) -> Floats:
        return self._kernel.likelihoods(earlier, later)

    def predecessors(self, starts: Ints, ends: Ints, remembered: int) -> tuple[Ints, Floats]:
        return self._kernel.predecessors(starts, ends, self._paths.label, remembered)

    def _usual_differences(self) -> tuple[Floats, Floats]:
        paths = self._paths
        sample = np.arange(0, len(paths), len(paths) // _SAMPLED_PAIRS + 1)
        usual = []
        for lag in _LAGS:
            earlier = sample[sample + lag <= paths.last[sample]]
            if len(earlier) < _LEAST_PAIRS:
                break
            differences = np.sort(self._kernel.differences(earlier, earlier + lag))
            usual.append(differences[:, int(_USUAL * len(earlier))])
        known = np.maximum.accumulate(usual or [np.zeros(3)])
        lags = _LAGS[: len(known)]
        # Beyond what the tracks show, a body is taken to wander at random.
        further = lags[-1] * 4.0 ** np.arange(1, 33)
        wandered = np.tile(known[-1], (len(further), 1))
        wandered[:, 0] *= np.sqrt(further / lags[-1])
        return np.concatenate([lags, further]), np.concatenate([known, wandered])


def _usual_speed(paths: Paths, bodies: Bodies) -> float:
    """In spans for each timestep. It is taken over many rows, since from one to the next jitter can outweigh it."""
    rows = np.arange(0, len(paths), len(paths) // _SAMPLED_PAIRS + 1)
    before = paths.shifted(rows, -_SPEED_ROWS)
    moves = np.linalg.norm((bodies.centre[rows] - bodies.centre[before]) / bodies.span[rows], axis=1)
    return max(float(np.quantile(moves / (paths.time[rows] - paths.time[before]).clip(1), _USUAL)), 1e-3)


def _camera_drift(paths: Paths, bodies: Bodies) -> Floats:
    """(timesteps, axes) the running sum of the median step, which is mostly the camera's."""
    counts, axes = np.diff(paths.starts), bodies.centre.shape[1]
    drift = np.zeros((len(counts), axes))
    crowded = np.flatnonzero(counts >= _LEAST_TO_SHOW_THE_CAMERA)
    if len(crowded):
        slots = np.arange(min(counts.max(), _ENOUGH_TO_SHOW_THE_CAMERA))
        is_there = slots < counts[crowded, None]
        rows = paths.place_of[np.where(is_there, paths.starts[crowded, None] + slots, 0)]
        is_there &= ~(paths.is_first | paths.is_return)[rows]
        known, each = is_there.sum(axis=1), np.arange(len(crowded))
        for axis, centre in enumerate(bodies.centre.T):
            steps = np.sort(np.where(is_there, centre[rows] - centre[rows - 1], np.inf))
            middle = (steps[each, (known - 1) // 2] + steps[each, known // 2]) / 2
            drift[crowded, axis] = np.where(known >= _LEAST_TO_SHOW_THE_CAMERA, middle, 0)
    return drift.cumsum(axis=0)
