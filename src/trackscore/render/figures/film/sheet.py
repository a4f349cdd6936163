"""What a filmstrip and a clip share: the pictures, the areas shown, and panels laid out on a figure."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from matplotlib.figure import Figure

from trackscore.arrays import Floats
from trackscore.render.figures.film import camera
from trackscore.render.figures.film.backdrop import Backdrop
from trackscore.render.figures.film.excerpt import Excerpt
from trackscore.render.figures.film.marks import Role, marks_in
from trackscore.render.figures.film.panel import FONT_SIZE, Panel, cropped, grid_step_for
from trackscore.render.figures.film.shapes import shape_of
from trackscore.render.figures.film.styles import OTHER_TRACK, SWITCH, Styles, legend_entries

GAP, LINE = 0.04, 0.19  # in inches: between panels, and the height of a line of text


class Sheet:
    def __init__(self, excerpt: Excerpt, frames: list[int], aspects: tuple[float, float]) -> None:
        recording, choice = excerpt.recording, excerpt.choice
        self.excerpt, self.frames = excerpt, frames
        self._backdrop = choice.video and Backdrop(choice.video, recording, frames, choice.first_frame)
        size = self._backdrop.size if self._backdrop else recording.image_size
        self._areas: Floats = camera.areas(excerpt, frames, size, aspects)
        # With no picture behind them, only a grid shows how far things move.
        self._grid_step = None if self._backdrop else grid_step_for(self._areas[0])
        self._styles = {
            name: Styles.of(excerpt, name, frames, bool(self._backdrop)) for name in recording.runs
        }

    @property
    def aspect(self) -> float:
        width, height = self._areas[0, 1] - self._areas[0, 0]
        return float(width / height)

    def add_panel(self, figure: Figure, tracker: str, left: float, top: float, width: float) -> Panel:
        """Its place is in inches from the figure's top left corner."""
        across, down = figure.get_size_inches()
        height = width / self.aspect
        axes = figure.add_axes((left / across, 1 - (top + height) / down, width / across, height / down))
        return Panel(axes, self._styles[tracker], self.excerpt.recording.from_above)

    def painted(self, panels: Sequence[dict[str, Panel]], since: Sequence[int]) -> Iterator[int]:
        """Draws each frame on its panels, by tracker, and yields it. Its switches are those from `since` on."""
        pictures: Iterator[Any] = self._backdrop.pictures() if self._backdrop else repeat(None)
        for frame, area, own, first, picture in zip(
            self.frames, self._areas, panels, since, pictures, strict=False
        ):
            if self._backdrop:
                picture = cropped(picture, self._backdrop.size, area, next(iter(own.values())).axes)
            for tracker, panel in own.items():
                marks = marks_in(self.excerpt.recording.runs[tracker], frame, first)
                panel.draw(marks, area, picture, self._grid_step)
            yield frame

    def add_legend(self, figure: Figure, keys: set[str]) -> None:
        """One line at the figure's foot."""
        samples = [shape_of(side.geometry, 0) for _, side in self.excerpt.recording.sides()]
        of_points, filled = all(each.is_point for each in samples), any(each.rings for each in samples)
        if entries := legend_entries(keys, self.excerpt.subject, of_points, filled):
            figure.legend(
                entries.values(),
                entries,
                loc="lower center",
                ncols=len(entries),
                frameon=False,
                fontsize=FONT_SIZE - 0.5,
                borderaxespad=0,
                columnspacing=1.2,
                handlelength=1.6,
                handletextpad=0.5,
            )

    @property
    def every_key(self) -> set[str]:
        """That the legend may need."""
        keys = {role.name for role in Role} | {SWITCH}
        if self.excerpt.subject:
            return keys | {OTHER_TRACK}
        return keys - {Role.TRUTH.name} if self._backdrop else keys

    @property
    def scale(self) -> str:
        return f"Grid spacing: {self._grid_step:g}" if self._grid_step else ""
