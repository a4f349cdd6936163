"""MMTracking's raw results: for each image and each class, rows of id, corners and score, and perhaps masks."""

from typing import Any

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import Table
from trackscore.formats.coco.index import INDEX, CocoIndex
from trackscore.formats.coco.reader import by_title, result_origins
from trackscore.formats.files.json_document import read_document, require_numbers
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows


def read_mmtracking(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    document, index = read_document(path), options.truth.get(INDEX)
    images, classes, rows = _flattened(document, "track_bboxes", path)
    described = "[id, left, top, right, bottom, score]"
    require_numbers(rows, 6, described, lambda row: f"{path}, image number {images[row] + 1}")
    shapes, masks = [row[1:5] for row in rows], index.masks if index else options.shapes == Masks.kind
    if masks:
        *owners, shapes = _flattened(document, "track_masks", path)
        if owners != [images, classes]:
            raise InputError(f'{path}: "track_masks" must have a mask for each row of "track_bboxes".')
    if index is None:
        origins = [Origin(str(path), "image number", "mmtracking", first_frame=0)]
        order = [(0, frame) for frame in range(len(document["track_bboxes"]))]
    else:
        origins, order = result_origins(index, path, "image number"), _in_order(index, document, path)
    names = dict(enumerate(index.classes if index else ()))
    columns = {
        "frame": [order[image][1] for image in images],
        "ids": [row[0] for row in rows],
        "shapes": shapes,
        "score": [row[5] for row in rows],
        "label": [names.get(number, number) for number in classes],
    }
    videos, places = [order[image][0] for image in images], [image + 1 for image in images]
    return by_title(Table(videos, places, "masks" if masks else "xyxy", columns).split(origins, options))


def _in_order(index: CocoIndex, document: dict[str, Any], path: InputPath) -> list[tuple[int, int]]:
    """The video and frame of each image, in the order in which MMTracking goes through them."""
    order, given = (
        sorted(zip(index.image_video, index.image_frame, strict=True)),
        len(document["track_bboxes"]),
    )
    if given != len(order):
        raise InputError(
            f"{path}: there are results for {given:,} images, but the ground truth has {len(order):,}."
        )
    return order


def _flattened(document: dict[str, Any], key: str, path: InputPath) -> tuple[list[int], list[int], list[Any]]:
    """The image, the class and the content of each row."""
    if not (isinstance(document, dict) and isinstance(document.get(key), list)):
        raise InputError(f'{path}: "{key}" must be a list with an entry for each image.')
    images, classes, rows = [], [], []
    for image, by_class in enumerate(document[key]):
        if not isinstance(by_class, list) or not all(isinstance(held, list) for held in by_class):
            raise InputError(f'{path}, image number {image + 1}: "{key}" must hold a list for each class.')
        for number, held in enumerate(by_class):
            images += [image] * len(held)
            classes += [number] * len(held)
            rows += held
    limits.refuse_past(limits.LOOSE_ROWS, len(rows), "rows", str(path))
    return images, classes, rows
