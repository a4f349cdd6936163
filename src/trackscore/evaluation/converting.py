"""`convert`: writing any input in another format."""

import os
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.converted_protocol import on_protocol
from trackscore.evaluation.pairing import chosen_sequences
from trackscore.evaluation.refusals import refuse_columns_absent_from
from trackscore.formats.discovery.sequences import SequenceSources, find_sequences, is_path
from trackscore.formats.read_options import UNREAD_SHAPES
from trackscore.formats.writing.declaration import Losses, Target
from trackscore.formats.writing.fitting import fitted
from trackscore.formats.writing.numbering import on_image_ids, refuse_negative_frames, renumbered
from trackscore.formats.writing.places import files_for
from trackscore.formats.writing.targets import target_for
from trackscore.output_files import write_together
from trackscore.protocols.choices import Choices
from trackscore.protocols.class_map import classes_in
from trackscore.protocols.class_names import with_classes_alike
from trackscore.protocols.common_shapes import in_common_shapes
from trackscore.protocols.one_input import applied_alone, choices_for_one_input
from trackscore.protocols.options.classes import CLASSES, PRED_CLASSES
from trackscore.protocols.options.general import SEQUENCES
from trackscore.protocols.options.matching import SIMILARITY
from trackscore.protocols.options.reading import COLUMNS, PRED_COLUMNS
from trackscore.protocols.options.running import ALLOW, STRICT
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET, for_tracker, for_video
from trackscore.protocols.plan import Plan
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.reasons import reason_words
from trackscore.tracks.rows import Rows
from trackscore.tracks.spare_columns import MASKS, POSES
from trackscore.wording import counted, listed, natural_key, quoted

STANDARD_OUTPUT = Path("-")
_SPARE_SHAPES = {POSES: Poses.kind, MASKS: Masks.kind}
_SIMILARITIES = {Poses.kind: "oks", Masks.kind: "mask-iou", Boxes3D.kind: "iou3d"}


def convert(
    source: Any, output: str | os.PathLike[str], *, to: str | None = None, **options: Any
) -> list[Path]:
    """Write anything that `evaluate` reads as MOTChallenge text, CSV, Parquet, CVAT's XML or a SLEAP project.

    The suffix of `output` chooses the format, or else `to`: "mot", "csv", "parquet", "cvat" or "sleap". A folder
    gets a file for each sequence. The options are those of `evaluate` that say how to read, such as `columns`,
    `classes` and `min_score`, with or without `gt_` or `pred_`. An `InputWarning` names any shift of the frame
    numbers, and all that the format cannot hold. Returns the files that were written.

    >>> import tempfile, trackscore as ts
    >>> tracks = ts.Tracks(frame=[1], id=["ant"], points=[[4, 8.5]])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     print(convert(tracks, f"{folder}/ant.csv")[0].read_text(), end="")
    frame,id,x,y
    1,ant,4,8.5
    """
    if Path(output) == STANDARD_OUTPUT:
        raise InputError("convert needs the name of a file or a folder to write, not '-'.")
    conversion = converted(source, os.fspath(output), to, options)
    # These come first, so that a warning which is made an error leaves no output.
    for warning in conversion.warnings:
        warnings.warn(warning, stacklevel=2)
    write_together(conversion.files)
    return list(conversion.files)


@dataclass(frozen=True)
class Conversion:
    """Ready to be written."""

    target: Target
    files: dict[Path, bytes]
    sequences: dict[str, Rows]  # as they are in those files
    set_aside: Counter[str]  # by the options
    warnings: list[InputWarning]


def converted(source: Any, output: str, to: str | None, options: Mapping[str, Any]) -> Conversion:
    choices = choices_for_one_input(options)
    plan, target = choices.plan(), target_for(output, to)
    everything = find_sequences(source, plan.lone_read_options, "input")
    found = chosen_sequences(everything, plan[SEQUENCES])
    inputs = [*everything.paths(), *choices.files, *_given_paths(source)]
    files = files_for(found, output, target, inputs, f" --to {target.name}")
    read = _read(found, plan, choices)
    losses = Losses()
    shaped = {name: _in_one_shape(rows, plan, target, losses) for name, rows in read.items()}
    numbered, set_aside, on_numbering = _chosen_and_numbered(shaped, plan, target)
    for rows in shaped.values():
        for why, count in rows.origin.skipped:
            losses.add(f"Rows {reason_words(why)} are left out", count)
    sequences = fitted(numbered, target, losses)
    is_nameless = found.lone and not is_path(source) and list(sequences) == ["sequence"]
    contents = {
        file: target.write({"" if is_nameless else name: sequences[name] for name in names}, losses)
        for file, names in files.items()
    }
    names = [name if target.several else file.stem for file, held in files.items() for name in held]
    on_losses = [*losses.sentences(), *on_protocol(shaped, sequences, names, target)]
    said = [InputWarning("frame-numbers", each) for each in [*on_image_ids(read.values()), *on_numbering]]
    said += [InputWarning("not-kept", each) for each in on_losses]
    return Conversion(target, contents, sequences, set_aside, _unsilenced(said, plan))


def _in_one_shape(rows: Rows, plan: Plan, target: Target, losses: Losses) -> Rows:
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


def _chosen_and_numbered(
    read: Mapping[str, Rows], plan: Plan, target: Target
) -> tuple[dict[str, Rows], Counter[str], list[str]]:
    """The rows that the options leave, the count of the others, and what is to be said of frame numbers."""
    plan = for_tracker(plan, "", (), list(read))
    has_zero = any(len(rows) and rows.frame[0] < 1 for rows in read.values())
    numbered, set_aside, said = {}, Counter[str](), []
    for name, given in read.items():
        own_plan = for_video(plan, name)
        rows = applied_alone(given, own_plan)
        for why, count in rows.origin.skipped[len(given.origin.skipped) :]:
            set_aside[why] += count
        if own_plan[PRED_FRAME_OFFSET] is None:
            rows, sentence = renumbered(rows, target, has_zero)
            said.append(sentence)
        refuse_negative_frames(rows, target)
        numbered[name] = rows
    return numbered, set_aside, [sentence for sentence in dict.fromkeys(said) if sentence]


def _unsilenced(said: list[InputWarning], plan: Plan) -> list[InputWarning]:
    found = [each for each in said if each.code not in plan[ALLOW]]
    if plan[STRICT] and found:
        lines = "\n".join(map(str, found))
        raise InputError(
            f"--strict: nothing was written, because of {counted(len(found), 'warning')}:\n{lines}"
        )
    return found


def _given_paths(source: Any) -> Iterator[Path]:
    for each in source.values() if isinstance(source, Mapping) else [source]:
        if is_path(each):
            yield Path(os.path.expanduser(each))


def _read(found: SequenceSources, plan: Plan, choices: Choices) -> dict[str, Rows]:
    read = {name: source.load(plan.lone_read_options) for name, source in found.sources.items()}
    read = {name: with_classes_alike(rows.take(np.arange(0)), rows, plan)[1] for name, rows in read.items()}
    if any(map(len, read.values())):
        for option in (COLUMNS, PRED_COLUMNS):
            refuse_columns_absent_from({rows.origin.header for rows in read.values()} - {()}, choices, option)
        _refuse_absent_classes(read, plan)
    return read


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
