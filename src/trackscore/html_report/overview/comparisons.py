"""Each further tracker against the first, with links to where they differ."""

from dataclasses import replace
from typing import Any

import polars as pl

from trackscore.analysis.comparison.data import ComparisonData
from trackscore.analysis.shared.tables import PLACE, gathered, own_frames, video_of
from trackscore.html_report import budget
from trackscore.html_report.overview.links import Links
from trackscore.html_report.overview.sheets import RichCell
from trackscore.render.comparison import by_class, causes_grid, changes_grid, noise_key, where_it_changed
from trackscore.render.layout.data_frames import frame_range
from trackscore.render.layout.document import Table
from trackscore.render.layout.grid import Column, Grid, words
from trackscore.result import Result
from trackscore.wording import counted, storable

_LARGEST_CHANGES = 7
_MOST_PLACES_OF_SWITCHES = 30
_SWITCH_CHANGES = ("introduced", "fixed")
_WORDS = {"Field": "Score", "p": "p-value"}


def comparisons(comparison: ComparisonData, result: Result, links: Links) -> list[dict[str, Any]]:
    key = noise_key(comparison)
    if (common := len(comparison.result.sequences)) < len(result.sequences):
        key += f" Compared on the {counted(common, 'sequence')} that every tracker has."
    return [
        {
            "tracker": tracker,
            "baseline": comparison.baseline,
            "verdict": verdict,
            "changes": [
                replace(column, title=_WORDS.get(column.title, column.title))
                for column in changes_grid(comparison.changes.filter(tracker=tracker), result)
            ],
            "key": key,
            "causes": causes_grid(comparison, tracker),
            "classes": [
                block.grid
                for block in by_class(comparison, tracker, budget.SCORE_ROWS)
                if isinstance(block, Table)
            ],
            "splits": _Differences(comparison, tracker, links).tables(),
        }
        for tracker, verdict in comparison.verdicts.items()
    ]


class _Differences:
    """Where one tracker differs from the baseline."""

    def __init__(self, comparison: ComparisonData, tracker: str, links: Links) -> None:
        self._comparison, self._tracker, self._links = comparison, tracker, links
        parts = comparison.parts[tracker]
        # A table spells a name that is not UTF-8 in its own way.
        self._places = {(storable(p.sequence), storable(p.label)): (p.sequence, p.label) for p in parts}

    def tables(self) -> dict[str, Grid]:
        """By title."""
        splits = where_it_changed(self._comparison, self._tracker, _LARGEST_CHANGES)
        return self._switches() | {title: self._linked(grid) for title, grid in splits.items()}

    def _link(self, place: tuple[str, ...], **within: Any) -> str | None:
        if place not in self._places:
            return None
        return self._links.to(*self._places[place], self._tracker, beside=self._comparison.baseline, **within)

    def _switches(self) -> dict[str, Grid]:
        switches = self._comparison.switches.filter(
            pl.col("change").is_in(_SWITCH_CHANGES), tracker=self._tracker
        )
        counts = switches.group_by(*PLACE, maintain_order=True).agg(
            **{change: (pl.col("change") == change).sum() for change in _SWITCH_CHANGES}
        )
        if counts.is_empty():
            return {}
        shown = counts.sort(_SWITCH_CHANGES, descending=True, maintain_order=True).head(
            _MOST_PLACES_OF_SWITCHES
        )
        grid = [words("Sequence", shown["sequence"].to_list())]
        if len(self._comparison.result.classes) > 1:
            grid.append(words("Class", shown["class"].to_list()))
        for change in _SWITCH_CHANGES:
            cells = [
                RichCell(
                    str(count), link=self._link(tuple(place), tab="Changes", kind=change) if count else None
                )
                for *place, count in shown.select(*PLACE, change).rows()
            ]
            grid.append(Column(change.title(), cells))
        rest = f", in {shown.height} of {counts.height:,} places" if shown.height < counts.height else ""
        return {f"Switches introduced and fixed{rest}": grid}

    def _linked(self, grid: Grid) -> Grid:
        """A row of one object, or of one range of frames, leads there."""
        texts = {column.title: [cell.text for cell in column.cells] for column in grid}
        subject = next((title for title in ("Object", "Frames") if title in texts), None)
        if subject is None:
            return grid
        rows, only = len(texts[subject]), next(iter(self._places))
        names = [
            texts.get(title, [name] * rows) for title, name in zip(("Sequence", "Class"), only, strict=True)
        ]
        keys = zip(*names, texts.get("Video", [None] * rows), texts[subject], strict=True)
        targets = self._objects() if subject == "Object" else self._ranges()
        cells = [
            RichCell(key[-1], link=self._link(key[:2], **targets[key]) if key in targets else None)
            for key in keys
        ]
        return [replace(column, cells=cells) if column.title == subject else column for column in grid]

    def _objects(self) -> dict[tuple[Any, ...], dict[str, Any]]:
        table = self._largest(self._comparison.objects).drop_nulls("gt")
        return {(*place, None, gt): {"gt": gt} for *place, gt in table.select(*PLACE, "gt").rows()}

    def _ranges(self) -> dict[tuple[Any, ...], dict[str, Any]]:
        """A range leads to the first of its frames that has a shape, since timestamps have none between them."""
        table, runs = self._largest(self._comparison.windows), self._comparison.parts
        parts = [*runs[self._comparison.baseline], *runs[self._tracker]]
        frames = gathered(parts, lambda part: own_frames(part, part.details.frames)).sort("frame")
        by = [*PLACE, *video_of(table)]
        table = table.sort("first").join_asof(
            frames, left_on="first", right_on="frame", by=by, strategy="forward", check_sortedness=False
        )
        videos = pl.col("video") if video_of(table) else pl.lit(None)
        return {
            (*place, video, frame_range(first, last)): {"video": video, "frame": frame}
            for *place, video, first, last, frame in table.select(
                *PLACE, videos, "first", "last", "frame"
            ).rows()
        }

    def _largest(self, table: pl.DataFrame) -> pl.DataFrame:
        """Enough rows to hold those that are shown."""
        table = table.filter(tracker=self._tracker)
        return table.sort(pl.col("HOTA").abs(), descending=True, maintain_order=True).head(budget.SCORE_ROWS)
