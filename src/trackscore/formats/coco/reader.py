"""COCO-video, TAO and YouTube-VIS: a file of annotations, or a list of results that refer to one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import ONE_OF_MANY
from trackscore.formats.coco.annotations import has_masks, read_annotations
from trackscore.formats.coco.index import (
    ANNOTATED,
    BELOW_ONE,
    CLASS_IDS,
    INDEX,
    LISTED,
    MERGED_FROM,
    UNANNOTATED,
    CocoIndex,
    read_index,
)
from trackscore.formats.coco.results import result_rows
from trackscore.formats.files.json_document import NAME, Objects
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.json_lines import read_json_lines
from trackscore.formats.tools.cvat.coco import as_coco_video, has_cvat_tracks, with_cvat_details
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows


def coco_videos(document: Any, path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    if not isinstance(document, dict):
        raise InputError(f'{path}: expected an object with "videos", "annotations" and "categories".')
    if not has_cvat_tracks(document):
        return _videos(document, read_index(document, str(path)), path, options)
    video = as_coco_video(document, path)
    # Results that refer to these images then share CVAT's frame numbers.
    index = replace(read_index(video, str(path)), format="cvat")
    return {
        name: with_cvat_details(rows, video) for name, rows in _videos(video, index, path, options).items()
    }


def _videos(
    document: dict[str, Any], index: CocoIndex, path: InputPath, options: ReadOptions
) -> dict[str, Rows]:
    objects = Objects.numbered(document.get("annotations"), str(path), "annotation")
    index = replace(index, masks=has_masks(objects, options))
    origins = truth_origins(index, objects.column("category_id", NAME, optional=True))
    return by_title(read_annotations(objects, index, origins, options, "the file's"))


def truth_origins(index: CocoIndex, category_ids: Sequence[Any]) -> list[Origin]:
    """With what rules need to know of the classes, given each annotation's category."""
    listed = frozenset(index.classes)
    annotated = listed.intersection(map(index.class_of.get, set(category_ids)))
    # The ids that were merged into another come after the file's own.
    class_ids = dict(zip(index.classes, index.class_of, strict=False))
    merged = {each for each, name in index.class_of.items() if class_ids[name] != each}
    facts: dict[str, Any] = {LISTED: listed, ANNOTATED: annotated, CLASS_IDS: class_ids}
    facts[MERGED_FROM] = {number: each for number, each in enumerate(category_ids, 1) if each in merged}
    origins = [replace(each, facts={**each.facts, **facts}) for each in index.origins]
    unannotated = tuple(name for name in index.classes if name not in annotated)
    first = min(range(len(origins)), key=lambda video: origins[video].title)
    origins[first] = replace(
        origins[first], facts={**origins[first].facts, INDEX: index, UNANNOTATED: unannotated}
    )
    return origins


def read_results(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    """Every video of the ground truth is there, with no rows if the file does not mention it."""
    index = options.truth.get(INDEX)
    if index is None:
        try:
            return read_json_lines(path, options)
        except InputError as error:
            raise InputError(
                f"{error} If these are COCO-style results, they can be read only as the prediction, with the "
                "file of annotations whose ids they use as the ground truth."
            ) from None
    videos = result_rows(path, index, result_origins(index, path, "result number"), options)
    return results_by_title(videos, index)


def results_by_title(videos: list[Rows], index: CocoIndex) -> dict[str, Rows]:
    below_one = _first_track(videos) if index.format == "youtube-vis" else _unshared_below_one(videos)
    return by_title(
        [
            replace(rows, origin=replace(rows.origin, facts={**rows.origin.facts, BELOW_ONE: frozenset(ids)}))
            for rows, ids in zip(videos, below_one, strict=True)
        ]
    )


def _first_track(videos: list[Rows]) -> list[list[str]]:
    """TrackEval numbers YouTube-VIS's results from 0, video by video."""
    first = next((rows for rows in by_title(videos).values() if len(rows.ids.values)), None)
    return [rows.ids.texts()[: rows is first] for rows in videos]


def _unshared_below_one(videos: list[Rows]) -> list[list[str]]:
    """TrackEval keeps TAO's ids, but gives new and higher ones to those that several videos share."""
    low = [[text for text in rows.ids.texts() if text == "0" or text[0] == "-"] for rows in videos]
    uses = Counter(text for texts in low for text in texts)
    return [[text for text in texts if uses[text] == 1] for texts in low]


def result_origins(index: CocoIndex, path: InputPath, unit: str) -> list[Origin]:
    origin = Origin(str(path), unit, index.format, facts={ONE_OF_MANY: True})
    return [replace(origin, title=video.title) for video in index.origins]


def by_title(videos: list[Rows]) -> dict[str, Rows]:
    """In TrackEval's order, which ranks the tracks of equal scores in Track mAP."""
    return {rows.origin.title: rows for rows in sorted(videos, key=lambda rows: rows.origin.title)}
