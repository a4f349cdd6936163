"""Which similarity serves a sequence: the one asked for, or else the usual one for its shapes."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.protocols.options.matching import NODES, RADIUS, SIGMA, SIMILARITY
from trackscore.protocols.plan import Plan
from trackscore.similarity.catalogue import MEASURES
from trackscore.similarity.custom import Custom
from trackscore.similarity.measure import Measure
from trackscore.tracks.rows import Rows
from trackscore.wording import flag, listed

_PARAMETERS = (RADIUS, SIGMA, NODES)


def alike_if_empty(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """An empty file does not say what kind of shape it holds none of."""
    if len(gt) and len(pred):
        return gt, pred
    nothing = np.empty(0, dtype=np.int64)
    if not len(pred):
        return gt, replace(pred, geometry=gt.geometry.take(nothing))
    return replace(gt, geometry=pred.geometry.take(nothing)), pred


def measures_for(videos: Mapping[str, tuple[Rows, Rows]], plan: Plan) -> dict[str, Measure]:
    """For each video of one sequence, given its ground truth and its predictions."""
    similarity, sides = plan[SIMILARITY], list(videos.values())
    given = {option.name: plan[option] for option in _PARAMETERS if plan[option] is not None}
    if callable(similarity):
        _refuse_idle(given, (), "a function")
        return dict.fromkeys(videos, Custom(similarity))
    gt = next((gt for gt, _ in sides if len(gt)), sides[0][0])
    measure = MEASURES[
        similarity or plan.benchmark.similarities.get(gt.geometry.kind, gt.geometry.similarity)
    ]
    _refuse_idle(given, measure.parameters, measure.name)
    for rows in (rows for pair in sides if any(map(len, pair)) for rows in pair):
        _refuse_other_shapes(rows, measure, plan)
    return dict(zip(videos, measure.for_videos(sides, **given), strict=True))


def one_measure(measures: Mapping[str, Measure], one_sided: Collection[str], threshold: float) -> Measure:
    """What describes a whole run, given each place's measure. Scores under different ones must not be pooled or ranked.

    Where a side is empty, the measure was chosen from the other alone, and so proves no difference.
    """
    settled = [place for place in measures if place not in one_sided] or list(measures)[:1]
    measure = measures[settled[0]]
    for place in settled[1:]:
        if not measure.same_rule(other := measures[place]):
            raise InputError(
                f"{settled[0]} would be matched by {measure.match_rule(threshold)}, but {place} by "
                f"{other.match_rule(threshold)}. Choose one rule for all, with --similarity or --nodes."
            )
    return measure.over(list(measures.values()))


def _refuse_idle(given: Collection[str], parameters: Collection[str], similarity: str) -> None:
    for name in given:
        if name not in parameters:
            takers = [measure.name for measure in MEASURES.values() if name in measure.parameters]
            raise InputError(
                f"{flag(name)} is for --similarity {listed(takers, last='or')}, not {similarity}."
            )


def _refuse_other_shapes(rows: Rows, measure: type[Measure], plan: Plan) -> None:
    if measure.needs in (None, rows.geometry.kind):
        return
    lacks = f"needs {measure.needs} on both sides, but {rows.origin.name} holds {rows.geometry.kind}"
    if plan.benchmark.defaults.get(SIMILARITY.name) == measure.name:
        raise InputError(
            f"The {plan.benchmark.name} protocol {lacks}. For other shapes use --protocol plain."
        )
    raise InputError(
        f"The similarity {measure.name} {lacks}. Any shapes can be compared by their centres, with "
        "--similarity distance --radius R."
    )
