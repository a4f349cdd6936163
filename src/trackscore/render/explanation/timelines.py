"""Timelines and the pairing matrix as text, legible without colour."""

from collections.abc import Callable, Sequence
from typing import Any

import polars as pl

from trackscore.render.layout.data_frames import frame_range, more_rows
from trackscore.render.layout.document import Block, Prose, Table
from trackscore.render.layout.grid import Cell, Column, words
from trackscore.wording import listed

_MOST_FRAMES_IN_A_GRID = 16


def object_lanes(runs: pl.DataFrame, places: Sequence[str], top: int) -> list[Block]:
    def covered_by(run: dict[str, Any], at_start: bool) -> str:
        if run["pred"] is None:
            return "miss"
        return f"{run['pred']}*" if run["switch"] and at_start else run["pred"]

    key = "The track that covers each object. * marks a switch."
    return _lanes(runs, "gt", "Object", covered_by, key, places, top)


def track_lanes(runs: pl.DataFrame, places: Sequence[str], top: int) -> list[Block]:
    def lies_on(run: dict[str, Any], _at_start: bool) -> str:
        if run["gt"] is None:
            return "x"
        return f"{run['gt']}!" if run["state"] == "wrong-id" else run["gt"]

    key = "The object under each track. ! marks a wrong id, and x one that is unmatched."
    return _lanes(runs, "pred", "Track", lies_on, key, places, top)


def checklist_lines(checks: pl.DataFrame, places: Sequence[str]) -> list[str]:
    """A line for each object, with its switches before its misses."""
    lines = []
    for (*place, name), table in checks.partition_by(*places, "gt", as_dict=True).items():
        switches = [
            f"{at} ({old} to {new})"
            for at, old, new in table.filter(kind="switch").select("first", "previous", "pred").rows()
        ]
        misses = [frame_range(*ends) for ends in table.filter(kind="miss").select("first", "last").rows()]
        clauses = [
            f"{what} {listed(items, len(items))}"
            for what, items in (("switches at", switches), ("missed in", misses))
            if items
        ]
        lines.append(f"{', '.join([*place, f'Object {name}'])}: {'; '.join(clauses)}.")
    return lines


def pairing_matrix(pairs: pl.DataFrame, objects: Sequence[str], tracks: Sequence[str]) -> list[Block]:
    cells = {
        (gt, pred): (matches, chosen)
        for gt, pred, matches, chosen in pairs.select("gt", "pred", "matches", "chosen").rows()
    }

    def cell(gt: str, pred: str) -> Cell:
        matches, chosen = cells.get((gt, pred), (0, False))
        return Cell(f"[{matches}]", bold=True) if chosen else Cell(f"{matches} ")

    columns = [Column(f"Object {gt}", [cell(gt, pred) for pred in tracks]) for gt in objects]
    return [
        Prose(["Frames in common; [ ] marks the chosen pairs."]),
        Table([words("Track", tracks), *columns]),
    ]


def _lanes(
    runs: pl.DataFrame,
    side: str,
    noun: str,
    text: Callable[[dict[str, Any], bool], str],
    key: str,
    places: Sequence[str],
    top: int,
) -> list[Block]:
    """`places` are the columns that are needed to tell lanes apart."""
    if runs.is_empty():
        return [Prose(["None."])]
    lanes = runs.select(*places, side).unique(maintain_order=True)
    shown = runs.join(lanes.head(top) if top else lanes, on=lanes.columns, how="semi", maintain_order="left")
    groups = {name: lane.to_dicts() for name, lane in shown.partition_by(lanes.columns, as_dict=True).items()}
    first, last = shown.select(pl.col("first").min(), pl.col("last").max()).row(0)
    unbroken = (shown["last"] - shown["first"] + 1 == shown["boxes"]).all()
    if places or not unbroken or last - first >= _MOST_FRAMES_IN_A_GRID:
        lines = [
            f"{', '.join([*name[:-1], f'{noun} {name[-1]}'])}: "
            + ", ".join(f"{frame_range(run['first'], run['last'])}:{text(run, True)}" for run in lane)
            for name, lane in groups.items()
        ]
        return [Prose([f"{key} Runs are FRAMES:ID.", *lines]), *more_rows(lanes.height, top)]

    def cell(lane: list[dict[str, Any]], frame: int) -> Cell:
        return Cell(
            next(
                (text(run, frame == run["first"]) for run in lane if run["first"] <= frame <= run["last"]),
                "-",
            )
        )

    frames = [
        Column(str(frame), [cell(lane, frame) for lane in groups.values()], numeric=False)
        for frame in range(first, last + 1)
    ]
    names = words("Frame", [f"{noun} {name[-1]}" for name in groups])
    return [Prose([key]), Table([names, *frames]), *more_rows(lanes.height, top)]
