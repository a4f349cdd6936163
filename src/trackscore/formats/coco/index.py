"""The videos, images and categories of a COCO-style file, to which its annotations and results refer by id."""

from dataclasses import replace
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import with_frames
from trackscore.formats.files.json_document import LIST, NAME, TEXT, WHOLE, Objects
from trackscore.immutable import immutable
from trackscore.tracks.columns import Columns
from trackscore.tracks.origin import Origin
from trackscore.wording import storable

# Keys of `Origin.facts`. The index is on a file's first video alone, so that other jobs need not carry it.
INDEX = "index"
NEGATIVE = "negative"  # classes known to be absent from the video
NOT_EXHAUSTIVE = "not-exhaustive"  # classes of which only some objects are labelled
LISTED = "listed"  # every class of the file
CLASS_IDS = "class-ids"  # each class's id
MERGED_FROM = (
    "merged-from"  # by their numbers, the annotations of merged categories, with the id that they bear
)
RARE = "rare"  # classes whose "frequency" is "r", where the file gives frequencies
ANNOTATED = "annotated"  # classes with a track anywhere in the file
UNANNOTATED = "unannotated"  # the file's other classes, on its first video alone
BELOW_ONE = "below-one"  # the ids of the results' tracks that TrackEval would number 0 or less
NEVER_SEEN = "never-seen"  # `Rows` with one empty shape for each track that is in no frame


@immutable
class CocoIndex:
    format: str
    origins: list[Origin]  # of the videos, with their names as titles
    video_of: dict[Any, int]  # by id
    image_of: dict[Any, int]  # by id, into the next three
    image_video: list[int]
    image_frame: list[int]
    image_size: list[tuple[int, int] | None]  # width and height
    class_of: dict[Any, str]  # by id, with merged categories under the name that they were merged into
    classes: list[str]
    masks: bool = False  # whether its annotations were read as masks
    split: Any = None  # which begins the names of BURST's videos

    def labels(self, objects: Objects) -> list[str | None]:
        ids = objects.column("category_id", NAME, optional=True)
        return list(map({each: self.label(each) for each in set(ids)}.get, ids))

    def label(self, category_id: Any) -> str | None:
        return None if category_id is None else self.class_of.get(category_id) or f"category {category_id}"


def read_index(document: dict[str, Any], file: str) -> CocoIndex:
    if document.get("videos") is None:
        raise InputError(
            f'{file}: there is no list of "videos", so this is COCO for still images, not for tracks. '
            'Add "videos", with a "video_id" and a "frame_id" for each image and a "track_id" for each '
            'annotation. In CVAT, draw tracks and not shapes, or export as "CVAT for video".'
        )
    videos, images, categories = (
        Objects.numbered(document.get(key, []), file, noun)
        for key, noun in (("videos", "video"), ("images", "image"), ("categories", "category"))
    )
    if not len(videos):
        raise InputError(f'{file}: the list of "videos" is empty.')
    limits.refuse_past(limits.SEQUENCES, len(videos), "videos", file)
    video_of = videos.index_by(videos.column("id", NAME), '"id"')
    image_of = images.index_by(images.column("id", NAME), '"id"')
    image_video = images.indices("video_id", video_of, "the file's videos")
    frames = images.column("frame_index frame_id", WHOLE)
    images.index_by(zip(image_video, frames, strict=True), "frame")
    own_name, class_of = _classes(categories, file)
    classes = list(own_name.values())
    origin = Origin(file, "annotation number", _format(document, videos, images))
    origins = _origins(videos, origin, own_name)
    if categories.has("frequency"):
        rare = frozenset(
            name for name, each in zip(classes, categories.items, strict=True) if each.get("frequency") == "r"
        )
        origins = [replace(each, facts={**each.facts, RARE: rare}) for each in origins]
    listed: list[list[int]] = [[] for _ in origins]
    sizes = _sizes(images)
    for video, frame, size in zip(image_video, frames, sizes, strict=True):
        listed[video].append(frame)
        if size and not origins[video].image_size:
            origins[video] = replace(origins[video], image_size=size)
    origins = list(map(with_frames, origins, listed))
    return CocoIndex(
        origin.format, origins, video_of, image_of, image_video, frames, sizes, class_of, classes
    )


def _format(document: dict[str, Any], videos: Objects, images: Objects) -> str:
    if videos.has("neg_category_ids"):
        return "tao"
    # SA-Co borrows YouTube-VIS's layout, but its 50,000 phrases are not classes to average over.
    return "youtube-vis" if not len(images) and "video_np_pairs" not in document else "coco-video"


def _classes(categories: Objects, file: str) -> tuple[dict[Any, str], dict[Any, str]]:
    """Names by id, before and after categories are merged."""
    ids, given = categories.column("id", NAME), categories.column("name", NAME)
    categories.index_by(ids, '"id"')
    # Spelled as a column of labels will spell them.
    columns = Columns(Origin(file, "category number"), np.arange(1, len(ids) + 1, dtype=np.int32))
    names = columns.names([storable(str(name)) for name in given], "name")
    classes = [
        names.text(row) if names.codes[row] >= 0 else f"category {ids[row]}" for row in range(len(ids))
    ]
    class_of = dict(zip(ids, classes, strict=True))
    for row, merged in enumerate(categories.column("merged", LIST, optional=True)):
        if merged:
            absorbed = Objects.numbered(merged, categories.at(row), "merged category").column("id", NAME)
            class_of |= dict.fromkeys(absorbed, classes[row])
    return dict(zip(ids, classes, strict=True)), class_of


def _origins(videos: Objects, origin: Origin, class_of: dict[Any, str]) -> list[Origin]:
    files = videos.column("file_names", LIST, optional=True)
    videos.require([each[0] if each else None for each in files], TEXT, "a file's name", optional=True)
    named = zip(files, videos.column("name video_name file_name", NAME, True), videos.items, strict=True)
    # As TrackEval names them.
    names = [
        storable(
            held[0].split("/")[0] if held and "/" in held[0] else str(name or video["id"]).replace("/", "-")
        )
        or "video"
        for held, name, video in named
    ]
    videos.index_by(names, "name")
    stated = videos.column("length", WHOLE, optional=True)
    lengths = [len(held) if held else length for held, length in zip(files, stated, strict=True)]
    negative, partial = (
        _class_sets(videos, key, class_of) for key in ("neg_category_ids", "not_exhaustive_category_ids")
    )
    return [
        replace(
            origin,
            title=name,
            image_size=size,
            length=length if length and 0 < length < limits.FRAME else None,
            first_frame=0,
            facts={NEGATIVE: absent, NOT_EXHAUSTIVE: some},
        )
        for name, size, length, absent, some in zip(
            names, _sizes(videos), lengths, negative, partial, strict=True
        )
    ]


def _class_sets(videos: Objects, key: str, class_of: dict[Any, str]) -> list[frozenset[str]]:
    """TrackEval does not merge the categories in these lists."""
    lists = [each or () for each in videos.column(key, LIST, optional=True)]
    misfits = [next((each for each in ids if type(each) not in NAME.types), 0) for ids in lists]
    videos.require(misfits, NAME, f'each of "{key}"')
    return [frozenset(class_of[each] for each in ids if each in class_of) for ids in lists]


def _sizes(objects: Objects) -> list[tuple[int, int] | None]:
    """Only polygons need a size, so one that is unusable is refused there."""
    sides = ((item.get("width"), item.get("height")) for item in objects.items)
    return [
        (int(size[0]), int(size[1]))
        if all(type(side) in (int, float) and 1 <= side <= limits.MASK_SIDE for side in size)
        else None
        for size in sides
    ]
