"""Figures of why points are lost: by cause, and by a condition such as visibility."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from trackscore.analysis.causes.fixes import CAUSE_NAMES, CAUSES
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.score_terms import SCORES
from trackscore.analysis.slices.bins import Bins
from trackscore.analysis.slices.conditions import GAP
from trackscore.analysis.slices.sliced import Sliced
from trackscore.errors import ChoiceError
from trackscore.render.figures.canvas import COLOURS, add_legend, label, panels
from trackscore.wording import capitalised, listed, quoted

_CAUSE_COLOURS = dict(zip(CAUSES, ("#0072B2", "#E69F00", "#CC79A7", "#009E73"), strict=True))
_HATCHES = ("", "////", "....", "xxxx")
_MOST_BINS = 15
_WIDTH = 7.0


def causes(explanations: Mapping[str, ExplanationData], field: str) -> Figure:
    """A bar for each tracker, of the points that each cause takes from the score. Negative shares go to the left."""
    if (score := next((each for each in SCORES if each.lower() == str(field).lower()), None)) is None:
        raise ChoiceError(f"--field: causes are of {listed(SCORES, last='or')}, not {quoted(field)}.")
    of_trackers = [
        dict(each.causes.filter(field=score).select("cause", "share").rows())
        for each in explanations.values()
    ]
    points = 100 * np.array([[shares[cause] for cause in CAUSES] for shares in of_trackers])
    gains, losses = points.clip(max=0), points.clip(min=0)
    starts = np.where(points < 0, gains.cumsum(axis=1) - gains, losses.cumsum(axis=1) - losses)
    low, high = gains.sum(axis=1).min(), max(losses.sum(axis=1).max(), 1)
    figure, [axes] = panels(1, _WIDTH, 0.7 + 0.36 * len(points))
    bars_inches = _WIDTH - 0.9 - 0.07 * max(len(label(name)) for name in explanations)
    narrowest_labelled = 0.17 / bars_inches * (high - low)
    for cause, widths, lefts in zip(CAUSES, points.T, starts.T, strict=True):
        bars = axes.barh(
            range(len(points)), widths, 0.68, lefts, color=_CAUSE_COLOURS[cause], ec="white", lw=0.6
        )
        texts = [f"{width:.1f}" if abs(width) > narrowest_labelled else "" for width in widths]
        ink = "white" if cause in (CAUSES[0], CAUSES[-1]) else "black"
        axes.bar_label(bars, texts, label_type="center", fontsize=7, color=ink)
    for at, (shares, end) in enumerate(zip(points, losses.sum(axis=1), strict=True)):
        text = f"{score} {100 - shares.sum():z.1f}"
        axes.annotate(text, (end, at), (4, 0), textcoords="offset points", va="center", fontsize=9)
    axes.set_yticks(range(len(points)), map(label, explanations))
    axes.set(xlim=(1.05 * low, 1.02 * high), ylim=(len(points) - 0.5, -0.5))
    axes.set_xlabel(f"Points of {score} lost", fontsize=9)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.axvline(0, color="black", lw=0.8, clip_on=False)
    nouns = next(iter(explanations.values())).nouns
    names = [nouns.fill(CAUSE_NAMES[cause]) for cause in CAUSES]
    add_legend(
        figure, [Patch(color=_CAUSE_COLOURS[cause]) for cause in CAUSES], list(map(capitalised, names)), 4
    )
    return figure


def slices(explanations: Mapping[str, ExplanationData], condition: str, edges: Any) -> Figure:
    """For each bin: the share that is missed, the switches and the HOTA lost. All trackers share the bins."""
    conditions = [each.conditions.named(condition) for each in explanations.values()]
    bins, title = Bins.of(conditions, edges), capitalised(conditions[0].meaning.rstrip(","))
    sliced = [
        Sliced(each.parts, own, bins) for each, own in zip(explanations.values(), conditions, strict=True)
    ]
    # Each is (trackers, bins).
    gt, misses, switches = np.array([(each.gt, each.misses, each.switches) for each in sliced]).transpose(
        1, 0, 2
    )
    lost = 100 * np.array([each.terms.losses()[:-1, SCORES.index("HOTA")] for each in sliced])
    percent = 100 / np.where(gt > 0, gt, np.nan)
    shown = np.flatnonzero(np.any([each.shown() for each in sliced], axis=0))
    measures = {"Missed (%)": misses * percent, "ID switches": switches, "Points of HOTA lost": lost}
    if conditions[0].name == GAP:
        # Only matches have a gap.
        shown = shown[shown < len(bins) - 1]
        measures = {"Id kept (%)": (gt - switches) * percent, "ID switches": switches, "Matches": gt}
    if not bins.edges and len(shown) > _MOST_BINS:
        title += f" (the costliest {_MOST_BINS} of {len(shown):,})"
        shown = shown[np.argsort(-lost[:, shown].sum(axis=0), kind="stable")[:_MOST_BINS]]
    names = [label(name, 28) for name in np.array(bins.labels(), dtype=object)[shown]]
    if (gt == gt[0]).all() and conditions[0].name != GAP:
        names = [f"{name} ({count:,})" for name, count in zip(names, gt[0, shown], strict=True)]
        title += f" (number of true {next(iter(explanations.values())).nouns.many})"

    height = 0.95 + max(3, len(shown)) * (0.14 + 0.12 * len(sliced))
    figure, row = panels(len(measures), _WIDTH, height, share_y=True)
    for axes, (name, numbers) in zip(row, measures.items(), strict=True):
        _draw_grouped_bars(axes, name, numbers[:, shown])
    row[0].set_yticks(range(len(shown)), names)
    row[0].set_ylim(max(1, len(shown)) - 0.5, -0.5)
    figure.suptitle(label(title, 110), fontsize=9, x=0.01, ha="left")
    add_legend(figure, [Patch(**_bar_style(at)) for at in range(len(sliced))], list(map(label, explanations)))
    return figure


def _draw_grouped_bars(axes: Axes, name: str, numbers: NDArray[Any]) -> None:
    """`numbers` is (trackers, bins), with NaN for a share of nothing."""
    trackers, bins = numbers.shape
    thickness, are_counts = 0.8 / trackers, numbers.dtype.kind == "i"
    for at, own in enumerate(numbers):
        places = np.arange(bins) + (at - (trackers - 1) / 2) * thickness
        bars = axes.barh(places, np.nan_to_num(own), thickness, **_bar_style(at))
        texts = [f"{each:,}" if are_counts else _decimal(each) for each in own]
        axes.bar_label(bars, texts, padding=2, fontsize=7)
    end = 1.25 * np.nanmax(numbers, initial=1)
    last_tick = min(end, 100) if name.endswith("(%)") else end
    ticks = MaxNLocator(4, integer=are_counts, steps=[1, 2, 2.5, 5, 10]).tick_values(0, last_tick)
    axes.set(xticks=[tick for tick in ticks if 0 <= tick <= last_tick], xlim=(0, end))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.set_xlabel(name, fontsize=9)
    axes.tick_params(axis="y", length=0)


def _decimal(number: float) -> str:
    """With no rounding up to 100, which would deny the errors beside it."""
    return "" if np.isnan(number) else ">99.9" if 99.95 <= number < 100 - 1e-9 else f"{number:z.1f}"


def _bar_style(series: int) -> dict[str, Any]:
    turn, colour = divmod(series, len(COLOURS))
    return {"fc": COLOURS[colour], "hatch": _HATCHES[turn % len(_HATCHES)], "ec": "white", "lw": 0.3}
