"""Figures of scores: against alpha, DetA against AssA, and against a cutoff."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from trackscore.analysis.sweep.api import Sweep
from trackscore.errors import InputError
from trackscore.metrics.catalogue import field_named
from trackscore.render.figures.canvas import add_legend, label, line_style, panels
from trackscore.result import CLASS_MEAN, Result, Row, alphas_of, headline_rows

_FEW_ALPHAS = 9  # that each get a mark


def alpha_curves(result: Result, fields: Sequence[str] = ("HOTA", "DetA", "AssA")) -> Figure:
    """A panel for each field against the threshold alpha, with a line for each tracker and class."""
    rows, alphas = _named_rows(result), alphas_of(result)
    names = [field_named(name).name for name in fields]
    if odd := [
        name
        for name in names
        if len(rows[0][1].curves.get(name, ())) != len(alphas) or field_named(name).unit != "ratio"
    ]:
        raise InputError(f"{odd[0]} is not a ratio with a value for each alpha.")
    figure, row = panels(len(names), 0.6 + 2.4 * len(names), 2.7, share_y=True)
    for axes, field in zip(row, names, strict=True):
        for at, (_, scores) in enumerate(rows):
            marked = (at % 3, 3) if len(alphas) > _FEW_ALPHAS else 1
            axes.plot(alphas, 100 * np.array(scores.curves[field]), markevery=marked, **line_style(at))
        axes.set(title=field, xlabel="Threshold \u03b1", xlim=(0, 1), ylim=(0, 102))
        axes.grid(alpha=0.25)
    row[0].set_ylabel("Percent")
    add_legend(
        figure,
        row[0].lines,
        [f"{name} ({names[0]} {100 * scores.fields[names[0]]:.1f})" for name, scores in rows],
    )
    return figure


def deta_vs_assa(result: Result) -> Figure:
    """A point for each tracker and class, over the contours of sqrt(DetA x AssA), which HOTA is close to."""
    rows = _named_rows(result)
    points = 100 * np.array([(scores.fields["DetA"], scores.fields["AssA"]) for _, scores in rows])
    half = max(5.0, 0.65 * np.ptp(points, axis=0).max())
    centre = np.clip((points.min(axis=0) + points.max(axis=0)) / 2, min(half, 50), max(100 - half, 50))
    low, high = np.maximum(centre - half, 0), np.minimum(centre + half, 100)
    figure, [axes] = panels(1, 4.2, 4.0)
    x, y = np.meshgrid(*np.linspace(low, high, 80).T)
    contours = axes.contour(x, y, np.sqrt(x * y), levels=7, colors="0.65", linewidths=0.7)
    axes.clabel(contours, fmt="%g", fontsize=8, colors="0.35")
    for at, point in enumerate(points):
        axes.plot(*point, clip_on=False, zorder=3, **line_style(at, linestyle="", markersize=8))
    axes.set(xlabel="DetA (%)", ylabel="AssA (%)", xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    axes.set_title("Contours of HOTA", fontsize=9, color="0.35", loc="right")
    add_legend(
        figure, axes.lines, [f"{name} (HOTA {100 * scores.fields['HOTA']:.1f})" for name, scores in rows]
    )
    return figure


def sweep_curves(sweep: Sweep, fields: Sequence[str] = ("HOTA", "MOTA", "IDF1", "IDSW")) -> Figure:
    """A panel for each field against the cutoff, with a line for each tracker and method."""
    series = sweep.table.partition_by("tracker", "method", as_dict=True)
    several = sweep.table["tracker"].n_unique() > 1
    figure, row = panels(len(fields), 0.4 + 2.2 * len(fields), 2.6)
    for axes, field in zip(row, map(field_named, fields), strict=True):
        if field.name not in sweep.table.columns:
            raise InputError(f"The sweep has no {field.name}; add its family to the metrics.")
        ratio = field.unit == "ratio"
        for at, table in enumerate(series.values()):
            axes.plot(
                table["cutoff"].to_numpy(),
                table[field.name].to_numpy() * (100 if ratio else 1),
                **line_style(at),
            )
        axes.set(title=f"{field.name} (%)" if ratio else field.name, xlabel="Score cutoff")
        axes.locator_params(axis="y", integer=not ratio)
        axes.grid(alpha=0.25)
    names = [
        ", ".join(filter(None, (tracker if several or not method else None, method)))
        for tracker, method in series
    ]
    add_legend(figure, row[0].lines, [label(name) for name in names])
    return figure


def _named_rows(result: Result) -> list[tuple[str, Row]]:
    # RobMOTS's final row has no value for each alpha.
    with_curves = [row for row in headline_rows(result) if "HOTA" in row.curves]
    if not with_curves:
        raise InputError("This figure needs hota among the metrics. Give --metrics hota.")
    rows = [row for row in with_curves if row.class_kind != CLASS_MEAN] or with_curves
    varying = [key for key in ("tracker", "label") if len({getattr(row, key) for row in rows}) > 1] or [
        "tracker"
    ]
    return [(", ".join(label(getattr(row, key)) for key in varying), row) for row in rows]
