"""The ground truth of every scene, from the tables of one version of the data set."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats, Ints
from trackscore.errors import InputError
from trackscore.formats.declaration import Children
from trackscore.formats.files.json_document import FLAG, LIST, TEXT, WHOLE, Objects, read_document
from trackscore.formats.files.json_pieces import BETWEEN_OBJECTS, read_pieces
from trackscore.formats.files.paths import InputPath
from trackscore.formats.nuscenes.boxes import rows_of_each, scene_origin, upright, vectors, written_boxes
from trackscore.formats.nuscenes.facts import DRIVE, POINTS, SAMPLES, Drive, Samples
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable
from trackscore.tracks.building import build_rows
from trackscore.tracks.names import Names
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows
from trackscore.wording import listed, quoted

ANNOTATIONS = "sample_annotation.json"
_OTHER_TABLES = (
    "scene",
    "sample",
    "instance",
    "category",
    "sample_data",
    "calibrated_sensor",
    "sensor",
    "ego_pose",
)
_UNREAD_TABLES = ("attribute", "log", "map", "visibility")
_OWN_SPLITS = "splits.json"
_RACK, _LIDAR = "static_object.bicycle_rack", "LIDAR_TOP"
_CLASS_OF = {
    **{f"vehicle.{name}": name for name in ("bicycle", "car", "motorcycle", "trailer", "truck")},
    **{f"vehicle.bus.{kind}": "bus" for kind in ("bendy", "rigid")},
    **{
        f"human.pedestrian.{kind}": "pedestrian"
        for kind in ("adult", "child", "construction_worker", "police_officer")
    },
}
_NOT_TRACKED = reason("untracked-category", "of categories that are not tracked")


def read_tables(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    """`path` is the table of annotations. The others lie beside it."""
    tables = _Tables(path)
    timeline = _Timeline.of(tables)
    instances = tables.whole("instance")
    categories = tables.whole("category")
    names = categories.column("name", TEXT)
    category = [
        names[at] for at in instances.indices("category_token", _by_token(categories), "category.json")
    ]
    tokens = np.array(instances.column("token", TEXT), dtype=object)
    sample, instance, points, boxes = _annotations(path, timeline.sample_of, _by_token(instances))
    label = np.array([_CLASS_OF.get(name, "") for name in category], dtype=object)
    is_tracked, is_rack = (label != "")[instance], np.array([name == _RACK for name in category])[instance]
    ego, frame = _ego_positions(tables, timeline), timeline.frame[sample]

    scenes, of_scene = {}, rows_of_each(timeline.scene[sample], len(timeline.samples))
    for (name, samples), held in zip(timeline.samples.items(), of_scene, strict=True):
        rows, racks = held[is_tracked[held]], held[is_rack[held]]
        drive = Drive(timeline.timestamps[samples], ego[samples], frame[racks], boxes[racks])
        origin = scene_origin(str(path), name, timeline.tokens_of(name), {DRIVE: drive})
        # Names are made of the few objects, and not of their many rows.
        objects, codes = np.unique(instance[rows], return_inverse=True)
        built = build_rows(
            replace(
                origin, skipped=((_NOT_TRACKED, len(held) - len(rows)),) if len(rows) < len(held) else ()
            ),
            frame=frame[rows],
            ids=codes,
            shapes=upright(boxes[rows]),
            form="boxes3d",
            flags={POINTS: points[rows]},
            source_line=frame[rows].astype(np.int32),
            duplicates=options.duplicates,
            copy=False,
        )
        codes = built.ids.column()
        scenes[name] = replace(
            built, ids=Names.of(tokens[objects]).take(codes), labels=Names.of(label[objects]).take(codes)
        )
    scenes = dict(sorted(scenes.items()))
    name, first = next(iter(scenes.items()))
    tokens_of = {scene: timeline.tokens_of(scene) for scene in scenes}
    index = Samples(
        tables.folder, tokens_of, tables.own_splits(), tuple(each.path for each in tables.files.values())
    )
    scenes[name] = replace(first, origin=replace(first.origin, facts={**first.origin.facts, SAMPLES: index}))
    return scenes


def is_side_table(file: InputPath, beside: Children) -> bool:
    return ANNOTATIONS in beside and file.stem in (*_OTHER_TABLES, *_UNREAD_TABLES)


class _Tables:
    def __init__(self, annotations: InputPath) -> None:
        self.folder = str(annotations).removesuffix(annotations.name).rstrip("/\\") or "."
        beside = (
            annotations.parent
            if annotations.member
            else InputPath(annotations.path.parent, is_folder=True)  # `parent` would make the path absolute
        )
        self.files = {name: file for name, file in beside.children().items() if file.suffix == ".json"}
        if lacking := [f"{name}.json" for name in _OTHER_TABLES if f"{name}.json" not in self.files]:
            raise InputError(
                f"{self.folder}: these tables of nuScenes lack {listed(lacking, most=8)}. Unpack all of the data "
                "set's metadata; its images and point clouds are not needed."
            )

    def whole(self, table: str) -> Objects:
        file = self.files[f"{table}.json"]
        return Objects.numbered(read_document(file), str(file), "record")

    def own_splits(self) -> dict[str, frozenset[str]]:
        if (file := self.files.get(_OWN_SPLITS)) is None:
            return {}
        splits = read_document(file)
        if not isinstance(splits, dict) or not all(
            isinstance(scenes, list) and all(isinstance(name, str) for name in scenes)
            for scenes in splits.values()
        ):
            raise InputError(
                f'{file}: expected each split with its scenes, as in {{"mine": ["scene-0103"]}}.'
            )
        return {name: frozenset(scenes) for name, scenes in splits.items()}


@immutable
class _Timeline:
    """The arrays have a value for each record of sample.json."""

    tokens: list[str]
    sample_of: dict[str, int]
    scene: Ints
    frame: Ints
    timestamps: Ints
    samples: dict[str, Ints]  # of each scene, in time order

    @classmethod
    def of(cls, tables: _Tables) -> "_Timeline":
        scenes, samples = tables.whole("scene"), tables.whole("sample")
        names = scenes.index_by(scenes.column("name", TEXT), "name")
        scene = np.array(samples.indices("scene_token", _by_token(scenes), "scene.json"), dtype=np.int64)
        timestamps = _integers(samples, "timestamp")
        samples.index_by(zip(scene.tolist(), timestamps.tolist(), strict=True), "scene and timestamp")
        in_order = [held[timestamps[held].argsort()] for held in rows_of_each(scene, len(names))]
        frame = np.empty(len(samples), dtype=np.int64)
        for held in in_order:
            frame[held] = np.arange(len(held))
        of_scene = dict(zip(names, in_order, strict=False))
        return cls(samples.column("token", TEXT), _by_token(samples), scene, frame, timestamps, of_scene)

    def tokens_of(self, scene: str) -> tuple[str, ...]:
        return tuple(self.tokens[at] for at in self.samples[scene].tolist())


def _annotations(
    path: InputPath, sample_of: dict[str, int], instance_of: dict[str, int]
) -> tuple[Ints, Ints, Ints, Floats]:
    """Each one's sample, instance, number of points and box."""
    pieces = [
        (
            np.array(records.indices("sample_token", sample_of, "sample.json"), dtype=np.int64),
            np.array(records.indices("instance_token", instance_of, "instance.json"), dtype=np.int64),
            _integers(records, "num_lidar_pts") + _integers(records, "num_radar_pts"),
            written_boxes(records),
        )
        for records in _in_pieces(path, "annotations")
    ]
    sample, instance, points, boxes = map(np.concatenate, zip(*pieces, strict=True))
    if not len(sample):
        raise InputError(
            f"{path}: there are no annotations. Those of v1.0-test are withheld, and only nuScenes' server scores "
            "it. For the val split, give v1.0-trainval."
        )
    return sample, instance, points, boxes


def _ego_positions(tables: _Tables, timeline: _Timeline) -> Floats:
    """(samples, 2) where the vehicle was at each sample's key frame of the top lidar."""
    sensors, mounted = tables.whole("sensor"), tables.whole("calibrated_sensor")
    channels = sensors.column("channel", TEXT)
    is_lidar = (
        channels[at] == _LIDAR for at in mounted.indices("sensor_token", _by_token(sensors), "sensor.json")
    )
    lidars = set(compress(mounted.column("token", TEXT), is_lidar))
    data, poses = tables.files["sample_data.json"], tables.files["ego_pose.json"]
    pose_of: dict[str, str] = {}
    for records in _in_pieces(data, "sensor records"):
        of_lidar = _some(records, map(lidars.__contains__, records.column("calibrated_sensor_token", TEXT)))
        keys = _some(of_lidar, of_lidar.column("is_key_frame", FLAG))
        pose_of.update(
            zip(keys.column("sample_token", TEXT), keys.column("ego_pose_token", TEXT), strict=True)
        )
    wanted, position_of = set(pose_of.values()), dict[str, list[float]]()
    for records in _in_pieces(poses, "poses"):
        used = _some(records, map(wanted.__contains__, records.column("token", TEXT)))
        positions = vectors(used.column("translation", LIST), "translation", 3, used.at)[:, :2].tolist()
        position_of |= dict(zip(used.column("token", TEXT), positions, strict=True))
    for token in timeline.tokens:
        if token not in pose_of:
            raise InputError(
                f"{data}: sample {token} has no key frame of {_LIDAR}, which tells where the vehicle is. "
                "Use the data set's whole table, even for a tracker that uses only cameras."
            )
        if pose_of[token] not in position_of:
            raise InputError(
                f"{poses}: there is no pose {quoted(pose_of[token])}, which sample {token} needs."
            )
    return np.array([position_of[pose_of[token]] for token in timeline.tokens])


def _in_pieces(file: InputPath, noun: str) -> Iterator[Objects]:
    before = 0
    for piece in read_pieces(file, BETWEEN_OBJECTS, noun):
        if not isinstance(piece, list):
            raise InputError(f"{file}: expected a list with an object for each record.")
        yield Objects(piece, partial(_record_at, file, before))
        before += len(piece)
        limits.refuse_past(limits.ROWS, before, "records", str(file))


def _record_at(file: InputPath, before: int, index: int) -> str:
    return f"{file}, record number {before + index + 1}"


def _some(records: Objects, chosen: Iterable[Any]) -> Objects:
    places = list(compress(range(len(records)), chosen))
    return Objects([records.items[at] for at in places], lambda index: records.at(places[index]))


def _by_token(records: Objects) -> dict[str, int]:
    return records.index_by(records.column("token", TEXT), "token")


def _integers(records: Objects, key: str) -> Ints:
    values = records.column(key, WHOLE)
    if values and not -limits.FRAME < min(values) <= max(values) < limits.FRAME:
        index = next(at for at, value in enumerate(values) if abs(value) >= limits.FRAME)
        raise InputError(
            f'{records.at(index)}: "{key}" must lie within ±2^62; found {quoted(values[index])}.'
        )
    return np.array(values, dtype=np.int64)
