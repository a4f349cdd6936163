"""Changing rows into what a target can hold, as near to the same score as it allows, and naming each change."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.benchmarks.bdd import has_inclusive_corners, with_far_corners_moved
from trackscore.formats.benchmarks.clips import COVERED, FRAMES
from trackscore.formats.tables.hints import HINTS
from trackscore.formats.writing.declaration import Losses, Target
from trackscore.formats.writing.numbering import as_range
from trackscore.formats.written_columns import GROWN, RULE_PREFIX
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.points import Points
from trackscore.tracks.geometry.poses import Poses, Skeleton
from trackscore.tracks.labelled import NEGATIVE_FRAMES
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows, first_repeat
from trackscore.wording import listed, natural_key

_POINT_NODE = "point"


def fitted(sequences: Mapping[str, Rows], target: Target, losses: Losses) -> dict[str, Rows]:
    result = {}
    for name, rows in sequences.items():
        _name_lost_facts(rows, target, losses)
        rows = _corners(rows, target, losses)
        rows = replace(rows, geometry=_shapes(rows, target, losses))
        for fit in (_regions, _ignored, _scores, _classes, _further_columns):
            rows = fit(rows, target, losses)
        result[name] = rows
    return result if "words as ids" in target.holds else _with_numbered_ids(result, losses)


def has_confidences(rows: Rows) -> bool:
    """Ground truth has no score, or only MOTChallenge's flag."""
    return rows.score is not None and bool(((rows.score % 1 > 0) | (rows.score > 1)).any())


def _name_lost_facts(rows: Rows, target: Target, losses: Losses) -> None:
    origin = rows.origin
    facts = {"length": origin.length, "frame rate": origin.frame_rate, "image size": origin.image_size}
    if isinstance(rows.geometry, Masks) and Masks.kind in target.shapes:
        del facts["image size"]
    if lost := [name for name, value in facts.items() if value and name not in target.holds]:
        losses.add(f"The video's {listed(lost)} {'are' if len(lost) > 1 else 'is'} left out", 1, "sequence")
    _name_lost_frames(rows, target, losses)


def _name_lost_frames(rows: Rows, target: Target, losses: Losses) -> None:
    facts = rows.origin.facts
    covered = facts.get(COVERED)
    if covered is None or not len(covered):
        negative = () if "negative frames" in target.holds else facts.get(NEGATIVE_FRAMES, ())
        empty = np.setdiff1d([*facts.get(FRAMES, ()), *negative], rows.frames())
        losses.add(
            "Frames that are labelled as empty are left out",
            len(empty),
            "frame",
            "Under --frames labelled, predictions in them will not count.",
        )
    elif FRAMES in facts and not ("range of frames" in target.holds and as_range(covered)):
        steps = as_range(covered)
        losses.add(
            "The list of labelled frames is left out, so predictions in other frames will count",
            1,
            "sequence",
            f"Score with --frames {covered[0]}-{covered[-1]}."
            if steps and steps.step == 1
            else "--frames labelled comes nearest; it also leaves out frames that are labelled as empty.",
        )


def _corners(rows: Rows, target: Target, losses: Losses) -> Rows:
    if not has_inclusive_corners(rows):
        return rows
    if "rule columns" in target.holds:
        rows = replace(rows, flags={**rows.flags, GROWN: np.ones(len(rows), dtype=np.int64)})
        advice = f"They are marked {RULE_PREFIX}{GROWN}, so trackscore reads them back as they were."
    else:
        advice = f"The score changes if both sides are {target.described}. CSV and Parquet keep it."
    losses.add(
        "Right and bottom edges grow by 1, since the corners of BDD100K and Scalabel are inclusive",
        len(rows),
        advice=advice,
    )
    return with_far_corners_moved(rows, 1)


def _shapes(rows: Rows, target: Target, losses: Losses) -> Geometry:
    shapes = rows.geometry
    is_flat = not len(rows) or shapes.centres.shape[1] == 2
    if shapes.kind in target.shapes and (is_flat or Points.kind in target.shapes):
        return shapes
    if not len(rows):
        return Boxes(np.empty((0, 4)), "xywh")
    changed = "Boxes get other scores."
    if is_flat and Boxes.kind in target.shapes:
        if isinstance(shapes, Masks):
            losses.add("Masks are reduced to their boxes", len(rows), advice=changed)
            return Boxes(shapes.bounds, "xyxy")
        if isinstance(shapes, Poses) and (np.diff(bounds := shapes.bounds(), axis=1) > 0).all(axis=2).any():
            losses.add("Poses are reduced to the boxes around their nodes", len(rows), advice=changed)
            return Boxes(bounds.reshape(-1, 4), "xyxy")
    if is_flat and isinstance(shapes, Points) and Poses.kind in target.shapes:
        losses.add(f"Points become poses of one node, called {_POINT_NODE}", len(rows))
        return Poses(shapes.values[:, None], Skeleton((_POINT_NODE,)))
    held = "poses that enclose no area" if is_flat and isinstance(shapes, Poses) else shapes.kind
    raise InputError(
        f"{rows.origin.name} holds {held}{'' if is_flat else ' in three dimensions'}, but {target.described} "
        f"is written with {listed(target.shapes, last='or')} on an image. Write CSV or Parquet."
    )


def _regions(rows: Rows, target: Target, losses: Losses) -> Rows:
    if "rule columns" in target.holds:
        return rows
    flags = dict(rows.flags)
    # COCO's crowds are regions only where they are also marked ignore.
    crowds = flags.pop("crowd") & flags["ignore"] if {"crowd", "ignore"} <= flags.keys() else False
    region = flags.pop("region", np.zeros(len(rows), dtype=np.bool_)) | crowds
    if region.any():
        losses.add(
            "Ignore regions and crowds become ignored objects",
            region.sum(),
            advice="They excuse one prediction that matches them, and not all that lie inside.",
        )
        flags["ignore"] = region | flags.get("ignore", False)
    return replace(rows, flags=flags)


def _ignored(rows: Rows, target: Target, losses: Losses) -> Rows:
    if "ignore" in target.holds or "ignore" not in rows.flags:
        return rows
    flags = dict(rows.flags)
    ignored = flags.pop("ignore") & (rows.ids.codes >= 0)
    if has_confidences(rows):
        losses.add("The mark 'ignore' is left out", ignored.sum())
        return replace(rows, flags=flags)
    losses.add(
        "Ignored objects lose their ids",
        ignored.sum(),
        advice="trackscore ignores ground truth without an id; other tools may not.",
    )
    return replace(rows, flags=flags, ids=Names(np.where(ignored, -1, rows.ids.codes), rows.ids.values))


def _scores(rows: Rows, target: Target, losses: Losses) -> Rows:
    if "score" in target.holds or rows.score is None:
        return rows
    flags = rows.flags if (rows.score == 1).all() else {**rows.flags, "score": rows.score}
    return replace(rows, score=None, flags=flags)


def _classes(rows: Rows, target: Target, losses: Losses) -> Rows:
    names = getattr(rows.origin.facts.get(HINTS), "class_names", None)
    if (
        names
        and rows.labels
        and rows.labels.are_integers
        and target.holds & {"class", "class names"} == {"class"}
    ):
        advice = f"To write the names in {names} instead, list them in --classes."
        losses.add("Classes are written as numbers", len(rows), advice=advice)
    if "class" in target.holds or rows.labels is None:
        return rows
    losses.add("Classes are left out", np.count_nonzero(rows.labels.codes >= 0))
    if first_repeat(rows.frame, rows.ids):
        losses.add("Ids that restart in each class are joined to it, as in car:1", len(rows))
        rows = replace(rows, ids=rows.ids.within(rows.labels))
    return replace(rows, labels=None)


def _further_columns(rows: Rows, target: Target, losses: Losses) -> Rows:
    """The user's own columns, and those that only some protocol's rules read, such as KITTI's occlusion."""
    flags = {name: column for name, column in rows.flags.items() if name in target.holds}
    # Trackers fill such columns with -1.
    others = {name: each for name, each in rows.flags.items() if name not in flags and not (each == -1).all()}
    kept, lost = {}, []
    for holding, prefix, columns in (
        ("rule columns", RULE_PREFIX, others),
        ("attributes", "", rows.attributes),
    ):
        for name, column in columns.items():
            if holding in target.holds and column.ndim == 1:
                # An attribute must not come back as a rule's column.
                kept[prefix + (f"own {name}" if name.startswith(RULE_PREFIX) else name)] = column
            else:
                lost.append(name)
    losses.add(f"These columns are left out: {listed(lost)}", len(rows) if lost else 0)
    return replace(rows, flags=flags, attributes=kept)


def _with_numbered_ids(sequences: dict[str, Rows], losses: Losses) -> dict[str, Rows]:
    """One numbering serves all sequences, since an identity may hold across cameras."""
    if all(rows.ids.are_integers for rows in sequences.values()):
        return sequences
    names = sorted(
        {name for rows in sequences.values() for name in rows.ids.used()},
        key=lambda name: (natural_key(name), name),
    )
    number_of = {name: number for number, name in enumerate(names, start=1)}
    examples = listed((f"{name} as {number_of[name]}" for name in names), most=3)
    losses.add(f"Ids are numbered: {examples}", len(names), "id")

    def numbered(ids: Names) -> Names:
        return Names.of(np.array([*(number_of.get(name, -1) for name in ids.texts()), -1]).take(ids.codes))

    return {name: replace(rows, ids=numbered(rows.ids)) for name, rows in sequences.items()}
