"""The public ways to read and to score."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from trackscore.errors import InputError, raise_warnings
from trackscore.evaluation.merging.shard import Shard
from trackscore.evaluation.refusals import refuse_columns_absent_from
from trackscore.evaluation.scoring import Evaluation, ground_truth
from trackscore.evaluation.stored import mergeable_result
from trackscore.formats.discovery.sequences import SequenceSources, find_sequences
from trackscore.protocols.choices import Choices
from trackscore.protocols.options.placing import IMAGE_SIZE, in_pixels, with_layout
from trackscore.protocols.plan import Plan
from trackscore.result import Result
from trackscore.tracks.api import Tracks, tracks_of
from trackscore.tracks.duplicates import DuplicatesOption
from trackscore.tracks.geometry.boxes import LAYOUTS, Layout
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
    result = mergeable_result(Evaluation.of(ground_truth(gt, **options), [pred, *more]))
    raise_warnings(result.warnings)
    return result


class Scorer:
    """Ground truth read and checked once, for scoring many predictions. It takes the options of `evaluate`.

    >>> gt = Tracks(frame=[1], id=[1], xywh=[[0, 0, 10, 10]])
    >>> Scorer(gt, threshold=0.75)(gt)["MOTA"]
    1.0
    """

    def __init__(self, gt: Any, **options: Any) -> None:
        self._gt = ground_truth(gt, **options)
        self._gt.profiles(list(self._gt.sources))

    def __call__(self, pred: Any, *more: Any, sequences: Iterable[str] | str | None = None) -> Result:
        """With `sequences`, only that shard is scored, under the protocol of the whole. `merge` pools shards."""
        gt = self._gt if sequences is None else Shard(self._gt, sequences)
        result = mergeable_result(Evaluation.of(gt, [pred, *more]))
        raise_warnings(result.warnings)
        return result


def read(
    path: str | os.PathLike[str],
    *,
    boxes: Layout | None = None,
    columns: str | Mapping[str, str] | Sequence[str | None] | None = None,
    duplicates: DuplicatesOption = "error",
    image_size: tuple[float, float] | str | None = None,
) -> Any:
    """`Tracks` for a path that holds one sequence, such as a file; a dict of them by name for a folder of several."""
    if boxes not in (None, *LAYOUTS):
        raise InputError(f"boxes must be xywh, xyxy or cxcywh, not {boxes!r}.")
    choices = Choices.of(columns=columns, duplicates=duplicates, image_size=image_size)
    plan = choices.plan()
    side = find_sequences(path, plan.lone_read_options, "input")
    sequences = {name: tracks_of(rows, Tracks) for name, rows in read_alone(side, boxes, plan, choices)}
    return next(iter(sequences.values())) if side.lone else sequences


def read_alone(
    side: SequenceSources, boxes: Layout | None, plan: Plan, choices: Choices
) -> Iterator[tuple[str, Rows]]:
    """Each sequence of one side, in pixels, without another side to take the image's size from."""
    headers, has_rows = set(), False
    for name, source in side.sources.items():
        rows = with_layout(source.load(plan.lone_read_options), boxes, "--boxes")
        rows = in_pixels(rows, plan[IMAGE_SIZE]) if rows.origin.normalised else rows
        headers.add(rows.origin.header)
        has_rows |= bool(len(rows))
        # The name goes with the rows, since it may tell the benchmark.
        yield name, replace(rows, origin=replace(rows.origin, title=rows.origin.title or name))
    if has_rows:
        refuse_columns_absent_from(headers - {()}, choices)
