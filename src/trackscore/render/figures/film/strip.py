"""The filmstrip: a row for each tracker, and a column for each frame."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from trackscore.errors import InputError
from trackscore.protocols.options import values
from trackscore.render.figures.canvas import label
from trackscore.render.figures.film.excerpt import Excerpt
from trackscore.render.figures.film.panel import FONT_SIZE
from trackscore.render.figures.film.sheet import GAP, LINE, Sheet

_WIDTH, _TALLEST_PANEL = 7.0, 3.2  # in inches; the text of a page with two columns
_DPI = 300
_CLOSE_UPS, _WHOLE_PICTURES, _MOST_FRAMES = 5, 3, 12
_ASPECTS = (0.72, 1.4)
_SECONDS_APART, _USUAL_RATE = 0.25, 25


def strip_frames(excerpt: Excerpt, count: Any = None) -> list[int]:
    """Those asked for; or spread evenly, but with the last frame before a switch and the first after it."""
    listed, frames = excerpt.choice.at, excerpt.recording.frames
    if len(listed) > 1 and count is not None:
        raise InputError("--count cannot go with several frames in --at, which are the ones shown.")
    usual = _CLOSE_UPS if excerpt.subject and not excerpt.choice.whole else _WHOLE_PICTURES
    count = (
        len(listed)
        if len(listed) > 1
        else values.parsed("--count", values.count, usual if count is None else count)
    )
    if count > _MOST_FRAMES:
        raise InputError(
            f"A filmstrip holds at most {_MOST_FRAMES} frames, not {count:,}. For more, make a clip."
        )
    if len(listed) > 1:
        return list(listed)
    first, last = excerpt.first, excerpt.last
    if not excerpt.is_event:
        return np.unique(frames[np.linspace(first, last, count).round().astype(int)]).tolist()
    stride = float(np.median(np.diff(frames))) if len(frames) > 1 else 1
    step = max(1, round(_SECONDS_APART * (excerpt.recording.numbering.rate or _USUAL_RATE) / stride))
    low, high = excerpt.around(count * step)
    wanted = [last, first]
    if last - first > 1:
        wanted.append((first + last) // 2)
    for away in range(step, (count + 1) * step, step):
        wanted += [min(last + away, high), max(first - away, low)]
    # A short object leaves too few, and the frames nearest the moment make up the number.
    wanted += sorted(
        range(max(low, first - count), min(high, last + count) + 1), key=lambda at: abs(at - last)
    )
    return frames[sorted(list(dict.fromkeys(wanted))[:count])].tolist()


def filmstrip(excerpt: Excerpt, frames: list[int]) -> Figure:
    sheet, trackers = Sheet(excerpt, frames, _ASPECTS), list(excerpt.recording.runs)
    width = min((_WIDTH - GAP * (len(frames) + 1)) / len(frames), _TALLEST_PANEL * sheet.aspect)
    margin = (_WIDTH - len(frames) * (width + GAP) + GAP) / 2
    row_height = LINE + width / sheet.aspect
    figure = Figure(figsize=(_WIDTH, len(trackers) * row_height + 2 * LINE), dpi=_DPI)
    columns = [
        {
            tracker: sheet.add_panel(
                figure, tracker, margin + column * (width + GAP), LINE + row * row_height, width
            )
            for row, tracker in enumerate(trackers)
        }
        for column in range(len(frames))
    ]
    since = [frames[0], *(frame + 1 for frame in frames[:-1])]
    for column, frame in zip(columns, sheet.painted(columns, since), strict=True):
        word = "Frame " if len(f"Frame {frame}") * FONT_SIZE / 110 < width else ""
        column[trackers[-1]].axes.set_xlabel(f"{word}{frame}", fontsize=FONT_SIZE, labelpad=3)
    for tracker, panel in columns[0].items():
        panel.axes.set_title(label(tracker, 70), loc="left", fontsize=FONT_SIZE + 1, pad=3)
    columns[-1][trackers[0]].axes.set_title(
        sheet.scale, loc="right", fontsize=FONT_SIZE - 1, color="0.4", pad=3
    )
    sheet.add_legend(figure, {key for column in columns for panel in column.values() for key in panel.keys})
    return figure
