"""A submission to nuScenes' tracking task: {"meta": {...}, "results": {sample token: [box, ...]}}."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Floats, Ints
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import ONE_OF_MANY
from trackscore.formats.files.json_document import LIST, NAME, NUMBER, TEXT, Objects, require_numbers
from trackscore.formats.files.json_pieces import Joints, read_pieces
from trackscore.formats.files.paths import InputPath
from trackscore.formats.nuscenes.boxes import scene_origin, upright, written_boxes
from trackscore.formats.nuscenes.facts import META, POINTS, SAMPLES, SPLIT, Samples
from trackscore.formats.nuscenes.splits import split_of
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.building import build_rows
from trackscore.tracks.duplicates import settle_duplicates
from trackscore.tracks.names import Names
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import counted, listed, quoted

_BETWEEN_SAMPLES = Joints(re.compile(rb'\](?=\s*(,)\s*"[^"]+"\s*:\s*\[\s*[{\]])'), b'{"results":{', b"}}")
_NO_SCORE = -1.0  # as in the devkit


class _Sample(NamedTuple):
    ids: list[Any]
    label: Ints  # into the file's names of classes
    boxes: Floats
    score: Floats
    points: Floats


def read_results(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    return _scenes(meta_and_samples(path), options, str(path))


def meta_and_samples(path: InputPath) -> Iterator[tuple[Any, dict[str, Any]]]:
    """The file in pieces: "meta", or None where another piece holds it, and some samples' lists by token."""
    where = str(path)
    for piece in read_pieces(path, _BETWEEN_SAMPLES, "results"):
        if not isinstance(piece, dict) or not isinstance(piece.get("results"), dict):
            raise InputError(
                f'{where}: expected "results", an object with a list of boxes for each sample token.'
            )
        yield piece.get("meta"), piece["results"]


def is_submission(given: Any) -> bool:
    return isinstance(given, Mapping) and "meta" in given and isinstance(given.get("results"), Mapping)


def read_submission(given: Mapping[str, Any], options: ReadOptions, where: str) -> dict[str, Rows]:
    """One that is in memory, and so may hold tuples, arrays and NumPy's numbers."""
    pieces = ((None, {token: _as_in_json(boxes)}) for token, boxes in given["results"].items())
    return _scenes([(_as_in_json(given["meta"]), {}), *pieces], options, where)


def _scenes(
    pieces: Iterable[tuple[Any, dict[str, Any]]], options: ReadOptions, where: str
) -> dict[str, Rows]:
    index: Samples | None = options.truth.get(SAMPLES)
    if index is None:
        raise InputError(
            f"{where}: these are results for nuScenes, which only the data set's tables put into scenes and frames. "
            "Give them as the prediction, with the folder of the tables, such as v1.0-trainval, as the ground truth."
        )
    meta, classes, samples, boxes = None, dict[str, int](), dict[str, _Sample](), 0
    for its_meta, listings in pieces:
        meta = meta if its_meta is None else its_meta
        for token, listing in listings.items():
            samples[token] = _sample(Objects.numbered(listing, f"{where}, sample {token}", "box"), classes)
            boxes += len(listing)
        limits.refuse_past(limits.ROWS, boxes, "boxes", where)
    require_meta(meta, where)
    scenes = _whole_scenes(samples, index, where)
    require_boxes(boxes, where)
    facts = {ONE_OF_MANY: True, META: meta, SPLIT: split_of(frozenset(scenes), index)}
    labels = Names.of(np.array(list(classes), dtype=object))
    return {
        name: _rows(
            [samples.pop(token) for token in index.of_scene[name]],
            labels,
            scene_origin(where, name, index.of_scene[name], facts),
            options,
        )
        for name in scenes
    }


def _sample(boxes: Objects, classes: dict[str, int]) -> _Sample:
    refuse_detections(boxes)
    # Neither changes a score, but nuScenes refuses a box that lacks them.
    boxes.column("sample_token", TEXT)
    require_velocities(boxes)
    names = boxes.column("tracking_name", TEXT)
    for name in dict.fromkeys(names):
        classes.setdefault(name, len(classes))
    points = boxes.column("num_pts", NUMBER, optional=True)
    return _Sample(
        boxes.column("tracking_id", NAME),
        np.fromiter(map(classes.__getitem__, names), np.int64, len(names)),
        upright(written_boxes(boxes)),
        tracking_scores(boxes),
        # The devkit drops a fraction.
        np.array([-1 if each is None else float(not -1 < each < 1) for each in points], dtype=np.float64),
    )


def require_meta(meta: Any, where: str) -> None:
    if not isinstance(meta, dict):
        raise InputError(
            f'{where}: there is no object "meta" beside "results", and nuScenes refuses a file without it. Add '
            '"meta": {"use_camera": false, "use_lidar": true, "use_radar": false, "use_map": false, '
            '"use_external": false}, with what your tracker uses.'
        )


def require_boxes(boxes: int, where: str) -> None:
    if not boxes:
        raise InputError(f"{where}: no sample has a box, and nuScenes refuses such results.")


def refuse_detections(boxes: Objects) -> None:
    if len(boxes) and "detection_name" in boxes.items[0] and "tracking_id" not in boxes.items[0]:
        raise InputError(
            f'{boxes.at(0)}: this is a detection, with "detection_name" and no "tracking_id". Run a tracker on '
            "these results, and give its output."
        )


def require_velocities(boxes: Objects) -> None:
    require_numbers(boxes.column("velocity", LIST), 2, '2 numbers as "velocity"', boxes.at)


def tracking_scores(boxes: Objects) -> Floats:
    given = [box.get("tracking_score", _NO_SCORE) for box in boxes.items]
    scores = np.fromiter(map(_number, given), np.float64, len(given))
    if not (finite := np.isfinite(scores)).all():
        index = int(finite.argmin())
        raise InputError(
            f'{boxes.at(index)}: "tracking_score" must be a finite number; found {quoted(given[index])}.'
        )
    return scores


def _number(given: Any) -> float:
    try:
        return float(given)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _whole_scenes(samples: Mapping[str, _Sample], index: Samples, where: str) -> list[str]:
    """The scenes of these samples. Each must be there in full."""
    scene_of = {token: name for name, tokens in index.of_scene.items() for token in tokens}
    if unknown := [token for token in samples if token not in scene_of]:
        raise InputError(
            f"{where}: the tables in {index.folder} lack {len(unknown):,} of its {counted(len(samples), 'sample')}: "
            f"{listed(map(quoted, unknown), 2)}. Give the tables of the version that was tracked, such as "
            "v1.0-trainval for val, or remove those samples."
        )
    scenes = sorted({scene_of[token] for token in samples})
    if missing := [token for name in scenes for token in index.of_scene[name] if token not in samples]:
        named = listed((f"{token} of {scene_of[token]}" for token in missing), 2)
        raise InputError(
            f"{where}: there are no results for {counted(len(missing), 'sample')}: {named}. Every sample of a scene "
            "must be listed, with [] if nothing was found in it. Or remove the scene's other samples."
        )
    return scenes


def _rows(samples: list[_Sample], labels: Names, origin: Origin, options: ReadOptions) -> Rows:
    frame = np.arange(len(samples), dtype=np.int32).repeat([len(each.ids) for each in samples])
    ids, label, boxes, score, points = zip(*samples, strict=True)
    flags: dict[str, NDArray[Any]] = {POINTS: np.concatenate(points)}
    rows = build_rows(
        origin,
        frame=frame,
        ids=_ids([name for of_sample in ids for name in of_sample]),
        shapes=np.concatenate(boxes),
        form="boxes3d",
        score=np.concatenate(score),
        flags=flags,
        source_line=frame,
        duplicates="allow",
        copy=False,
    )
    return settle_duplicates(replace(rows, labels=labels.take(np.concatenate(label))), options.duplicates)


def _ids(given: list[Any]) -> NDArray[Any]:
    """Most trackers write numbers as text, and these need not be read one by one as names."""
    with suppress(TypeError, ValueError, OverflowError):
        if "".join(given).isdecimal():
            return np.fromiter(map(int, given), np.int64, len(given))
    return np.array(
        given, dtype=np.int64 if all(type(each) is int and abs(each) < 2**63 for each in given) else object
    )


def _as_in_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _as_in_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_in_json, value))
    return value.tolist() if hasattr(value, "tolist") else value
