"""The overview's charts as coordinates, which templates/charts.html writes as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from trackscore.html_report.budget import short_name
from trackscore.result import CLASS_MEAN, POOLED, Result, all_rows, alphas_of

_SIDE = 200  # of the square that is plotted in
_MOST_SMALL_MARKS = 300


@dataclass(frozen=True)
class Mark:
    tracker: int
    x: float
    y: float
    tip: str
    small: bool = False


@dataclass(frozen=True)
class Line:
    tracker: int | None  # None for a contour
    points: str
    label: Mark | None = None


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    lines: list[Line]
    marks: list[Mark]


@dataclass(frozen=True)
class _Axis:
    low: float = 0
    high: float = 1

    def x(self, value: float) -> float:
        return round(_SIDE * (value - self.low) / (self.high - self.low), 1)

    def y(self, value: float) -> float:
        return round(_SIDE - self.x(value), 1)

    def tenths(self) -> list[float]:
        low, high = round(10 * self.low), round(10 * self.high)
        return [tenth / 10 for tenth in range(low, high + 1, 1 + (high - low > 7))]

    def polyline(self, xs: Sequence[float], ys: Sequence[float]) -> str:
        return " ".join(f"{self.x(x)},{self.y(y)}" for x, y in zip(xs, ys, strict=True))


def against_alpha(name: str, overall: Mapping[str, Result]) -> Chart:
    axis, lines, marks = _Axis(), [], []
    for at, (tracker, result) in enumerate(overall.items()):
        alphas, curve = alphas_of(result), result.curves[name].tolist()
        lines.append(Line(at, axis.polyline(alphas, curve)))
        for alpha, value in zip(alphas, curve, strict=True):
            tip = f"{short_name(tracker)}: {name} {100 * value:.3f} at alpha {alpha:.6g}"
            marks.append(Mark(at, axis.x(alpha), axis.y(value), tip, small=True))
    x_ticks = [(axis.x(tick), f"{tick:g}") for tick in axis.tenths()]
    y_ticks = [(axis.y(tick), f"{100 * tick:.0f}") for tick in axis.tenths()]
    return Chart(name, "alpha", x_ticks, y_ticks, lines, marks)


def detection_against_association(result: Result, overall: Mapping[str, Result]) -> Chart:
    """A large mark for each tracker, and small ones for its classes or else its sequences."""
    points = []
    for at, (tracker, whole) in enumerate(overall.items()):
        rows = [
            row for row in all_rows(result.trackers[tracker]) if row.class_kind not in (POOLED, CLASS_MEAN)
        ]
        pieces = [(row.label, row.fields) for row in rows if row.sequence is None]
        if len(pieces) < 2:
            pieces = [(row.sequence, row.fields) for row in rows if row.sequence is not None]
        if 1 < len(pieces) <= _MOST_SMALL_MARKS // len(overall):
            points += [(at, f"{short_name(tracker)}, {short_name(n)}", each, True) for n, each in pieces]
        points.append((at, short_name(tracker), whole.fields, False))
    values = [fields[name] for _, _, fields, _ in points for name in ("DetA", "AssA")]
    axis = _Axis(
        max(0, math.floor(10 * min(values) - 0.5)) / 10, min(10, math.ceil(10 * max(values) + 0.5)) / 10
    )
    marks = [
        Mark(
            at,
            axis.x(fields["DetA"]),
            axis.y(fields["AssA"]),
            f"{name}: {', '.join(f'{score} {100 * fields[score]:.3f}' for score in ('HOTA', 'DetA', 'AssA'))}",
            small,
        )
        for at, name, fields, small in sorted(points, key=lambda point: not point[3])
    ]
    x_ticks, y_ticks = (
        [(to(tick), f"{100 * tick:.0f}") for tick in axis.tenths()] for to in (axis.x, axis.y)
    )
    contours = [_contour(hota, axis) for hota in axis.tenths() if axis.low < hota < axis.high]
    return Chart("AssA, with HOTA contours", "DetA", x_ticks, y_ticks, contours, marks)


def _contour(hota: float, axis: _Axis) -> Line:
    """Where the root of DetA x AssA is `hota`, labelled at its lower end."""
    least = max(axis.low, hota**2 / axis.high)
    detection = np.geomspace(least, hota**2 / least, 30)
    association = hota**2 / detection
    label = Mark(0, axis.x(detection[-1]), axis.y(association[-1]), f"{100 * hota:.0f}")
    return Line(None, axis.polyline(detection.tolist(), association.tolist()), label)
