"""The options that say what counts as a match."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from trackscore.metrics.hota import USUAL_ALPHAS, on_usual_grid
from trackscore.protocols.identities import SCOPES
from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import WHAT_MATCHES, Option
from trackscore.similarity.catalogue import MEASURES
from trackscore.similarity.distance import Distance
from trackscore.similarity.poses import USUAL_SIGMA, Oks, Sigma
from trackscore.wording import listed

if TYPE_CHECKING:
    from trackscore.protocols.plan import Plan


def _by_the_similarity(plan: "Plan") -> None:
    """The similarity signs its own name and parameters, since the shapes settle those that are not given."""


THRESHOLD = Option(
    "threshold",
    "X",
    "The IoU threshold, or minimum similarity, of a match for MOTA, IDF1 and their families. Default: 0.5. "
    "HOTA uses --alphas.",
    parse=values.threshold,
    default=0.5,
    heading=WHAT_MATCHES,
    key="thr",
    always_signed=True,
)


def _alphas(given: Any) -> tuple[float, ...]:
    return tuple(on_usual_grid(values.threshold(each)) for each in values.rising_numbers(given))


def _signed_alphas(plan: "Plan") -> str:
    if plan[ALPHAS] == USUAL_ALPHAS:
        return "0.05..0.95/19"
    return values.abridged((f"{alpha:.14g}" for alpha in plan[ALPHAS]), ",")


ALPHAS = Option(
    "alphas",
    "LIST",
    "The thresholds over which HOTA is averaged: 0.5,0.75 or FIRST:LAST:STEP. Default: 0.05:0.95:0.05.",
    parse=_alphas,
    default=USUAL_ALPHAS,
    heading=WHAT_MATCHES,
    key="alphas",
    signed=_signed_alphas,
    always_signed=True,
)
SIMILARITY: Option[str | Callable[[Any, Any], Any] | None] = Option(
    "similarity",
    "NAME",
    f"How two shapes are compared: {listed(MEASURES, most=20, last='or')}. Default: the usual one for the shapes.",
    parse=lambda given: given if callable(given) else values.one_of(*MEASURES)(given),
    default=None,
    heading=WHAT_MATCHES,
    key="sim",
    signed=_by_the_similarity,
)
RADIUS: Option[float | None] = Option(
    "radius",
    "R",
    "Match by distance, with this maximum distance. Points need it. Default for poses: half their median size.",
    parse=values.positive,
    default=None,
    heading=WHAT_MATCHES,
    implies={"similarity": Distance.name},
    key="radius",
    signed=_by_the_similarity,
)


def _sigma(given: Any) -> Sigma:
    """
    >>> _sigma("0.05"), _sigma("0.1, 0.2"), _sigma("tail=0.2,head=0.1")
    (0.05, (0.1, 0.2), (('head', 0.1), ('tail', 0.2)))
    """
    if isinstance(given, str) and "=" in given:
        given = dict(part.rpartition("=")[::2] for part in given.split(","))
    if isinstance(given, Mapping) and given:
        return tuple(sorted((str(name).strip(), values.positive(value)) for name, value in given.items()))
    given = given.split(",") if isinstance(given, str) else given
    parts = list(given) if isinstance(given, Iterable) else [given]
    if len(parts) > 1:
        return tuple(map(values.positive, parts))
    return values.positive(parts[0] if parts else given)


SIGMA: Option[Sigma | None] = Option(
    "sigma",
    "S",
    f"Match poses by OKS with this tolerance: one value, one for each node, or NODE=VALUE,... Default: {USUAL_SIGMA}.",
    parse=_sigma,
    default=None,
    heading=WHAT_MATCHES,
    implies={"similarity": Oks.name},
    key="sigma",
    signed=_by_the_similarity,
)
NODES: Option[tuple[str, ...] | None] = Option(
    "nodes",
    "LIST",
    "Compare poses on only these nodes (keypoints, body parts).",
    parse=values.names,
    default=None,
    heading=WHAT_MATCHES,
    key="nodes",
    signed=_by_the_similarity,
)
IDENTITIES = Option(
    "identities",
    "SCOPE",
    "What an id means: 'sequence' (default; one object in one sequence), 'global' (the same object in all videos) or "
    "'named' (a prediction matches only the object of the same name).",
    parse=values.one_of(*SCOPES),
    default="sequence",
    heading=WHAT_MATCHES,
    key="ids",
    always_signed=True,
)
