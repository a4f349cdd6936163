"""Small data sets in nuScenes' layout, which its devkit opens too, and results for them."""

import json
import math
import random
from dataclasses import dataclass, field
from hashlib import md5

META = {"use_camera": False, "use_lidar": True, "use_radar": False, "use_map": False, "use_external": False}
MINI_VAL = ("scene-0103", "scene-0916")
RACK = "static_object.bicycle_rack"
CLASS_OF = {
    "vehicle.car": "car",
    "vehicle.truck": "truck",
    "vehicle.bus.bendy": "bus",
    "vehicle.bicycle": "bicycle",
    "vehicle.motorcycle": "motorcycle",
    "human.pedestrian.adult": "pedestrian",
    "human.pedestrian.child": "pedestrian",
}
START = (600.0, 1600.0)  # of the vehicle, which moves 1 m along x in each sample


def token(*parts):
    return md5(repr(parts).encode()).hexdigest()


def turned(yaw):
    return [math.cos(yaw / 2), 0.0, 0.0, math.sin(yaw / 2)]


@dataclass
class Drives:
    """Positions are given from the vehicle's start."""

    scenes: tuple = MINI_VAL
    frames: int = 6
    annotations: list = field(default_factory=list)
    categories: dict = field(default_factory=dict)  # by instance token
    results: dict = field(init=False)

    def __post_init__(self):
        self.results = {token(scene, at): [] for scene in self.scenes for at in range(self.frames)}

    def true(self, scene, frame, name, x, y, z=0.0, category="vehicle.car", points=5, **box):
        self.categories[token(scene, name, "instance")] = category
        self.annotations.append(
            {
                "token": token(len(self.annotations)),
                "instance_token": token(scene, name, "instance"),
                "attribute_tokens": [],
                "prev": "",
                "next": "",
                "num_lidar_pts": points // 2,
                "num_radar_pts": points - points // 2,
                **_box(scene, frame, x, y, z),
                **box,
            }
        )

    def predicted(self, scene, frame, name, x, y, z=0.0, label="car", score=0.5, **box):
        tracked = {"tracking_id": name, "tracking_name": label, "tracking_score": score}
        self.results[token(scene, frame)].append(
            _box(scene, frame, x, y, z) | {"velocity": [0, 0]} | tracked | box
        )

    def submission(self):
        return {"meta": META, "results": self.results}

    def write(self, root, version="v1.0-mini"):
        """The data set's root and the results file."""
        (root / "sets" / version).mkdir(parents=True, exist_ok=True)
        for name, records in self._tables().items():
            (root / "sets" / version / f"{name}.json").write_text(json.dumps(records, indent=0))
        (root / "results.json").write_text(json.dumps(self.submission()))
        return root / "sets", root / "results.json"

    def _tables(self):
        places = [(scene, at) for scene in self.scenes for at in range(self.frames)]
        # The lidar's key frame lies between a camera's and a sweep, which have other poses.
        takes = [
            (*place, *take)
            for place in places
            for take in (("CAM", True, 9), ("LIDAR_TOP", True, 0), ("LIDAR_TOP", False, -9))
        ]
        return {
            "scene": [
                {
                    "token": token(name),
                    "name": name,
                    "first_sample_token": token(name, 0),
                    "last_sample_token": token(name, self.frames - 1),
                }
                for name in self.scenes
            ],
            "sample": [
                {
                    "token": token(scene, at),
                    "scene_token": token(scene),
                    "timestamp": 1533151603000000 + 500_000 * at + 17_001 * (at % 3),
                    "next": token(scene, at + 1),
                }
                for scene, at in reversed(places)
            ],
            "sample_annotation": self.annotations,
            "instance": [
                {"token": key, "category_token": token(name)} for key, name in self.categories.items()
            ],
            "category": [
                {"token": token(name), "name": name} for name in dict.fromkeys(self.categories.values())
            ],
            "sensor": [
                {"token": name, "channel": name, "modality": "lidar"} for name in ("CAM", "LIDAR_TOP")
            ],
            "calibrated_sensor": [
                {"token": f"on {name}", "sensor_token": name} for name in ("CAM", "LIDAR_TOP")
            ],
            "sample_data": [
                {
                    "token": token(*take),
                    "sample_token": token(*take[:2]),
                    "ego_pose_token": token(*take),
                    "calibrated_sensor_token": f"on {take[2]}",
                    "is_key_frame": take[3],
                }
                for take in takes
            ],
            "ego_pose": [
                {"token": token(*take), "translation": [START[0] + take[1], START[1] + take[4], 0.0]}
                for take in takes
            ],
            "map": [{"token": "map", "filename": "", "log_tokens": []}],
            **{name: [] for name in ("attribute", "visibility", "log")},
        }


def _box(scene, frame, x, y, z):
    place = {"sample_token": token(scene, frame), "translation": [START[0] + x, START[1] + y, z]}
    return place | {"size": [2.0, 4.0, 1.5], "rotation": turned(0)}


def one_car(scenes=MINI_VAL):
    """In each scene, tracked without a fault but half a metre off."""
    drives = Drives(scenes)
    for scene in scenes:
        for frame in range(drives.frames):
            drives.true(scene, frame, "a", 10 + frame, 3)
            drives.predicted(scene, frame, "1", 10 + frame, 3.5)
    return drives


def busy(seed, scenes=MINI_VAL):
    """Crowds at the edge of the range and in a tilted rack, with gaps, switches, doubles and changes of class."""
    rng, drives = random.Random(seed), Drives(scenes, frames=14)

    def about(centre, spread):
        return centre + spread * (2 * rng.random() - 1)

    def any_of(choices):
        return list(choices)[int(rng.random() * len(choices))]

    for scene in scenes:
        for frame in range(drives.frames):
            drives.true(
                scene, frame, "rack", 8, 8, 0, RACK, 0, size=[3, 7, 1], rotation=[0.9, 0.05, 0.1, 0.4]
            )
        for name in range(36):
            category = any_of([*CLASS_OF, "vehicle.car", "human.pedestrian.stroller"])
            x, y = (about(each, 4) for each in any_of([(8, 8), (8, 8), (5, 39), (52, 10)]))
            z, step_x, step_y = about(0, 0.7), about(0, 0.6), about(0, 0.6)
            track, quality, first = f"{name}", rng.random(), any_of(range(6))
            for frame in range(first, min(drives.frames, first + 3 + any_of(range(12)))):
                x, y = x + step_x, y + step_y
                drives.true(scene, frame, name, x, y, z, category, points=any_of([0, 1, 2, 9, 9, 9]))
                track = f"{name}_{frame}" if rng.random() < 0.07 else track
                label = (
                    CLASS_OF.get(category, "pedestrian") if rng.random() < 0.93 else any_of(CLASS_OF.values())
                )
                if rng.random() < 0.8:
                    score = quality if name % 3 else about(quality, 0.2)
                    drives.predicted(scene, frame, track, about(x, 1.4), about(y, 1.4), z, label, score)
                if rng.random() < 0.12:
                    drives.predicted(
                        scene, frame, f"double{name}", about(x, 2), about(y, 2), z, label, about(0.3, 0.3)
                    )
    return drives
