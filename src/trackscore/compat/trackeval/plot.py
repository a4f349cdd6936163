"""The figure that TrackEval writes for each class: HOTA and its parts against alpha."""

from collections.abc import Mapping

from trackscore.arrays import Floats
from trackscore.compat.trackeval.files import class_file
from trackscore.output_files import write_atomically
from trackscore.render.figures.canvas import add_legend, encoded, label, line_style, panels


def write_plots(alphas: Floats, curves: Mapping[str, Floats], tracker: str, cls: str, folder: str) -> None:
    figure, [axes] = panels(1, 6.0, 4.0)
    for at, curve in enumerate(curves.values()):
        axes.plot(alphas, curve, **line_style(at))
    axes.set(
        title=f"{label(tracker)} - {label(cls)}", xlabel="alpha", ylabel="score", xlim=(0, 1), ylim=(0, 1.02)
    )
    add_legend(figure, axes.lines, [f"{name} ({curve.mean():.2f})" for name, curve in curves.items()])
    for suffix in ("pdf", "png"):
        path = class_file(folder, cls, f"plot.{suffix}")
        write_atomically(path, encoded(figure, path))
