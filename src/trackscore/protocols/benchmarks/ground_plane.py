"""WILDTRACK and MultiviewX: people on the ground plane, as TrackTacular and EarlyBird score them."""

from dataclasses import replace

import numpy as np

from trackscore.formats.cameras.text import WILDTRACK
from trackscore.immutable import immutable_value
from trackscore.matching.assignment import EPSILON
from trackscore.metrics.catalogue import DEFAULT_METRICS
from trackscore.protocols.benchmarks.declaration import Benchmark
from trackscore.protocols.rules.context import Rule, RuleContext
from trackscore.similarity.distance import Distance

GRID_CELL = 0.025  # metres


@immutable_value
class _BySquaredDistance(Rule):
    """On a grid, many pairs lie exactly a radius apart. The script tests the square, which rounds otherwise."""

    def apply(self, context: RuleContext) -> None:
        edges, measure = context.edges, context.measure
        at = np.flatnonzero(np.abs(edges.similarity - 0.5) <= EPSILON)
        if isinstance(measure, Distance) and len(at):
            true, predicted = context.gt.geometry.centres, context.pred.geometry.centres
            squared = np.square(true[edges.gt_row()[at]] - predicted[edges.pred_row[at]]).sum(axis=1)
            similarity = edges.similarity.copy()
            similarity[at] = np.where(squared <= measure.radius**2, 0.5, 0.5 - 2 * EPSILON)
            context.edges = replace(edges, similarity=similarity)


BENCHMARKS = tuple(
    Benchmark(
        name,
        "Positions are given in grid cells of 2.5 cm, and match within 1 m. Only frames with ground truth are "
        "scored, by py-motmetrics' rules.",
        (_BySquaredDistance(),),
        "pedestrian",
        text_format=WILDTRACK.name,
        defaults={"similarity": "distance", "radius": 1, "metrics": [*DEFAULT_METRICS, "motp"]},
        metric_defaults=("clear:matching=motmetrics",),
        labelled_only=True,
        unit=GRID_CELL,
    )
    for name in ("wildtrack", "multiviewx")
)
