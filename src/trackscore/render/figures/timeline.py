"""The identity timeline: a lane for each object, coloured by the track that covers it."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from trackscore.analysis.explanation.api import Explanation
from trackscore.errors import ChoiceError
from trackscore.render.figures.canvas import COLOURS, add_legend, label, panels
from trackscore.wording import listed

_MISS = "0.8"
_WIDTH = 8.0
_CHARACTERS_ACROSS = 110


def timeline(explanation: Explanation, sequence: str | None = None, *, objects: int = 40) -> Figure:
    """One sequence's lanes. Of more objects than `objects`, those that cost most HOTA are drawn."""
    joined = "video" in explanation.timeline.columns
    names = (
        explanation.timeline["video"].unique(maintain_order=True).to_list()
        if joined
        else list(explanation.result.sequences)
    )
    if sequence not in names and (sequence is not None or len(names) > 1):
        raise ChoiceError(
            f"A timeline shows one sequence. Choose from {listed(names, most=20, last='or')} (--sequence)."
        )
    sequence = sequence or names[0]
    runs = explanation.timeline.filter(pl.col("video" if joined else "sequence") == sequence)
    ranked = explanation.tracks.join(runs, on=["sequence", "class", "gt"], how="semi", maintain_order="left")
    runs = runs.join(ranked.head(objects), on=["sequence", "class", "gt"], how="semi", maintain_order="left")
    lanes = runs.partition_by("class", "gt", as_dict=True)
    figure, [axes] = panels(1, _WIDTH, 1.1 + 0.24 * max(2, len(lanes)))
    if lanes:
        _draw(axes, runs, list(lanes.values()))
    several = runs["class"].n_unique() > 1
    axes.set_yticks(range(len(lanes)), [label(f"{of} {gt}" if several else gt) for of, gt in lanes])
    axes.set(xlabel="Frame", ylabel="Object", ylim=(max(1, len(lanes)) - 0.4, -0.6))
    some = f" (the worst {len(lanes)} of {ranked.height} objects)" if len(lanes) < ranked.height else ""
    [tracker] = explanation.result.trackers
    axes.set_title(f"{label(tracker)} on {label(sequence)}{some}", fontsize=10)
    keys = [
        Patch(color=COLOURS[0]),
        Patch(color=_MISS),
        Line2D([], [], color="black", marker="|", markersize=10, markeredgewidth=1.8, linestyle=""),
    ]
    add_legend(figure, keys, ["Covered, by the track shown", "Missed", "Switch"])
    return figure


def _draw(axes: Axes, runs: pl.DataFrame, lanes: list[pl.DataFrame]) -> None:
    first, last = runs.select(pl.col("first").min(), pl.col("last").max()).row(0)
    # Where frames are timestamps, one box lasts many of them.
    steps = runs.filter(pl.col("boxes") > 1).select(
        (pl.col("last") - pl.col("first")) / (pl.col("boxes") - 1)
    )
    step = float(np.median(steps.to_numpy())) if steps.height else 1.0
    colours = _colours(lanes)
    for at, lane in enumerate(lanes):
        rows: list[dict[str, Any]] = lane.to_dicts()
        spans = [(run["first"] - step / 2, run["last"] - run["first"] + step) for run in rows]
        faces = [colours.get(run["pred"], _MISS) for run in rows]
        axes.broken_barh(spans, (at - 0.36, 0.72), facecolors=faces, linewidth=0)
        switches = [start for (start, _), run in zip(spans, rows, strict=True) if run["switch"]]
        axes.vlines(switches, at - 0.48, at + 0.48, color="black", linewidth=1.8)
        for (start, length), run, face in zip(spans, rows, faces, strict=True):
            if (
                run["pred"] is not None
                and length / (last - first + step) * _CHARACTERS_ACROSS > len(run["pred"]) + 1
            ):
                ink = "white" if face == COLOURS[0] else "black"
                axes.text(
                    start + length / 2,
                    at,
                    label(run["pred"]),
                    ha="center",
                    va="center_baseline",
                    fontsize=7,
                    color=ink,
                )
    axes.set_xlim(first - step / 2, last + step / 2)
    axes.locator_params(axis="x", integer=True)


def _colours(lanes: list[pl.DataFrame]) -> dict[str, str]:
    """A colour for each track: where it can be, one that no other track of its lanes has."""
    rivals: dict[str, set[str]] = {}
    for lane in lanes:
        tracks = lane["pred"].drop_nulls().to_list()
        for at, track in enumerate(tracks):
            rivals.setdefault(track, set()).update(tracks[max(0, at - 3) : at + 4])
    colours: dict[str, str] = {}
    for at, (track, others) in enumerate(rivals.items()):
        in_turn = [COLOURS[(at + shift) % len(COLOURS)] for shift in range(len(COLOURS))]
        taken = {colours.get(other) for other in others}
        colours[track] = next((colour for colour in in_turn if colour not in taken), in_turn[0])
    return colours
