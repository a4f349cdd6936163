"""Matplotlib figures for papers. Save one with `figure.savefig("name.pdf")`. Needs the `plots` extra."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from trackscore.analysis.explanation.api import Explanation
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.errors import InputError
from trackscore.output_files import check_output, write_atomically
from trackscore.render.figures import reasons
from trackscore.render.figures.film.excerpt import Choice, Excerpt
from trackscore.render.figures.film.strip import filmstrip, strip_frames
from trackscore.render.figures.scores import alpha_curves, deta_vs_assa, sweep_curves
from trackscore.render.figures.timeline import timeline
from trackscore.wording import quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["alpha_curves", "causes", "clip", "deta_vs_assa", "frames", "slices", "sweep_curves", "timeline"]

# What `explain` returns: one, a list, or a dict by the names to show.
_Explanations: TypeAlias = Explanation | Sequence[Explanation] | Mapping[str, Explanation]


def causes(explanations: _Explanations, field: str = "HOTA") -> "Figure":
    """A bar for each tracker, of the points that each cause takes from HOTA, MOTA or IDF1."""
    return reasons.causes(_by_name(explanations), field)


def slices(explanations: _Explanations, condition: str, edges: Iterable[float] | None = None) -> "Figure":
    """Each tracker's errors in the bins of a condition, which is given as to `Explanation.slices`."""
    return reasons.slices(_by_name(explanations), condition, edges)


def frames(
    explanations: _Explanations,
    sequence: str | None = None,
    *,
    video: str | os.PathLike[str] | None = None,
    first_frame: int | None = None,
    object: Any = None,
    label: Any = None,
    at: int | Iterable[int] | None = None,
    between: tuple[int, int] | None = None,
    count: int | None = None,
    whole: bool = False,
) -> "Figure":
    """A filmstrip with a row for each tracker, by default around the first one's costliest switch.

    `video` is a video or a folder of images, and `first_frame` the frame of its first picture, if the inputs do not
    tell. `object` is the id to follow, and `label` the one class to show. `at` is a frame to centre on, or the frames
    to show; `between` is a first and a last frame, and `count` how many to show. `whole` shows the whole picture.
    """
    choice = Choice.of(
        sequence=sequence,
        video=video,
        first_frame=first_frame,
        object=object,
        label=label,
        at=at,
        between=between,
        whole=whole,
    )
    excerpt = Excerpt.of(_by_name(explanations), choice)
    return filmstrip(excerpt, strip_frames(excerpt, count))


def clip(
    explanations: _Explanations,
    path: str | os.PathLike[str],
    sequence: str | None = None,
    *,
    video: str | os.PathLike[str] | None = None,
    first_frame: int | None = None,
    object: Any = None,
    label: Any = None,
    at: int | None = None,
    between: tuple[int, int] | None = None,
    speed: float = 1,
    whole: bool = False,
) -> None:
    """Write what `frames` shows as an MP4, with a panel for each tracker. Needs the `video` extra."""
    from trackscore.render.figures.film.clip import Clip, check_clip

    speed = check_clip(Path(path), speed)
    choice = Choice.of(
        sequence=sequence,
        video=video,
        first_frame=first_frame,
        object=object,
        label=label,
        at=at,
        between=between,
        whole=whole,
    )
    check_output(Path(path), choice.paths)
    film = Clip(Excerpt.of(_by_name(explanations), choice), speed)
    write_atomically(Path(path), film.encoded(film.pictures()))


def _by_name(given: Any) -> dict[str, ExplanationData]:
    several = (
        list(given.values())
        if isinstance(given, Mapping)
        else given
        if isinstance(given, list | tuple)
        else [given]
    )
    if not several or not all(isinstance(each, Explanation) for each in several):
        raise InputError(
            "This figure is drawn from what ts.explain returns: one, or a list or a dict of several."
        )
    data: list[ExplanationData] = [each._data for each in several]  # noqa: SLF001
    names = list(map(str, given)) if isinstance(given, Mapping) else [each.tracker for each in data]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"Two trackers are called {quoted(name)}. Pass a dict of explanations by name.")
    return dict(zip(names, data, strict=True))
