"""The public ways to read and to score."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from trackscore.errors import InputError
from trackscore.evaluation.bench import Bench
from trackscore.formats.discovery import find_sequences
from trackscore.formats.sources import Source
from trackscore.protocols.placing import in_pixels, with_layout
from trackscore.protocols.protocol import Protocol
from trackscore.result import Result
from trackscore.tracks.api import Tracks
from trackscore.tracks.boxes import LAYOUTS, Layout
from trackscore.tracks.duplicates import Duplicates
from trackscore.tracks.rows import Rows


def evaluate(gt: Any, pred: Any, *more: Any, **options: Any) -> Result:
    """Score one or more trackers against the ground truth.

    Each side is a path (a file, a folder or a zip), `Tracks`, a table, or a dict of these by sequence. Several
    trackers may also be given as a list, or as a dict by name. The options are those of `trackscore eval`,
    spelled with underscores: `protocol`, `metrics`, `threshold`, `frames`, `min_score`, `jobs` and so on.

    >>> gt = Tracks(frame=[1, 2], id=[1, 1], xywh=[[0, 0, 10, 10]] * 2)
    >>> pred = Tracks(frame=[1, 2], id=[7, 8], xywh=[[0, 0, 10, 10]] * 2)
    >>> result = evaluate(gt, pred)
    >>> result["IDSW"], result["IDF1"]
    (1, 0.5)
    """
    bench = Bench(gt, **options)
    return bench.score(bench.enter([pred, *more])).result


class Scorer:
    """Ground truth read and checked once, for scoring many predictions. It takes the options of `evaluate`.

    >>> gt = Tracks(frame=[1], id=[1], xywh=[[0, 0, 10, 10]])
    >>> Scorer(gt, threshold=0.75)(gt)["MOTA"]
    1.0
    """

    def __init__(self, gt: Any, **options: Any) -> None:
        self._bench = Bench(gt, **options)
        self._bench.load(list(self._bench.truths))

    def __call__(self, pred: Any, *more: Any) -> Result:
        return self._bench.score(self._bench.enter([pred, *more])).result


def read(
    path: str | os.PathLike[str],
    *,
    boxes: Layout | None = None,
    columns: str | Mapping[str, str] | None = None,
    duplicates: Duplicates = "error",
    image_size: tuple[float, float] | str | None = None,
) -> Any:
    """`Tracks` for a path that holds one sequence, such as a file; a dict of them by name for a folder of several."""
    if boxes not in (None, *LAYOUTS):
        raise InputError(f"boxes must be xywh, xyxy or cxcywh, not {boxes!r}.")
    protocol = Protocol.of(columns=columns, duplicates=duplicates, image_size=image_size)
    found = find_sequences(path, protocol.reading, "input")
    sequences = {
        name: Tracks._of(placed_alone(source, name, boxes, protocol))
        for name, source in found.sources.items()
    }
    return next(iter(sequences.values())) if found.lone else sequences


def placed_alone(source: Source, name: str, boxes: Layout | None, protocol: Protocol) -> Rows:
    """One side's rows in pixels, without another side to take the image's size from."""
    rows = with_layout(source.load(protocol.reading), boxes, "--boxes")
    rows = in_pixels(rows, protocol.image_size) if rows.origin.normalised else rows
    # The name goes with the rows, since it may tell the benchmark.
    return replace(rows, origin=replace(rows.origin, title=rows.origin.title or name))
