"""A step that a body would hardly take: a jump, a return after a gap, or two tracks that trade places."""

from collections.abc import Iterator

import numpy as np

from trackscore.analysis.suspects.cues.declaration import (
    Suspects,
    frames_between,
    frames_from,
    score_of,
    weight_of,
)
from trackscore.analysis.suspects.evidence.gathered import JUMP, Evidence

# In log odds. A change that still shows some rows later says more than one that is gone again.
_STEP, _RETURN = -2.8, -1.2
_RIVAL, _CROWDING_OF_A_STEP, _CROWDING_OF_A_RETURN = 0.8, 3.8, 1.5
_MOVE_OF_A_STEP, _MOVE_OF_A_RETURN, _LASTING_CHANGE = 1.0, 0.25, 0.4
_LASTING_ROWS = 5
_NOTABLE, _EASED_BY_CONTACT = 1.1, 0.6  # times the usual
_BLINKS, _BLINKING_ROWS = 3, 10


def steps(evidence: Evidence) -> Iterator[Suspects]:
    paths, bodies, breaks, step = evidence.paths, evidence.bodies, evidence.breaks, evidence.steps
    is_notable = np.maximum(step.move, step.change) > _NOTABLE - _EASED_BY_CONTACT * (
        evidence.contacts.greatest > 0
    )
    rows = np.flatnonzero(~paths.is_first & (paths.is_return | is_notable))
    odds, rival_of = np.zeros(len(paths)), np.full(len(paths), -1)
    odds[breaks.rows], rival_of[breaks.rows] = breaks.odds, breaks.rivals
    rivals, is_return, move, change = (
        rival_of[rows],
        paths.is_return[rows],
        step.move[rows],
        step.change[rows],
    )
    before, after = paths.shifted(rows, -_LASTING_ROWS), paths.shifted(rows, _LASTING_ROWS)
    lasting = evidence.motion.surprise(before, after).change
    scores = score_of(
        np.where(is_return, _RETURN, _STEP)
        + np.where(is_return, _MOVE_OF_A_RETURN, _MOVE_OF_A_STEP) * weight_of(move)
        + (_LASTING_CHANGE * weight_of(lasting) if bodies.have_shape else 0)
        + _RIVAL * np.log1p(odds[rows])
        + np.where(is_return, _CROWDING_OF_A_RETURN, _CROWDING_OF_A_STEP) * evidence.crowding(rows)
    )
    others = np.where(rivals >= 0, rivals, evidence.neighbours(rows))
    # The rival's own next row has in turn taken this track's place.
    answer = rival_of[np.where(rivals < paths.last[rivals], rivals + 1, rivals)]
    is_swap = (rivals >= 0) & (rivals < paths.last[rivals]) & (answer == rows - 1)
    returns = np.flatnonzero(paths.is_return)
    first_blink = np.searchsorted(returns, paths.shifted(rows, -_BLINKING_ROWS))
    blinks = np.searchsorted(returns, paths.shifted(rows, _BLINKING_ROWS), side="right") - first_blink
    is_blinking = is_return & (rivals < 0) & (blinks >= _BLINKS)
    is_jump = ~is_return & ~is_swap & (np.maximum.reduce([move, change, lasting]) > _NOTABLE)

    def why_swap(at: int) -> str:
        return f"Tracks {paths.name(rows[at])} and {paths.name(others[at])} trade places."

    def why_gap(at: int) -> str:
        row = rows[at]
        oddity = f", off course by {distance(at)}" if move[at] > _NOTABLE else ""
        oddity += f", with another {bodies.shape}" if change[at] > _NOTABLE else ""
        gap = frames_between(paths, row - 1, row)
        return f"Track {paths.name(row)} returns after a gap of {gap}{oddity}{place(at)}."

    def why_flicker(at: int) -> str:
        first, last = returns[first_blink[at]], returns[first_blink[at] + blinks[at] - 1]
        return (
            f"Track {paths.name(first)} vanishes and returns {blinks[at]} times "
            f"in {frames_from(paths, first - 1, last)}."
        )

    def why_jump(at: int) -> str:
        is_move = move[at] >= max(change[at], lasting[at]) or move[at] > JUMP
        deed = f"jumps by {distance(at)}" if is_move else f"suddenly changes {bodies.shape}"
        return f"Track {paths.name(rows[at])} {deed}{place(at)}."

    def distance(at: int) -> str:
        spans = evidence.motion.move(rows[at] - 1, rows[at])
        return f"{spans:,.1f} times its size" if bodies.have_shape else f"{spans * bodies.span[0, 0]:.4g}"

    def place(at: int) -> str:
        other = others[at]
        if rivals[at] >= 0:
            return f", where track {paths.name(other)} was in frame {paths.frame(other)}"
        return f", in contact with track {paths.name(other)}" if other >= 0 else ""

    yield Suspects("swap", rows, others, scores, why_swap).where(is_swap)
    yield Suspects("gap", rows, others, scores, why_gap).where(is_return & ~is_swap & ~is_blinking)
    yield Suspects("flicker", rows, np.full(len(rows), -1), scores, why_flicker).where(is_blinking)
    yield Suspects("jump", rows, others, scores, why_jump).where(is_jump)
