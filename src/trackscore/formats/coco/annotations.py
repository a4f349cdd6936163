"""COCO-style annotations or results: an object for each box, as in TAO, or for each track, as in YouTube-VIS."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import Table
from trackscore.formats.coco.index import NEVER_SEEN, CocoIndex
from trackscore.formats.coco.polygons import filled
from trackscore.formats.files.json_document import FLAG, LIST, NAME, NUMBER, Kind, Objects, require_numbers
from trackscore.formats.read_options import UNREAD_SHAPES, ReadOptions
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

_MASK = Kind("an RLE object or a list of polygons", (dict, list))
_BOX = "a box as [left, top, width, height]"


def has_masks(objects: Objects, options: ReadOptions) -> bool:
    """Boxes are taken where there are both, except in the layout that YouTube-VIS made for masks."""
    if are_tracks(objects):
        return objects.has("segmentations")
    return objects.has("segmentation") and (options.shapes == Masks.kind or not objects.has("bbox"))


def read_annotations(
    objects: Objects, index: CocoIndex, origins: Sequence[Origin], options: ReadOptions, whose: str
) -> list[Rows]:
    """The rows of each video. `whose` names the file that the index is of, as in "the ground truth's"."""
    if has_unread_masks(objects, index):
        origins = with_unread_masks(origins)
    if not are_tracks(objects):
        return by_image(objects, index, whose).split(origins, options)
    return [_without_stand_ins(rows) for rows in _by_track(objects, index, whose).split(origins, options)]


def has_unread_masks(objects: Objects, index: CocoIndex) -> bool:
    return not index.masks and any(map(dict.get, objects.items, repeat("segmentation")))


def with_unread_masks(origins: Sequence[Origin]) -> list[Origin]:
    return [replace(each, facts={**each.facts, UNREAD_SHAPES: Masks.kind}) for each in origins]


def are_tracks(objects: Objects) -> bool:
    return any("segmentations" in item or "bboxes" in item for item in objects.items[:1])


def by_image(objects: Objects, index: CocoIndex, whose: str) -> Table:
    images = objects.indices("image_id", index.image_of, f"{whose} images")
    videos = [index.image_video[image] for image in images]
    _refuse_other_video(objects, videos, index)
    shapes = objects.column("segmentation", _MASK) if index.masks else objects.column("bbox", LIST)
    sizes = (
        index.image_size[image] or index.origins[index.image_video[image]].image_size for image in images
    )
    columns = {
        "frame": [index.image_frame[image] for image in images],
        "ids": objects.column("track_id instance_id", NAME, optional=True),
        "shapes": _masks(shapes, list(sizes), objects.at) if index.masks else _boxes(shapes, objects.at),
        "label": index.labels(objects),
    }
    if objects.has("score"):
        columns["score"] = objects.column("score", NUMBER, optional=True)
    if objects.has("visibility"):
        columns["visibility"] = objects.column("visibility", NUMBER, optional=True)
    flags = {}
    # TAO's rules take no notice of these.
    if index.format != "tao":
        crowd, ignore = (objects.column(key, FLAG, optional=True) for key in ("iscrowd", "ignore"))
        columns["ignore"] = list(map(any, zip(crowd, ignore, strict=True)))
        if any(crowd):
            flags["crowd"] = list(map(bool, crowd))
    return Table(videos, range(1, len(objects) + 1), "masks" if index.masks else "xywh", columns, flags)


def _refuse_other_video(objects: Objects, videos: list[int], index: CocoIndex) -> None:
    given = objects.column("video_id", NAME, optional=True)
    if list(map(index.video_of.get, given)) == videos:
        return
    for row, stated in enumerate(given):
        if stated is not None and index.video_of.get(stated) != videos[row]:
            raise InputError(
                f'{objects.at(row)}: "video_id" is {stated!r:.60}, but its image is of another video, '
                f"{index.origins[videos[row]].title}."
            )


def _by_track(objects: Objects, index: CocoIndex, whose: str) -> Table:
    videos = objects.indices("video_id", index.video_of, f"{whose} videos")
    key = "segmentations" if index.masks else "bboxes"
    tracks = objects.column(key, LIST)
    owner: list[int] = []
    frames: list[int] = []
    for track, shapes in enumerate(tracks):
        if (length := index.origins[videos[track]].length) and len(shapes) != length:
            raise InputError(
                f'{objects.at(track)}: "{key}" has {len(shapes):,} entries, but the video has {length:,} frames. '
                "Give one for each frame, with null where the object is absent."
            )
        # A track that is in no frame still counts in Track mAP, so a row stands in for it.
        seen = [frame for frame, shape in enumerate(shapes) if shape] or [-1]
        frames += seen
        owner += [track] * len(seen)
        limits.refuse_past(limits.LOOSE_ROWS, len(frames), "shapes", objects.at(track))

    def each_row(column: Sequence[Any]) -> list[Any]:
        return [column[track] for track in owner]

    def at(row: int) -> str:
        return f"{objects.at(owner[row])}, frame {frames[row]}"

    sizes = each_row([index.origins[video].image_size for video in videos])
    shapes = [
        tracks[track][frame] if frame >= 0 else _nothing(size, index.masks)
        for track, frame, size in zip(owner, frames, sizes, strict=True)
    ]
    columns = {
        "frame": frames,
        "ids": each_row(_track_ids(objects, videos)),
        "shapes": _masks(shapes, sizes, at) if index.masks else _boxes(shapes, at),
        "label": each_row(index.labels(objects)),
    }
    if objects.has("score"):
        columns["score"] = each_row(objects.column("score", NUMBER, optional=True))
    # TrackEval measures a result's masks, and takes the ground truth's word.
    stated: list[Any] = (
        objects.column("areas", LIST, optional=True) if objects.has("iscrowd") else [None] * len(objects)
    )
    areas = [
        stated[track][frame] or 0 if 0 <= frame < len(stated[track] or ()) else None
        for track, frame in zip(owner, frames, strict=True)
    ]
    Objects([{}] * len(owner), at).require(areas, NUMBER, "an area", optional=True)
    crowd = each_row(objects.column("iscrowd", FLAG, optional=True))
    places = [track + 1 for track in owner]
    form: str = "masks" if index.masks else "xywh"
    return Table(each_row(videos), places, form, columns, {"crowd": crowd}, {"area": areas})


def _track_ids(objects: Objects, videos: list[int]) -> Sequence[Any]:
    """Each object is a track, whatever it is called. Results have no ids, and are numbered from 1."""
    ids = [item.get("id") for item in objects.items]
    usable = all(type(each) is int and each >= 0 for each in ids)
    return ids if usable and len(set(zip(videos, ids, strict=True))) == len(ids) else range(1, len(ids) + 1)


def _nothing(size: tuple[int, int] | None, as_mask: bool) -> Any:
    width, height = size or (1, 1)
    return {"size": [height, width], "counts": [height * width]} if as_mask else [0, 0, 0, 0]


def _without_stand_ins(rows: Rows) -> Rows:
    seen = rows.frame >= 0
    if seen.all():
        return rows
    facts = {**rows.origin.facts, NEVER_SEEN: rows.where(~seen)}
    return replace(rows.where(seen), origin=replace(rows.origin, facts=facts))


def _boxes(shapes: list[Any], at: Callable[[int], str]) -> list[Any]:
    require_numbers(shapes, 4, _BOX, at)
    return shapes


def _masks(shapes: list[Any], sizes: Sequence[Any], at: Callable[[int], str]) -> list[Any]:
    return [
        filled(shape, sizes[row], at(row)) if isinstance(shape, list) else shape
        for row, shape in enumerate(shapes)
    ]
