"""Columns that hold something other than what a score assumes."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from trackscore.arrays import Floats
from trackscore.checks.finding import Finding
from trackscore.formats.tables.grid import in_order, numbers_in
from trackscore.formats.tables.hints import HINTS, Hints
from trackscore.protocols.options.filters import MIN_SCORE, MIN_VISIBILITY
from trackscore.protocols.options.matching import RADIUS
from trackscore.protocols.options.reading import GT_COLUMNS
from trackscore.protocols.plan import Plan
from trackscore.protocols.rules.common import Flagged
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows
from trackscore.wording import counted, exact

# MOTChallenge gives flag 0 to all but pedestrians, and these may be most of the rows.
_NOT_PEDESTRIANS = frozenset(map(str, range(2, 14)))
_FEWEST_ROWS = 10
_LEAST_PERCENT = 20  # that the greatest value must pass; logits stay below it
_MOSTLY = 0.9


def odd_columns(gt: Rows, pred: Rows, set_aside: Counter[str], plan: Plan) -> Iterator[Finding]:
    if (hints := gt.origin.facts.get(HINTS)) and Flagged() in plan.benchmark.rules:
        yield from _odd_flag(gt, hints)
        yield from _unread_flag(gt, hints, plan)
    if plan[MIN_SCORE] is not None and (hints := pred.origin.facts.get(HINTS)):
        yield from _constant_score(pred, hints, set_aside, plan)
    yield from _in_percent(gt, pred, plan)
    if plan[RADIUS] is not None:
        yield from _world_positions(gt, pred, plan)


def _odd_flag(gt: Rows, hints: Hints) -> Iterator[Finding]:
    if gt.score is None or not len(gt):
        return
    if hints.spare_flag in gt.attributes and hints.spare_flag:
        zeros = int(((numbers_in(gt.attributes[hints.spare_flag], len(gt)) == 0) & (gt.score != 0)).sum())
        if zeros:
            evidence = (
                f"{gt.origin.name}: {hints.spare_flag} is 0 in {counted(zeros, 'row')}, but {hints.score_column} "
                f"was read as the flag, so they are scored. To set them aside, read the table with the "
                f"columns score={hints.spare_flag}."
            )
            yield Finding("odd-flag", evidence, about_gt=True)
    if (cause := _unlike_a_flag(gt, gt.score)) is None:
        return
    evidence = (
        f"{gt.origin.name}: {hints.score_column} is read as the flag, where 0 sets a row aside and 1 keeps it, "
        f"but {cause}."
    )
    others = {role: at for role, at in hints.roles.items() if role != "score"}
    if isinstance(gt.geometry, Boxes) or "x" in others:
        evidence += f" If it is something else, pass --gt-columns {in_order(others)}"
    else:
        evidence += " If it is something else, rename the column."
    yield Finding("odd-flag", evidence, about_gt=True)


def _unread_flag(gt: Rows, hints: Hints, plan: Plan) -> Iterator[Finding]:
    if hints.unread_zeros and not plan[GT_COLUMNS]:
        evidence = (
            f"{gt.origin.name}: --columns acts on both sides, and leaves out the ground truth's column 7. That looks "
            f"like its flag, which would set {counted(hints.unread_zeros, 'row')} aside. If the columns are the "
            "tracker's, give them as --pred-columns instead."
        )
        yield Finding("odd-flag", evidence, about_gt=True)


def _unlike_a_flag(gt: Rows, flag: Floats) -> str | None:
    low, high = np.fmin.reduce(flag), np.fmax.reduce(flag)
    if low == high or np.isnan(low):
        return None
    zeros = flag == 0
    # Fractions of 1 are a detector's scores, which have a warning of their own.
    if (low < -1 or high > 1) and (zeros.any() or not ((np.abs(flag) < 1).any())):
        aside = f", and is 0 in {counted(int(zeros.sum()), 'row')}" if zeros.any() else ""
        return (
            f"it runs from {exact(low)} to {exact(high)}, like a class or the angle of a rotated box{aside}"
        )
    if 2 * np.count_nonzero(zeros) <= len(gt):
        return None
    unexplained = zeros if gt.labels is None else zeros & ~gt.labels.among(_NOT_PEDESTRIANS)
    if 2 * np.count_nonzero(unexplained) <= len(gt):
        return None
    return (
        f"it is 0 in {int(zeros.sum()):,} of {len(gt):,} rows, like a mark for difficult or occluded objects"
    )


def _constant_score(pred: Rows, hints: Hints, set_aside: Counter[str], plan: Plan) -> Iterator[Finding]:
    score = pred.score
    if score is None or not len(pred):
        return
    is_constant = score.min() == score.max()
    holds = f"is {exact(score[0])} in every row" if is_constant else "holds only whole numbers"
    cause = f"{pred.origin.name}: {hints.score_column} is read as the score but {holds}"
    if hints.other_score and (is_constant or not (score % 1).any()):
        column, choice = hints.other_score
        evidence = (
            f"{cause}, so --min-score may not do what is meant. If the confidence is in {column}, pass "
            f"--pred-columns {choice}"
        )
        yield Finding("constant-score", evidence)
    elif is_constant and len(pred) >= _FEWEST_ROWS and not plan.swept and not set_aside["min-score"]:
        evidence = f"{cause}, so --min-score drops nothing. Have the tracker write its confidence there."
        yield Finding("constant-score", evidence, only_if_most_sequences=True)


def _in_percent(gt: Rows, pred: Rows, plan: Plan) -> Iterator[Finding]:
    """A minimum that is a fraction lets nearly every row of such a column pass."""
    for option, rows, column in (
        (MIN_SCORE, pred, pred.score),
        (MIN_VISIBILITY, gt, gt.flags.get("visibility")),
    ):
        if column is None or len(column) < _FEWEST_ROWS or not 0 < (plan[option] or 0) < 1:
            continue
        high = np.fmax.reduce(column)
        if _LEAST_PERCENT < high <= 100 and np.count_nonzero(column > 1) > _MOSTLY * np.count_nonzero(
            column > 0
        ):
            name = option.name.removeprefix("min_")
            evidence = (
                f"{rows.origin.name}: the {name} runs up to {exact(high)}, as if in percent, but the minimum is "
                f"{exact(plan[option] or 0)}. Divide that column by 100."
            )
            if option is MIN_SCORE:
                evidence += " Or give the minimum in percent too."
            yield Finding("in-percent", evidence, about_gt=rows is gt)


def _world_positions(gt: Rows, pred: Rows, plan: Plan) -> Iterator[Finding]:
    """A radius in metres would be applied to pixels."""
    sides = {"--gt-columns": gt, "--pred-columns": pred}
    boxes = {option: rows for option, rows in sides.items() if isinstance(rows.geometry, Boxes) and len(rows)}
    worlds = {option: getattr(rows.origin.facts.get(HINTS), "world", None) for option, rows in boxes.items()}
    found = {option: world for option, world in worlds.items() if world}
    if found and len(found) == len(boxes):
        option, (columns, _) = next(iter(found.items()))
        flags = " ".join(f"{option} {choice}" for option, (_, choice) in found.items())
        evidence = (
            f"{boxes[option].origin.name}: --radius {exact(plan[RADIUS] or 0)} is applied to the centres of the "
            f"boxes, in pixels, but {columns} look like positions in the world. To score those, pass {flags}"
        )
        yield Finding("world-positions", evidence)
