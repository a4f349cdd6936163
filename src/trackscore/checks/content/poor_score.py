"""A score so poor that a fault in the input is likelier than a weak tracker. It says only what is poor."""

from collections.abc import Iterator, Sequence

from trackscore.checks.content.overlaps import Overlaps
from trackscore.checks.emptiness import NEXT_TO_NOTHING
from trackscore.checks.finding import Finding
from trackscore.matching.graph import frames_with_main_partner
from trackscore.protocols.options.classes import CLASSES, GT_CLASSES
from trackscore.protocols.plan import Plan
from trackscore.protocols.without_ids import needs_ids
from trackscore.similarity.measure import Measure

_FEWEST_ROWS = 30  # on each side; fewer are an example written by hand, which is often poor on purpose
_FEWEST_OF_A_CLASS = 200  # that was chosen; fewer are an object or two, which any tracker may miss
_FEW_MATCH = 0.3  # of the rows of both sides together
_FEW_KEEP_ID = 0.25  # of the rows that can match
_NEXT = (
    "No check found the cause. If the tracker should do better, see where it fails with trackscore explain."
)


def poor_score(classes: Sequence[Overlaps], measure: Measure, plan: Plan) -> Iterator[Finding]:
    # A tracker of cars is not poor for having no pedestrians.
    classes = [each for each in classes if len(each.right)]
    true, predicted = sum(len(each.found) for each in classes), sum(len(each.right) for each in classes)
    close = sum(each.close for each in classes)
    fewest = _FEWEST_OF_A_CLASS if plan[CLASSES] or plan[GT_CLASSES] else _FEWEST_ROWS
    if min(true, predicted) < fewest or close <= NEXT_TO_NOTHING * min(true, predicted):
        return
    shapes = classes[0].scored.gt.geometry.kind
    found = sum(each.n_found for each in classes)
    right = sum(each.n_right for each in classes)
    matches = min(found, right)
    if 2 * matches < _FEW_MATCH * (true + predicted):
        evidence = (
            f"Few {shapes} match ({measure.match_rule(plan.threshold)}): at most {matches:,} of the {true:,} true "
            f"and {predicted:,} predicted."
        )
    elif needs_ids(plan) and (
        # Identity counts at the threshold itself, so that answer costs nothing and clears most trackers.
        _under_main_id(classes, plan.threshold) < _FEW_KEEP_ID * matches
        and (kept := _under_main_id(classes, classes[0].floor)) < _FEW_KEEP_ID * matches
    ):
        evidence = (
            f"The ids do not agree: up to {matches:,} {shapes} match, but at most {kept:,} of them if each "
            "object is held to one predicted id."
        )
    else:
        return
    yield Finding("poor-score", f"{evidence} {_NEXT}", symptom=True)


def _under_main_id(classes: Sequence[Overlaps], floor: float) -> int:
    """A bound on IDTP that needs no assignment: every track takes the track that it shares most frames with."""
    return sum(frames_with_main_partner(each.scored.graph, floor) for each in classes)
