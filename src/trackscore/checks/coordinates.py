"""Do the four numbers of a box mean what we take them to mean, and in the same units on both sides?"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from trackscore.checks.finding import Finding, Fix
from trackscore.checks.sample import Sample
from trackscore.checks.scaling import UNSCALED, Factors, applied_factors, likely_factors, option_for
from trackscore.immutable import immutable_value
from trackscore.matching.prepared import Prepared
from trackscore.protocols.options.placing import GT_BOXES, PRED_BOXES, scaled
from trackscore.protocols.plan import Plan
from trackscore.tracks.geometry.boxes import LAYOUTS, Boxes, Layout
from trackscore.tracks.rows import Rows
from trackscore.wording import exact, flag

_GOOD_FIT = 0.6  # mean best IoU, above which nothing is tried
_MOSTLY = 0.7
_CLEARLY_BETTER = 1.25
_LEAST_FIT = 0.3
_LEAST_GAIN = 0.02
_AS_GOOD = 0.96  # of the best fit, for a rounder factor to be preferred
_MEANING = {
    "xywh": "left, top, width and height",
    "xyxy": "left, top, right and bottom",
    "cxcywh": "a centre, a width and a height",
}


@immutable_value
class _Guess:
    fit: float
    gt_layout: Layout | None = None
    pred_layout: Layout | None = None
    factors: Factors | None = None  # in place of those that the options apply


def plainly_well_read(gt: Rows, classes: Collection[Prepared]) -> bool:
    """Whether the overlaps that scoring found already rule out a misreading."""
    graphs = [each.graph for each in classes]
    close = sum(graph.edges.count_reaching(_GOOD_FIT) for graph in graphs)
    most = min(sum(len(graph.gt) for graph in graphs), sum(len(graph.pred) for graph in graphs))
    # Corners on both sides would match well too.
    some = gt.boxes.values[:: 1 + len(gt) // 16].tolist()
    could_be_corners = all(right > left and bottom > top for left, top, right, bottom in some)
    return close > _MOSTLY * most and not (gt.boxes.layout == "xywh" and could_be_corners)


def misread_boxes(truth: Sample, pred: Sample, plan: Plan) -> Iterator[Finding]:
    if _holds_corners(truth.rows) and _holds_corners(pred.rows):
        evidence = (
            "On both sides columns 5 and 6 always exceed columns 3 and 4 and rise with them, as right and bottom "
            "edges do. Read as width and height, they make huge boxes that match too easily."
        )
        yield Finding("box-format", evidence, (("gt_boxes", "xyxy"), ("pred_boxes", "xyxy")))
        return
    as_given = _fit(truth, pred)
    if as_given >= _GOOD_FIT:
        return
    best = _Guess(as_given)
    # The simplest guesses come first, and a later one must be clearly better.
    for guess in _guesses(truth, pred, plan):
        if guess.fit > max(_CLEARLY_BETTER * best.fit, _LEAST_FIT):
            best = guess
        if best.fit >= _GOOD_FIT:
            break
    yield from _findings(best, as_given, truth.rows, pred.rows, plan)


def _guesses(truth: Sample, pred: Sample, plan: Plan) -> Iterator[_Guess]:
    """A layout that was only assumed is doubted before one that the user gave, and one that a file states never."""
    gt_layouts, pred_layouts = _layouts(truth.rows, plan[GT_BOXES]), _layouts(pred.rows, plan[PRED_BOXES])
    pairs: list[tuple[Layout | None, Layout | None]] = [(None, each) for each in pred_layouts]
    pairs += [(each, None) for each in gt_layouts]
    pairs.sort(key=lambda pair: (truth if pair[0] else pred).rows.boxes.layout != "xywh")
    # A layout that was given may be needless on both sides, or meant for the other one.
    pairs += [pair for pair in product(gt_layouts, pred_layouts) if "xywh" in pair]
    for gt_layout, pred_layout in pairs:
        yield _Guess(_fit(_read_as(truth, gt_layout), _read_as(pred, pred_layout)), gt_layout, pred_layout)
    applied = applied_factors(truth.rows, pred.rows, plan)
    unscaled = _scaled(pred, (1 / applied[0], 1 / applied[1]))
    for pred_layout in (None, *pred_layouts):
        if guess := _best_scaling(truth, _read_as(unscaled, pred_layout), applied):
            yield replace(guess, pred_layout=pred_layout)


def _findings(guess: _Guess, as_given: float, gt: Rows, pred: Rows, plan: Plan) -> Iterator[Finding]:
    layouts = {GT_BOXES.name: guess.gt_layout, PRED_BOXES.name: guess.pred_layout}
    fix: Fix = tuple((name, layout) for name, layout in layouts.items() if layout)
    if guess.factors:
        fix += (option_for(guess.factors, gt, pred, plan),)
    overlap = f"the mean best IoU rises from {as_given:.2f} to {guess.fit:.2f}."
    if guess.gt_layout or guess.pred_layout:
        evidence = f"{_layouts_in_words(guess)}: read that way, {overlap}{_rival_cause(guess, plan)}"
        yield Finding("box-format", evidence, fix, _LEAST_GAIN)
    if guess.factors:
        yield Finding(
            "scale", f"{_factors_in_words(guess.factors, gt, pred, plan)}, {overlap}", fix, _LEAST_GAIN
        )


def _layouts_in_words(guess: _Guess) -> str:
    true, predicted = (_MEANING.get(each or "") for each in (guess.gt_layout, guess.pred_layout))
    if true and predicted and true != predicted:
        return f"The true boxes seem to be {true}, and the predicted ones {predicted}"
    side = "true and predicted" if true and predicted else "true" if true else "predicted"
    return f"The {side} boxes seem to be {true or predicted}"


def _factors_in_words(factors: Factors, gt: Rows, pred: Rows, plan: Plan) -> str:
    if factors == UNSCALED:
        return "The predicted boxes seem to need no scaling: left as they are"
    are_fractions = np.abs(pred.boxes.values).max() <= 2 * max(applied_factors(gt, pred, plan))
    cause = "fractions of the image" if are_fractions else "from an image of another size"
    by = " and ".join(dict.fromkeys(map(exact, factors)))
    return f"The predicted boxes seem to be {cause}: multiplied by {by}"


def _rival_cause(guess: _Guess, plan: Plan) -> str:
    """Centres on both sides fit as well as top left corners on both, so the boxes cannot tell which they are."""
    other, side = (PRED_BOXES, "predicted") if guess.gt_layout else (GT_BOXES, "true")
    if {guess.gt_layout, guess.pred_layout} == {"cxcywh", None} and plan[other] == "cxcywh":
        return (
            f" That holds only if the {side} boxes really are; if not, leave out {flag(other.name)} instead."
        )
    return ""


def _fit(truth: Sample, pred: Sample) -> float:
    """The mean best IoU of the side with fewer boxes, so that misses and clutter do not look like misfit."""
    return truth.fit(pred) if len(truth.rows) <= len(pred.rows) else pred.fit(truth)


def _layouts(rows: Rows, given: Layout | None) -> list[Layout]:
    """The other ways in which the numbers may be meant."""
    is_open = given or rows.boxes.layout == "xywh"
    return [each for each in LAYOUTS if is_open and each != rows.boxes.layout]


def _read_as(sample: Sample, layout: Layout | None) -> Sample:
    if layout is None:
        return sample
    return replace(sample, rows=replace(sample.rows, geometry=Boxes(sample.rows.boxes.values, layout)))


def _scaled(sample: Sample, factors: Factors) -> Sample:
    return replace(sample, rows=scaled(sample.rows, factors))


def _holds_corners(rows: Rows) -> bool:
    near, far = rows.boxes.values[:, :2], rows.boxes.values[:, 2:]
    if rows.boxes.layout != "xywh" or len(rows) < 8 or not (far > near).all():
        return False
    # A true width has nothing to do with where the box is; a right edge moves with the left one.
    return bool(((far - near).std(axis=0) < 0.5 * far.std(axis=0)).any())


def _best_scaling(truth: Sample, unscaled: Sample, applied: Factors) -> _Guess | None:
    simplest_first = list(likely_factors(truth, unscaled))
    if applied != UNSCALED:
        simplest_first.insert(0, UNSCALED)
    tried = [_Guess(_fit(truth, _scaled(unscaled, each)), factors=each) for each in simplest_first]
    best = max((guess.fit for guess in tried), default=0)
    simplest = next((guess for guess in tried if guess.fit >= _AS_GOOD * best), None)
    return simplest if simplest and simplest.factors != applied else None
