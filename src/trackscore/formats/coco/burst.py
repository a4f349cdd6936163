"""BURST's JSON, in which both sides list their sequences, each with masks by frame and track."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import UNLISTED, Table
from trackscore.formats.coco.index import INDEX, CocoIndex, read_index
from trackscore.formats.coco.reader import by_title, result_origins, results_by_title, truth_origins
from trackscore.formats.coco.tao_categories import DISTRACTORS, MERGES
from trackscore.formats.files.json_document import (
    LIST,
    NAME,
    NUMBER,
    OBJECT,
    TEXT,
    WHOLE,
    Objects,
    read_document,
)
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable_value
from trackscore.tracks.origin import Origin
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows
from trackscore.wording import counted, quoted

_DISTRACTOR_CLASS = reason("distractor-class", "of distractor classes")
_UNLABELLED_FRAME = reason("unlabelled-frame", "in frames without labels")
_FRAME_NUMBER = re.compile(r"([0-9]{1,15})(?:\.jpg|\.png)?\Z")


@immutable_value
class _Mask:
    video: int  # its sequence's place in the file
    image: str
    frame: int
    track: str
    entry: dict[str, Any]
    category: Any  # of its track


def read_burst(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    return burst_videos(read_document(path), path, options)


def burst_videos(document: Any, path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    file = str(path)
    if not isinstance(document, dict):
        raise InputError(f'{file}: expected an object with a list of "sequences".')
    sequences = Objects.numbered(document.get("sequences"), file, "sequence")
    masks = list(_masks(sequences))
    index = options.truth.get(INDEX)
    if index is not None and index.format == "burst":
        return _results(document, sequences, masks, index, path, options)
    index = _index(document, sequences, masks, file)
    # A tracker's classes mean nothing in two of the three tasks, so only ground truth is without distractors.
    kept = [mask for mask in masks if not options.is_truth or mask.category not in DISTRACTORS]
    origins = truth_origins(index, [mask.category for mask in kept])
    origins = _with_skipped(origins, _DISTRACTOR_CLASS, masks, kept)
    return by_title(_rows(kept, index, origins, options))


def _masks(sequences: Objects) -> Iterator[_Mask]:
    images, frames = sequences.column("annotated_image_paths", LIST), sequences.column("segmentations", LIST)
    categories = sequences.column("track_category_ids", OBJECT, optional=True)
    limits.refuse_past(limits.LOOSE_ROWS, sum(map(len, frames)), "frames", sequences.at(0) if frames else "")
    for video, (paths, held, of_track) in enumerate(zip(images, frames, categories, strict=True)):
        where = sequences.at(video)
        if len(paths) != len(held):
            raise InputError(
                f'{where}: "segmentations" has {counted(len(held), "entry", "entries")}, but "annotated_image_paths" '
                f"has {len(paths):,}. Give one for each image, with {{}} where there is no mask."
            )
        for image, tracks in zip(paths, Objects.numbered(held, where, "frame").items, strict=True):
            frame = _frame(image, where)
            for track, entry in tracks.items():
                if not isinstance(entry, dict):
                    raise InputError(f'{where}, {image}, track {track}: expected an object with an "rle".')
                category = entry.get("category_id", (of_track or {}).get(track))
                if (isinstance(category, str) and category.isdecimal()) or (
                    isinstance(category, float) and category.is_integer()
                ):
                    category = int(category)
                if type(category) not in (int, type(None)):
                    raise InputError(
                        f"{where}, track {track}: a category's id must be a whole number; found {quoted(category)}."
                    )
                yield _Mask(video, image, frame, track, entry, category)


def _frame(image: Any, where: str) -> int:
    if not (isinstance(image, str) and (number := _FRAME_NUMBER.search(image))):
        raise InputError(
            f"{where}: an image's name must end in its frame's number, as frame0031.jpg does; found {quoted(image)}."
        )
    return int(number[1])


def _names(sequences: Objects, split: Any) -> list[str]:
    """As TrackEval names them."""
    parts = zip(sequences.column("dataset", NAME), sequences.column("seq_name", NAME), strict=True)
    names = [
        "-".join(str(part) for part in (split, *own) if part is not None).replace("/", "-") for own in parts
    ]
    sequences.index_by(names, "name")
    return names


def _index(document: dict[str, Any], sequences: Objects, masks: list[_Mask], file: str) -> CocoIndex:
    """That of the same videos in TAO's layout."""
    if not len(sequences):
        raise InputError(f'{file}: the list of "sequences" is empty.')
    for side in ("width", "height"):
        sequences.column(side, WHOLE)
    names = _names(sequences, document.get("split"))
    videos = [{"id": video, **item, "name": names[video]} for video, item in enumerate(sequences.items)]
    frames = [
        (video, _frame(image, ""))
        for video, item in enumerate(sequences.items)
        for image in item["annotated_image_paths"]
    ]
    images = [
        {"id": at, "video_id": videos[video]["id"], "frame_index": frame}
        for at, (video, frame) in enumerate(frames)
    ]
    given = Objects.numbered(document.get("categories", []), file, "category")
    name_of = dict(zip(given.column("id", WHOLE), given.column("name", NAME), strict=True))
    ids = sorted({*name_of, *MERGES, *(mask.category for mask in masks if mask.category is not None)})
    categories = [
        {
            "id": each,
            "name": name_of.get(each, f"category {each}"),
            "merged": [{"id": other} for other in MERGES.get(each, ())],
        }
        for each in ids
    ]
    index = read_index({"videos": videos, "images": images, "categories": categories}, file)
    origins = [replace(each, unit="mask number", format="burst") for each in index.origins]
    return replace(index, format="burst", origins=origins, masks=True, split=document.get("split"))


def _results(
    document: dict[str, Any],
    sequences: Objects,
    masks: list[_Mask],
    index: CocoIndex,
    path: InputPath,
    options: ReadOptions,
) -> dict[str, Rows]:
    """Every video of the ground truth is there, with the masks of the frames that it labels."""
    if index.split is None and document.get("split") is not None:
        raise InputError(
            f'{path}: it has a "split", but the ground truth has none. Check that the ground truth is given first.'
        )
    if document.get("split", index.split) != index.split:
        raise InputError(
            f'{path}: its "split" is {quoted(document["split"])}, but the ground truth\'s is {quoted(index.split)}.'
        )
    place = {origin.title: video for video, origin in enumerate(index.origins)}
    names = _names(sequences, index.split)
    if names and place.keys().isdisjoint(names):
        raise InputError(
            f"{sequences.at(0)}: the ground truth has no {names[0]}, nor any other of these sequences."
        )
    labelled = set(zip(index.image_video, index.image_frame, strict=True))
    known = [replace(mask, video=place[names[mask.video]]) for mask in masks if names[mask.video] in place]
    kept = [mask for mask in known if (mask.video, mask.frame) in labelled]
    origins = _with_skipped(result_origins(index, path, "mask number"), _UNLABELLED_FRAME, known, kept)
    videos = results_by_title(_rows(kept, index, origins, options), index)
    # Those that the ground truth lacks have no rows, and are there only to be named in a warning.
    nothing = next(iter(videos.values())).take(np.arange(0))
    for name in videos.keys() - names:
        videos[name] = replace(videos[name], origin=replace(videos[name].origin, facts={UNLISTED: True}))
    return videos | {name: nothing for name in names if name not in place}


def _with_skipped(origins: list[Origin], why: str, masks: list[_Mask], kept: list[_Mask]) -> list[Origin]:
    dropped = Counter(mask.video for mask in masks) - Counter(mask.video for mask in kept)
    return [
        replace(each, skipped=((why, dropped[video]),)) if dropped[video] else each
        for video, each in enumerate(origins)
    ]


def _rows(masks: list[_Mask], index: CocoIndex, origins: list[Origin], options: ReadOptions) -> list[Rows]:
    def at(row: int) -> str:
        mask = masks[row]
        return f"{origins[mask.video].name}, {origins[mask.video].title}, {mask.image}, track {mask.track}"

    entries = Objects([mask.entry for mask in masks], at)
    sizes = [(each.image_size or (0, 0))[::-1] for each in index.origins]
    columns: dict[str, list[Any]] = {
        "frame": [mask.frame for mask in masks],
        "ids": [mask.track for mask in masks],
        "shapes": [
            {"size": sizes[mask.video], "counts": rle}
            for mask, rle in zip(masks, entries.column("rle", TEXT), strict=True)
        ],
        "label": [index.label(mask.category) for mask in masks],
    }
    if not options.is_truth:
        columns["score"] = [
            1 if each is None else each for each in entries.column("score", NUMBER, optional=True)
        ]
    return Table([mask.video for mask in masks], range(1, len(masks) + 1), "masks", columns).split(
        origins, options
    )
