"""A data set of the size and layout of nuScenes' v1.0-trainval, and results for its val split."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from trackscore.formats.nuscenes.splits import official_splits

_SAMPLES, _TAKES, _OBJECTS, _BOXES = 40, 77, 34, 500  # of a scene; and the others of a sample
_CATEGORIES = {
    "vehicle.car": "car",
    "human.pedestrian.adult": "pedestrian",
    "vehicle.truck": "truck",
    "vehicle.bus.rigid": "bus",
    "vehicle.trailer": "trailer",
    "vehicle.bicycle": "bicycle",
    "vehicle.motorcycle": "motorcycle",
}
_SHARES = (0.55, 0.25, 0.1, 0.025, 0.025, 0.025, 0.025)
_SCENE, _SAMPLE, _INSTANCE, _TAKE, _ANNOTATION, _OTHER = range(6)


def write(root: Path) -> tuple[Path, Path]:
    """850 scenes, 2.6 million records of sensors and of poses, 1.2 million annotations; 6,019 samples of 500 boxes."""
    splits, tables = official_splits(), root / "v1.0-trainval"
    names = [*sorted(splits["val"]), *sorted(splits["train"])]
    samples = [(scene, at) for scene in range(len(names)) for at in range(_SAMPLES + (scene < 19))]
    tables.mkdir()
    small = {
        "scene": [{"token": _token(_SCENE, at), "name": name} for at, name in enumerate(names)],
        "sample": [
            {
                "token": _token(_SAMPLE, *each),
                "scene_token": _token(_SCENE, each[0]),
                "timestamp": _time(*each),
            }
            for each in samples
        ],
        "category": [{"token": _token(_OTHER, at), "name": name} for at, name in enumerate(_CATEGORIES)],
        "instance": [
            {"token": _token(_INSTANCE, scene, at), "category_token": _token(_OTHER, int(kind))}
            for scene in range(len(names))
            for at, kind in enumerate(_objects(scene)[0])
        ],
        "sensor": [
            {"token": _token(_OTHER, at), "channel": f"CAM_{at}" if at else "LIDAR_TOP"} for at in range(12)
        ],
        "calibrated_sensor": [
            {"token": _token(_OTHER, at), "sensor_token": _token(_OTHER, at)} for at in range(12)
        ],
    }
    for name, records in small.items():
        (tables / f"{name}.json").write_text(json.dumps(records, indent=0))
    for name, records_of in (
        ("sample_data", _takes),
        ("ego_pose", _poses),
        ("sample_annotation", _annotations),
    ):
        _write_joined(
            tables / f"{name}.json", "[\n", (",\n".join(records_of(*each)) for each in samples), "\n]"
        )
    results = (
        f'"{_token(_SAMPLE, *each)}": [{", ".join(_boxes(*each))}]' for each in samples if each[0] < 150
    )
    _write_joined(root / "results.json", '{"meta": {"use_lidar": true}, "results": {', results, "}}")
    return tables, root / "results.json"


def _write_joined(path: Path, opening: str, parts: Iterable[str], closing: str) -> None:
    with path.open("w") as file:
        for at, part in enumerate(parts):
            file.write((",\n" if at else opening) + part)
        file.write(closing)


def _token(table: int, first: int, second: int = 0, third: int = 0) -> str:
    return f"a{table:07x}{first:08x}{second:08x}{third:08x}"


def _time(scene: int, at: int) -> int:
    return 1533151603547590 + 10**8 * scene + 500_000 * at


def _objects(scene: int) -> tuple[np.ndarray, np.ndarray]:
    """Each one's category, and its offset from the vehicle. They stand close enough to compete for predictions."""
    rng = np.random.default_rng(scene)
    return rng.choice(len(_SHARES), _OBJECTS, p=_SHARES), rng.uniform((-45, -12), (45, 12), (_OBJECTS, 2))


def _vehicle(at: int) -> np.ndarray:
    return np.array([600.1202137947669 + 2.5 * at, 1647.490776275174])


def _takes(scene: int, at: int) -> Iterator[str]:
    for take in range(_TAKES):
        token = _token(_TAKE, scene, at, take)
        yield (
            f'{{\n"token": "{token}",\n"sample_token": "{_token(_SAMPLE, scene, at)}",\n"ego_pose_token": "{token}",\n'
            f'"calibrated_sensor_token": "{_token(_OTHER, take % 12)}",\n"timestamp": {_time(scene, at) + take},\n'
            f'"fileformat": "pcd",\n"is_key_frame": {"true" if take < 12 else "false"},\n"height": 0,\n"width": 0,\n'
            f'"filename": "sweeps/LIDAR_TOP/n008-2018-08-01-15-16-36-0400__'
            f'LIDAR_TOP__{_time(scene, at) + take}.pcd.bin",\n'
            f'"prev": "{_token(_TAKE, scene, at, take + 1)}",\n"next": "{_token(_TAKE, scene, at, take + 2)}"\n}}'
        )


def _poses(scene: int, at: int) -> Iterator[str]:
    x, y = _vehicle(at).tolist()
    rest = (
        '"rotation": [\n-0.968669701688471,\n-0.004043399262151301,\n-0.007666594265959211,\n0.24820129589817977\n],\n'
        f'"translation": [\n{x},\n{y},\n0.0\n]\n}}'
    )
    for take in range(_TAKES):
        yield f'{{\n"token": "{_token(_TAKE, scene, at, take)}",\n"timestamp": {_time(scene, at) + take},\n{rest}'


def _annotations(scene: int, at: int) -> Iterator[str]:
    for number, (x, y) in enumerate((_objects(scene)[1] + _vehicle(at)).tolist()):
        token = _token(_ANNOTATION, scene, at, number)
        yield (
            f'{{\n"token": "{token}",\n"sample_token": "{_token(_SAMPLE, scene, at)}",\n'
            f'"instance_token": "{_token(_INSTANCE, scene, number)}",\n"visibility_token": "4",\n'
            f'"attribute_tokens": [\n"{_token(_OTHER, 0)}"\n],\n"translation": [\n{x:.3f},\n{y:.3f},\n0.8\n],\n'
            '"size": [\n1.921,\n4.647,\n1.778\n],\n'
            '"rotation": [\n-0.3495370229501109,\n0.0,\n0.0,\n-0.9369225526088982\n],\n'
            f'"prev": "{token}",\n"next": "{token}",\n"num_lidar_pts": {(at + number) % 9},\n"num_radar_pts": 0\n}}'
        )


def _boxes(scene: int, at: int) -> Iterator[str]:
    """Each object has a track that is sometimes lost or renamed, and a double. The others are short-lived clutter."""
    rng, (kinds, offsets) = np.random.default_rng([scene, at]), _objects(scene)
    number = np.arange(_BOXES)
    is_main, is_near = number < _OBJECTS, number < 2 * _OBJECTS
    near = offsets[number % _OBJECTS] + rng.normal(0, np.where(is_main, 0.3, 1.5)[:, None], (_BOXES, 2))
    near[is_main & (rng.random(_BOXES) < 0.08)] += 5
    places = np.where(is_near[:, None], near, rng.uniform(-45, 45, (_BOXES, 2))) + _vehicle(at)
    ids = number + _BOXES * ((at + number) // np.where(is_main, 25, 3))
    scores = np.where(is_main, 0.2 + 0.7 * (7 * ids % 31) / 31, 0) + rng.uniform(0, 0.3, _BOXES)
    labels, sample = list(_CATEGORIES.values()), _token(_SAMPLE, scene, at)
    columns = (places, ids, scores, kinds[number % _OBJECTS])
    for (x, y), track, score, kind in zip(*(column.tolist() for column in columns), strict=True):
        yield (
            f'{{"sample_token": "{sample}", "translation": [{x}, {y}, 0.8123456789012345], '
            '"size": [1.9210000038146973, 4.646999835968018, 1.777999997138977], '
            '"rotation": [-0.3495370229501109, -0.0040433992621513, -0.0076665942659592, -0.9369225526088982], '
            '"velocity": [0.1234567890123456, -1.234567890123456], '
            f'"tracking_id": "{track}", "tracking_name": "{labels[kind]}", "tracking_score": {score}}}'
        )
