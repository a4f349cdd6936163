"""Reading one input to write it again, as `convert` does with or without --for."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.refusals import refuse_columns_absent_from
from trackscore.formats.discovery.sequences import is_path
from trackscore.formats.discovery.sources import Source
from trackscore.formats.read_options import UNREAD_SHAPES
from trackscore.formats.writing.declaration import Losses, Target
from trackscore.protocols.choices import Choices
from trackscore.protocols.class_map import classes_in
from trackscore.protocols.class_names import with_classes_alike
from trackscore.protocols.common_shapes import in_common_shapes
from trackscore.protocols.options.classes import CLASSES, PRED_CLASSES
from trackscore.protocols.options.matching import SIMILARITY
from trackscore.protocols.options.reading import COLUMNS, PRED_COLUMNS
from trackscore.protocols.options.running import ALLOW, STRICT
from trackscore.protocols.plan import Plan
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.rows import Rows
from trackscore.tracks.spare_columns import MASKS, POSES
from trackscore.wording import counted, listed, natural_key, quoted

_SPARE_SHAPES = {POSES: Poses.kind, MASKS: Masks.kind}
_SIMILARITIES = {Poses.kind: "oks", Masks.kind: "mask-iou", Boxes3D.kind: "iou3d"}


def in_one_shape(rows: Rows, plan: Plan, target: Target, losses: Losses) -> Rows:
    """Of a tracker that gives poses or masks beside its boxes."""
    spare = [(kind, _SIMILARITIES[kind]) for flag, kind in _SPARE_SHAPES.items() if flag in rows.flags]
    if spare and plan[SIMILARITY] is None and Boxes.kind not in target.shapes:
        plan = plan.with_values(similarity=spare[0][1])
    _, shaped = in_common_shapes(rows.take(np.arange(0)), rows, plan)
    for kind, similarity in spare:
        if kind != shaped.geometry.kind:
            advice = f"--similarity {similarity} writes them in place of the {shaped.geometry.kind}."
            losses.add(f"The {kind} are left out", len(rows), advice=advice)
    if (unread := rows.origin.facts.get(UNREAD_SHAPES)) and plan[SIMILARITY] is None:
        advice = f"--similarity {_SIMILARITIES[unread]} reads them in place of the {shaped.geometry.kind}."
        losses.add(f"The {unread} are left out", len(rows), advice=advice)
    return shaped


def unsilenced(said: list[InputWarning], plan: Plan) -> list[InputWarning]:
    found = [each for each in said if each.code not in plan[ALLOW]]
    if plan[STRICT] and found:
        lines = "\n".join(map(str, found))
        raise InputError(
            f"--strict: nothing was written, because of {counted(len(found), 'warning')}:\n{lines}"
        )
    return found


def given_paths(source: Any) -> Iterator[Path]:
    for each in source.values() if isinstance(source, Mapping) else [source]:
        if is_path(each):
            yield Path(os.path.expanduser(each))


def read_alone(source: Source, plan: Plan) -> Rows:
    rows = source.load(plan.lone_read_options)
    return with_classes_alike(rows.take(np.arange(0)), rows, plan)[1]


def refuse_unused_options(read: Mapping[str, Rows], plan: Plan, choices: Choices) -> None:
    """Those that name a column or a class which no sequence has."""
    if any(map(len, read.values())):
        for option in (COLUMNS, PRED_COLUMNS):
            refuse_columns_absent_from({rows.origin.header for rows in read.values()} - {()}, choices, option)
        _refuse_absent_classes(read, plan)


def _refuse_absent_classes(read: Mapping[str, Rows], plan: Plan) -> None:
    classes = sorted(frozenset[str]().union(*map(classes_in, read.values())), key=natural_key)
    chosen = plan[CLASSES] or plan[PRED_CLASSES]
    if chosen and classes and (absent := chosen.absent_from(classes)):
        raise InputError(
            f"--classes: there is no class {listed(map(quoted, absent), last='or')}. The input has "
            f"{listed(classes, most=30)}."
        )
    # One name labels every row of an input that has no classes.
    if chosen and not classes and len(chosen.pairs) > 1:
        raise InputError(
            "--classes: the input has no classes. In a table, name their column with --columns class=NAME."
        )
