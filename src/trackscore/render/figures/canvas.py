"""What the figures share: size, colours, safe labels and file formats."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from trackscore.errors import InputError
from trackscore.wording import printable

# Okabe and Ito's palette, without its yellow and black. Markers and dashes repeat what the colours say.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
_MARKERS, _DASHES = "osD^vPX", ("-", "--", "-.", ":")
_FORMATS = (".png", ".pdf", ".svg")
_LONGEST_LABEL = 40


def panels(count: int, width: float, height: float, share_y: bool = False) -> tuple[Figure, list[Axes]]:
    """A row of axes. The figure is not known to pyplot, so it needs no display and no closing."""
    figure = Figure(figsize=(width, height), layout="constrained")
    row = list(figure.subplots(1, count, squeeze=False, sharey=share_y)[0])
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=9)
    return figure, row


def line_style(series: int, **changes: Any) -> dict[str, Any]:
    colour, marker, dash = (choices[series % len(choices)] for choices in (COLOURS, _MARKERS, _DASHES))
    return {
        "color": colour,
        "marker": marker,
        "linestyle": dash,
        "markersize": 3.5,
        "linewidth": 1.4,
    } | changes


def label(text: str, longest: int = _LONGEST_LABEL) -> str:
    """Matplotlib would typeset text between dollar signs."""
    text = printable(text)
    half = longest // 2
    return (text if len(text) <= longest else f"{text[:half]}\u2026{text[-half:]}").replace("$", r"\$")


def add_legend(figure: Figure, handles: Sequence[Any], labels: Sequence[str], columns: int = 0) -> None:
    fitting = int(figure.get_figwidth() * 11 / (max(map(len, labels)) + 8))
    columns = columns or max(1, min(len(labels), fitting))
    figure.set_figheight(figure.get_figheight() + 0.22 * -(-len(labels) // columns))
    # The space keeps a name that starts with an underscore from being taken for a hidden one.
    figure.legend(
        handles,
        [f" {text}" for text in labels],
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=9,
    )


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: a figure's file must end in .png, .pdf or .svg.")


@contextmanager
def quiet_about_glyphs() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def encoded(figure: Figure, path: Path) -> bytes:
    file = io.BytesIO()
    # Many publishers refuse the Type 3 fonts that Matplotlib embeds by default.
    with rc_context({"pdf.fonttype": 42}), quiet_about_glyphs():
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=max(200, figure.dpi))
    return file.getvalue()
