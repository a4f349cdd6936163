"""The clip: a panel for each tracker, played as an MP4."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from trackscore.errors import InputError
from trackscore.protocols.options import values
from trackscore.render.figures.canvas import label, quiet_about_glyphs
from trackscore.render.figures.film.backdrop import source_at
from trackscore.render.figures.film.excerpt import Excerpt
from trackscore.render.figures.film.panel import FONT_SIZE
from trackscore.render.figures.film.sheet import GAP, LINE, Sheet
from trackscore.render.figures.film.video_file import mp4

_WIDTH, _TALLEST, _DPI = 8.0, 5.5, 160  # 1280 pixels across
_SECONDS_AROUND, _SECONDS_OF_A_SWITCH = 2, 1
_USUAL_RATE, _SLOWEST, _FASTEST = 25, 2, 60
_SPEEDS = (0.01, 4)


def check_clip(path: Path, speed: Any) -> float:
    """Before any work is done. Returns the speed."""
    if path.suffix.lower() != ".mp4":
        raise InputError(f"{path}: a clip's file must end in .mp4.")
    if not _SPEEDS[0] <= (speed := values.parsed("--speed", values.number, speed)) <= _SPEEDS[1]:
        raise InputError(f"--speed must be from {_SPEEDS[0]} to {_SPEEDS[1]}, not {speed:g}.")
    return speed


class Clip:
    def __init__(self, excerpt: Excerpt, speed: float) -> None:
        if len(excerpt.choice.at) > 1:
            raise InputError("A clip is around one frame of --at. For a range, use --between FIRST-LAST.")
        self._rate, self._speed = _frames_a_second(excerpt), speed
        first, last = excerpt.around(round(_SECONDS_AROUND * self._rate))
        self.frames: list[int] = excerpt.recording.frames[first : last + 1].tolist()
        aspect = 16 / 9 if len(excerpt.recording.runs) == 1 else 1.2
        self._sheet = Sheet(excerpt, self.frames, (aspect, aspect))

    def pictures(self) -> Iterator[Any]:
        """An RGBA array for each frame, which the next overwrites."""
        sheet, trackers = self._sheet, list(self._sheet.excerpt.recording.runs)

        def panel_width(columns: int) -> float:
            tallest = _TALLEST / math.ceil(len(trackers) / columns)
            return min((_WIDTH - GAP) / columns - GAP, tallest * sheet.aspect)

        columns = max(range(1, len(trackers) + 1), key=panel_width)
        width, rows = panel_width(columns), math.ceil(len(trackers) / columns)
        margin, row_height = (_WIDTH - columns * (width + GAP) + GAP) / 2, LINE + width / sheet.aspect
        # H.264 needs an even number of pixels. The quarter keeps rounding from taking one away.
        height = (2 * math.ceil((rows * row_height + 2 * LINE) * _DPI / 2) + 0.25) / _DPI
        figure = Figure(figsize=(_WIDTH, height), dpi=_DPI)
        panels = {}
        for at, tracker in enumerate(trackers):
            row, column = divmod(at, columns)
            left, top = margin + column * (width + GAP), LINE + row * row_height
            panels[tracker] = sheet.add_panel(figure, tracker, left, top, width)
            panels[tracker].axes.set_title(
                label(tracker, int(12 * width)), loc="left", fontsize=FONT_SIZE + 1, pad=3
            )
        sheet.add_legend(figure, sheet.every_key)
        left, baseline = margin / _WIDTH, 1.3 * LINE / height
        counter = figure.text(left, baseline, "", fontsize=FONT_SIZE)
        figure.text(1 - left, baseline, sheet.scale, ha="right", fontsize=FONT_SIZE - 1, color="0.4")
        # A switch lasts one frame, which is too short to read.
        held = round(_SECONDS_OF_A_SWITCH * self._rate)
        since = [self.frames[max(0, at - held)] for at in range(len(self.frames))]
        canvas: Any = FigureCanvasAgg(figure)
        for frame in sheet.painted([panels] * len(self.frames), since):
            counter.set_text(f"{label(sheet.excerpt.recording.name)}, frame {frame}")
            canvas.draw()
            yield np.asarray(canvas.buffer_rgba())

    def encoded(self, pictures: Iterator[Any]) -> bytes:
        """The caller passes `pictures()` on, and may watch their progress."""
        with quiet_about_glyphs():
            return mp4(pictures, self._rate * self._speed)


def _frames_a_second(excerpt: Excerpt) -> float:
    """Of those that are shown, which for sparse labels are fewer than the video's."""
    recording, choice = excerpt.recording, excerpt.choice
    rate = recording.numbering.rate
    if not rate and choice.video and not recording.from_above:
        rate = source_at(choice.video, recording, choice.first_frame).rate
    stride = float(np.median(np.diff(recording.frames))) if len(recording.frames) > 1 else 1
    return min(max((rate or _USUAL_RATE) / stride, _SLOWEST), _FASTEST)
