"""How marks look. Roles differ in line and label, and tracks in colour."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from trackscore.analysis.shared.match_details import NOBODY
from trackscore.render.figures.canvas import COLOURS, label
from trackscore.render.figures.film.excerpt import Excerpt, Subject
from trackscore.render.figures.film.marks import TRUE_ROLES, Mark, Role

INK, PAPER, TINT = "#1A1A1A", "#F6F7F9", 0.22
THIN, MEDIUM, THICK = 0.5, 0.8, 1.4  # lines, in points
DASHES: dict[Role, Any] = {Role.MISS: (0, (3, 1.6)), Role.FALSE_POSITIVE: (0, (1, 1.2))}
# Keys of the legend, beside the names of the roles.
SWITCH, OTHER_TRACK = "switch", "other track"

# The palette's last colour is too like that of misses.
_TRACK_COLOURS = (*COLOURS[:-1], "#7A52C7", "#8C6D31", "#8FB825")
_MISS_COLOUR, _GREY = "#D7191C", "#8A9099"
_LONGEST_ID = 12


@dataclass(eq=False)
class Styles:
    """Of one tracker. With a subject, only it and the tracks that cover it in some frame shown stand out."""

    subject: Subject | None
    on_picture: bool
    _colours: dict[tuple[str, str | None], str] = field(default_factory=dict)  # by class and track

    @classmethod
    def of(cls, excerpt: Excerpt, tracker: str, frames: Sequence[int], on_picture: bool) -> Self:
        styles = cls(excerpt.subject, on_picture)
        for run in excerpt.recording.runs[tracker]:
            if excerpt.subject and run.part.label == excerpt.subject.label:
                details, rows = run.part.details, run.rows_of_object(excerpt.subject.name)
                own = run.frames(run.part.facts.gt, rows)
                rows = rows[(frames[0] <= own) & (own <= frames[-1])]
                codes = np.column_stack([details.switched_from[rows], details.gt.clear[rows]]).ravel()
                for code in dict.fromkeys(codes[codes != NOBODY].tolist()):
                    styles._colour_of_track(run.part.label, details.pred.names[code])
        return styles

    def is_on_subject(self, mark: Mark) -> bool:
        return mark.object is not None and Subject(mark.label, mark.object) == self.subject

    def stands_out(self, mark: Mark) -> bool:
        if not self.subject:
            return True
        is_true = mark.role in TRUE_ROLES
        return self.is_on_subject(mark) if is_true else (mark.label, mark.track) in self._colours

    def colour(self, mark: Mark) -> str:
        if mark.role is Role.MISS:
            return _MISS_COLOUR
        if mark.role is Role.TRUTH:
            return INK
        if self.stands_out(mark):
            return self._colour_of_track(mark.label, mark.track)
        return "white" if self.on_picture else _GREY

    def width(self, mark: Mark) -> float:
        if mark.role is Role.TRUTH or not self.stands_out(mark):
            return THIN
        return THICK if self.is_on_subject(mark) or (mark.previous and not self.subject) else MEDIUM

    def is_shown(self, mark: Mark) -> bool:
        """Over a picture of a crowd, truth that is matched would only double every line."""
        return mark.role is not Role.TRUTH or (
            self.is_on_subject(mark) if self.subject else not self.on_picture
        )

    def is_filled(self, mark: Mark) -> bool:
        return mark.role is Role.MATCH and (self.is_on_subject(mark) if self.subject else not self.on_picture)

    def text(self, mark: Mark) -> str:
        """Empty for a mark without a label."""
        if not self.stands_out(mark):
            return _short(mark.track) if mark.role is Role.MATCH and not self.on_picture else ""
        return {
            Role.TRUTH: "",
            Role.MISS: f"miss {_short(mark.object)}",
            Role.FALSE_POSITIVE: f"FP {_short(mark.track)}",
            Role.MATCH: " \u2192 ".join(map(_short, filter(None, (mark.previous, mark.track)))),
        }[mark.role]

    def _colour_of_track(self, of_class: str, track: str | None) -> str:
        return self._colours.setdefault(
            (of_class, track), _TRACK_COLOURS[len(self._colours) % len(_TRACK_COLOURS)]
        )


def dot_style(role: Role, colour: Any, width: float, is_point: bool) -> dict[str, Any]:
    """A true point is a cross, which shows from under the dot that matches it. A false one is hollow."""
    size = 3 + 2 * width if is_point else 0.9 + 1.2 * width
    style = {"ls": "", "marker": "o", "ms": size, "mec": colour, "mfc": colour, "mew": 0}
    if role is Role.FALSE_POSITIVE:
        return style | {"mfc": "none", "mew": size / 6}
    if is_point and role is Role.TRUTH:
        return style | {"marker": "+", "ms": 2.2 * size, "mew": width}
    if is_point and role is Role.MISS:
        return style | {"marker": "x", "mew": width}
    return style


def legend_entries(
    keys: set[str], subject: Subject | None, of_points: bool, filled: bool
) -> dict[str, Artist]:
    """By their text, for the keys that panels have drawn."""

    def sample(role: Role, colour: str, width: float) -> Artist:
        if of_points:
            return Line2D([], [], **dot_style(role, colour, width, True))
        if filled and subject and role is Role.MATCH and width == THICK:
            return Patch(fc=to_rgba(colour, TINT), ec=colour, lw=width)
        return Line2D([], [], color=colour, lw=width, ls=DASHES.get(role, "-"))

    truth = f"True object {_short(subject.name)}" if subject else "Ground truth"
    track = "Its track, coloured by id" if subject else "Track, coloured by id"
    arrow = Line2D([], [], color=INK, ls="", marker=r"$\rightarrow$", ms=7, mew=0.2)
    entries = {
        Role.TRUTH.name: (truth, sample(Role.TRUTH, INK, THIN)),
        Role.MATCH.name: (track, sample(Role.MATCH, COLOURS[0], THICK)),
        OTHER_TRACK: ("Other tracks", sample(Role.MATCH, _GREY, THIN)),
        Role.MISS.name: ("Miss", sample(Role.MISS, _MISS_COLOUR, THICK)),
        Role.FALSE_POSITIVE.name: ("False positive (FP)", sample(Role.FALSE_POSITIVE, _GREY, MEDIUM)),
        SWITCH: ("ID switch", arrow),
    }
    return dict(entry for key, entry in entries.items() if key in keys)


def _short(name: str | None) -> str:
    return label(name or "", _LONGEST_ID)
