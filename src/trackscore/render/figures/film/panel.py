"""One tracker's picture of one frame."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.patheffects import withStroke
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator
from PIL import Image

from trackscore.arrays import Floats
from trackscore.render.figures.canvas import label, quiet_about_glyphs
from trackscore.render.figures.film.marks import TRUE_ROLES, Mark, Role
from trackscore.render.figures.film.styles import (
    DASHES,
    INK,
    OTHER_TRACK,
    PAPER,
    SWITCH,
    TINT,
    Styles,
    dot_style,
)

FONT_SIZE = 7.0
_SMALL_FONT_SIZE = 5.5
_DOT_ROOM = 3.0  # in points, around a dot's centre
_PADDING = 0.18  # around a label, in units of its size


class Panel:
    def __init__(self, axes: Axes, styles: Styles, from_above: bool) -> None:
        self.axes, self._styles, self._from_above = axes, styles, from_above
        self.keys: set[str] = set()  # of the legend, for what has been drawn
        axes.set(xticks=[], yticks=[], facecolor=PAPER, autoscale_on=False)
        axes.spines[:].set(color="0.75", linewidth=0.5, visible=not styles.on_picture)

    def draw(self, marks: list[Mark], area: Floats, picture: Any, grid_step: float | None) -> None:
        """In place of what it showed. `picture` is the area's pixels, if there is a backdrop."""
        axes, styles = self.axes, self._styles
        for artist in [*axes.images, *axes.patches, *axes.lines, *axes.texts, *axes.collections]:
            artist.remove()
        (left, top), (right, bottom) = area
        if picture is not None:
            axes.imshow(picture, extent=(left, right, bottom, top), aspect="auto", interpolation="nearest")
        axes.set(xlim=(left, right), ylim=(top, bottom) if self._from_above else (bottom, top))
        if grid_step:
            self._draw_grid(area, grid_step)
        seen = [mark for mark in marks if styles.is_shown(mark) and _overlap(mark.shape.bounds, area)]
        seen.sort(key=self._importance)
        for layer, mark in enumerate(seen):
            # The subject's thin outline would be lost under its track's. A picture shows the subject itself.
            on_top = styles.subject and mark.role is Role.TRUTH and mark.shape.rings and not styles.on_picture
            self._draw_mark(mark, layer=3 if on_top else 2 + layer / len(seen))
        # A label would hide nodes, so it keeps clear of the subject's true pose too.
        truths = [mark.shape for mark in seen if mark.role in TRUE_ROLES and styles.is_on_subject(mark)]
        poses = [shape.bounds for shape in truths if len(shape.dots) > 1]
        points = [
            mark.shape.dots
            for mark in seen
            if mark.shape.is_point and styles.subject and styles.stands_out(mark)
        ]
        taken = [self._in_points(point) + np.array([[-_DOT_ROOM], [_DOT_ROOM]]) for point in points]
        for mark in filter(styles.text, reversed(seen)):
            under = [bounds for bounds in poses if _overlap(bounds, mark.shape.bounds)]
            self._draw_label(mark, np.vstack([mark.shape.bounds, *under]), taken)

    def _importance(self, mark: Mark) -> tuple[int, ...]:
        styles = self._styles
        return styles.stands_out(mark), styles.is_on_subject(mark), mark.previous is not None, mark.role.value

    def _draw_grid(self, area: Floats, step: float) -> None:
        (left, top), (right, bottom) = area
        xs, ys = (step * np.arange(np.ceil(low / step), high / step) for low, high in area.T)
        lines = [*([(x, top), (x, bottom)] for x in xs), *([(left, y), (right, y)] for y in ys)]
        self.axes.add_collection(
            LineCollection(lines, colors="#DDE0E5", linewidths=0.4, zorder=1), autolim=False
        )

    def _draw_mark(self, mark: Mark, layer: float) -> None:
        styles, shape = self._styles, mark.shape
        strong, colour, width = styles.stands_out(mark), styles.colour(mark), styles.width(mark)
        # The id names the shape in an SVG, for those who edit one.
        shared: dict[str, Any] = {
            "zorder": layer,
            "gid": f"{mark.role.name} {label(mark.track or mark.object or '')}",
        }
        if styles.on_picture and strong and mark.role is not (Role.TRUTH if styles.subject else Role.MATCH):
            # A pale edge keeps a line visible on any picture.
            shared["path_effects"] = [withStroke(linewidth=width + 0.6, foreground=(1, 1, 1, 0.7))]
        ink = to_rgba(colour, 1 if strong else 0.65)
        if shape.rings or shape.lines:
            if styles.is_filled(mark):
                self.axes.add_artist(PathPatch(shape.path(), fc=to_rgba(colour, TINT), lw=0, zorder=layer))
            dashes = DASHES.get(mark.role, "-")
            self.axes.add_artist(
                PathPatch(shape.path(), fill=False, ec=ink, lw=width, ls=dashes, joinstyle="round", **shared)
            )
        if mark.trail is not None:
            x, y = mark.trail.T
            self.axes.add_artist(Line2D(x, y, color=ink, alpha=0.5, lw=0.6 * width, zorder=layer))
        if len(shape.dots):
            x, y = shape.dots.T
            self.axes.add_artist(Line2D(x, y, **dot_style(mark.role, ink, width, shape.is_point), **shared))
        self.keys.add(OTHER_TRACK if not strong and mark.role is Role.MATCH else mark.role.name)
        if mark.previous and strong:
            self.keys.add(SWITCH)

    def _draw_label(self, mark: Mark, cleared: Floats, taken: list[Floats]) -> None:
        """Clear of these coordinates, and never over a label that matters more."""
        styles, strong = self._styles, self._styles.stands_out(mark)
        text, size = styles.text(mark), FONT_SIZE if strong and styles.subject else _SMALL_FONT_SIZE
        box = np.array([_text_width(text) + 2 * _PADDING, 1 + 2 * _PADDING]) * size
        frame = self.axes.bbox.get_points() * 72 / self.axes.figure.dpi
        if mark.shape.rings:
            places = _places_at_rim(self._in_points(np.concatenate(mark.shape.rings)), box)
        else:
            places = _places_around(self._in_points(cleared), box)
        # Only a label that the figure is about may take the places that are further off.
        places = places if strong and (styles.subject or mark.previous) else places[:2]
        corners = np.maximum(np.minimum(places, frame[1] - box), frame[0])
        free = (
            at
            for at in corners
            if not any((at < end).all() and (start < at + box).all() for start, end in taken)
        )
        if (corner := next(free, None)) is None:
            return
        taken.append(np.array([corner, corner + box]))
        face = styles.colour(mark) if strong else PAPER
        is_dark = np.dot(to_rgb(face), (0.3, 0.59, 0.11)) < 0.55
        x, y = (corner + box / 2 - frame[0]) / (frame[1] - frame[0])
        self.axes.text(
            x,
            y,
            text,
            transform=self.axes.transAxes,
            ha="center",
            va="center",
            fontsize=size,
            color="white" if is_dark else INK if strong else "0.25",
            bbox={"boxstyle": f"square,pad={_PADDING}", "fc": face, "lw": 0, "alpha": 1 if strong else 0.7},
            clip_on=True,
            zorder=4 + strong,
        )

    def _in_points(self, coordinates: Floats) -> Floats:
        """Upwards from the figure's corner."""
        return self.axes.transData.transform(coordinates) * 72 / self.axes.figure.dpi


def grid_step_for(area: Floats) -> float:
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, (area[1] - area[0]).max())
    return float(ticks[1] - ticks[0])


def cropped(picture: Image.Image, size: tuple[float, float], area: Floats, axes: Axes) -> Any:
    """The area of a picture that is `size` in the shapes' units, with a pixel for each of the axes'."""
    box = (area / size).clip(0, 1) * picture.size
    pixels = (max(1, round(axes.bbox.width)), max(1, round(axes.bbox.height)))
    return np.asarray(picture.resize(pixels, Image.Resampling.BICUBIC, tuple(box.ravel())))


def _places_at_rim(rim: Floats, box: Floats) -> list[tuple[float, float]]:
    """For a label's lower left corner, the best first: at the highest corner, or the lowest, of an outline."""
    (left, low), high = rim.min(axis=0), rim[:, 1].max()
    above, below = (max(left - 0.5, rim[np.isclose(rim[:, 1], y), 0].min() - box[0] / 2) for y in (high, low))
    over, under, line = high + 0.6, low - 0.6 - box[1], box[1]
    return [(above, over), (below, under), (above, over + line), (below, under - line), (above, high - line)]


def _places_around(dots: Floats, box: Floats) -> list[tuple[float, float]]:
    """Above, below and beside them."""
    (left, low), (right, high) = dots.min(axis=0) - _DOT_ROOM - 0.5, dots.max(axis=0) + _DOT_ROOM + 0.5
    (x, y), (width, line) = (np.array([left + right, low + high]) - box) / 2, box
    return [(x, high), (x, low - line), (left - width, y), (right, y), (x, high + line), (x, low - 2 * line)]


def _overlap(one: Floats, other: Floats) -> bool:
    return bool((one[0] <= other[1]).all() and (other[0] <= one[1]).all())


@lru_cache(maxsize=4096)
def _text_width(text: str) -> float:
    """In units of the font's size."""
    with quiet_about_glyphs():
        return text_to_path.get_text_width_height_descent(text, FontProperties(size=10), ismath=False)[0] / 10
