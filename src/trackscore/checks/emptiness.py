"""Runs in which a side is empty, or next to nothing matches."""

from collections import Counter
from collections.abc import Collection, Iterator

from trackscore.checks.finding import Finding, Fix
from trackscore.formats.animals.trex import IN_CENTIMETRES
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import rows_reaching
from trackscore.matching.prepared import Prepared
from trackscore.protocols.options.classes import CLASSES, GT_CLASSES, PRED_CLASSES
from trackscore.protocols.options.matching import SIGMA
from trackscore.protocols.plan import Plan
from trackscore.similarity.distance import Distance
from trackscore.similarity.measure import Measure
from trackscore.similarity.poses import Oks
from trackscore.tracks.reasons import GT_PREFIX, reason_words
from trackscore.tracks.rows import Rows
from trackscore.wording import counted, listed

NEXT_TO_NOTHING = 0.02  # of the rows on the smaller side
_WORTH_CHECKING = {"iou": ("--pred-boxes", "--pred-scale"), "distance": ("--radius", "--pred-scale")}


def nothing_to_match(
    pred: Rows, classes: Collection[Prepared], set_aside: Counter[str], measure: Measure, plan: Plan
) -> Iterator[Finding]:
    graphs, shapes = [each.graph for each in classes], pred.geometry.kind
    true, predicted = sum(len(graph.gt) for graph in graphs), sum(len(graph.pred) for graph in graphs)
    if not true:
        # A chosen class need not be in every sequence.
        if predicted and not (plan[CLASSES] or plan[GT_CLASSES]):
            evidence = (
                f"The ground truth has nothing to score, so all {predicted:,} predicted {shapes} are false."
            )
            yield Finding("empty-ground-truth", evidence)
    elif not predicted:
        misses = f"so all {true:,} true {shapes} are misses"
        aside = {why: count for why, count in set_aside.items() if count and not why.startswith(GT_PREFIX)}
        is_chosen = bool(len(pred) and (plan[CLASSES] or plan[PRED_CLASSES]))
        if aside or len(pred):
            reasons = listed(f"{count:,} {reason_words(why)}" for why, count in aside.items())
            evidence = (
                f"Every row of {pred.origin.name} was set aside{f' ({reasons})' if aside else ''}, {misses}."
            )
            if (is_chosen or plan.benchmark.categories) and pred.labels and (labels := pred.labels.used()):
                evidence += f" Check the choice of classes: its own are {listed(labels)}."
        else:
            evidence = f"{pred.origin.name} has no {shapes}, {misses}. Check that the tracker ran."
        yield Finding("empty-prediction", evidence, symptom=bool(len(pred)), only_if_most_sequences=is_chosen)
    else:
        close = sum(rows_reaching(graph, plan.threshold - EPSILON)[0] for graph in graphs)
        if close <= NEXT_TO_NOTHING * min(true, predicted):
            advice, fix = _advice(classes, measure, plan)
            few = f"Only {counted(close, 'pair')}" if close else "No pair"
            evidence = (
                f"{few} of the {true:,} true and {predicted:,} predicted {shapes} can match "
                f"({measure.match_rule(plan.threshold)}). {advice}"
            )
            # A tracker may well fail on a rare class in a few sequences.
            is_chance = bool(plan[CLASSES] or plan[GT_CLASSES])
            yield Finding("nothing-matches", evidence, fix, symptom=True, only_if_most_sequences=is_chance)


def _advice(classes: Collection[Prepared], measure: Measure, plan: Plan) -> tuple[str, Fix]:
    both = next((each for each in classes if len(each.gt) and len(each.pred)), None)
    if both is None:
        apart = listed(each.label for each in classes)
        remedy = "give them the same names with --pred-classes, or drop --by-class"
        return f"The classes {apart} are each on one side only: {remedy}.", ()
    if plan.identities.names_must_agree:
        true, predicted = (listed(rows.ids.used()) for rows in (both.gt, both.pred))
        return f"Names must agree too: the objects are {true}, and the tracks {predicted}.", ()
    if IN_CENTIMETRES in both.pred.origin.facts:
        remedy = "If the ground truth is in pixels, give --pred-scale with 1 divided by TRex's cm_per_pixel."
        return f"TRex wrote the predictions in centimetres. {remedy}", ()
    if isinstance(measure, Oks):
        advice = "OKS is strict on small or thin skeletons: raise --sigma, or match by distance."
        without_sigma = () if plan[SIGMA] is None else (("sigma", None),)
        return advice, (("similarity", Distance.name), *without_sigma)
    options = ["--pred-frame-offset", "--threshold", *_WORTH_CHECKING.get(measure.name, ())]
    return f"Check that both sides show the same video, then {listed(options)}.", ()
