"""The largest inputs that users bring, written piece by piece so that making them takes little memory."""

import json
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.workloads.scene import Side
from benchmarks.workloads.synthetic import walkers

FRAMES_IN_AN_HOUR = 114_100  # at 10 people, of whom each side has 95%, a day is 26 million rows
_TAO_IMAGES, _TAO_RESULTS, _TAO_CLASSES = 37, 300, 1_230  # in a video, in an image, and in all
_TAO_OBJECTS, _TAO_TRACK_LENGTH = 5, 8


def camera(root: Path, hours: int, blank_line: bool = False) -> tuple[Path, Path]:
    """MOTChallenge text, with scores and visibility. Every hour is like the first, with new people."""
    scene, random = walkers(frames=FRAMES_IN_AN_HOUR, boxes=10), np.random.default_rng(0)
    rows = len(scene.pred.id)
    labelled = np.sort(random.permutation(len(scene.gt.id))[:rows])
    gt = _table(scene.gt)[labelled].with_columns(flag=1, label=1, visibility=random.random(rows).round(3))
    pred = _table(scene.pred).with_columns(score=random.random(rows).round(3), a=-1, b=-1, c=-1)
    paths = root / "gt.txt", root / "tracker.txt"
    for path, hour in zip(paths, (gt, pred), strict=True):
        steps = {"frame": FRAMES_IN_AN_HOUR, "id": hour["id"].max()}
        with path.open("wb") as file:
            for done in range(hours):
                later = hour.with_columns(pl.col(name) + done * step for name, step in steps.items())
                later.write_csv(file, include_header=False)
                if blank_line and done == hours // 2:
                    file.write(b"\n")
    return paths


def many_classes(root: Path, classes: int, ids: int) -> tuple[Path, Path, Path]:
    """Ground truth and two trackers, as tables with a class for each id. Each id is in about 20 frames."""
    scene = walkers(frames=ids // 2, boxes=40)
    paths = root / "gt.csv", root / "one.csv", root / "other.csv"
    gt = _table(scene.gt).with_columns(id=pl.col("frame") // 20 * 40 + (pl.col("id") - 1) % 40)
    gt = gt.with_columns(label=pl.format("class {}", pl.col("id") % classes))
    gt.write_csv(paths[0])
    for seed, path in enumerate(paths[1:]):
        random = np.random.default_rng(seed)
        moved = gt.with_columns(pl.col(name) + random.normal(0, 4, len(gt)).round(2) for name in "xy")
        switched = moved.with_columns(pl.col("id") + 2 * ids * (random.random(len(gt)) < 0.01))
        switched.filter(random.random(len(gt)) < 0.95).write_csv(path)
    return paths


def tao(root: Path, videos: int) -> tuple[Path, Path]:
    """With 300 results in every image, and as many digits as `json.dump` gives a model's floats."""
    random, paths = np.random.default_rng(0), (root / "validation.json", root / "results.json")
    gt: dict[str, list[object]] = {name: [] for name in ("videos", "images", "tracks", "annotations")}
    gt["categories"] = [{"id": each, "name": f"class {each}"} for each in range(1, _TAO_CLASSES + 1)]
    with paths[1].open("w") as file:
        for video in range(videos):
            results = _tao_results(video, random)
            _add_tao_truth(gt, video, results, random)
            file.write(("," if video else "[") + results.drop("place").write_json()[1:-1])
        file.write("]")
    paths[0].write_text(json.dumps(gt))
    return paths


def _tao_results(video: int, random: np.random.Generator) -> pl.DataFrame:
    image, place = np.divmod(np.arange(_TAO_IMAGES * _TAO_RESULTS), _TAO_RESULTS)
    track = (image + place) // _TAO_TRACK_LENGTH * _TAO_RESULTS + place
    # Common classes are predicted far more often than rare ones.
    category = (_TAO_CLASSES * random.random(_TAO_RESULTS) ** 3).astype(int) + 1
    boxes = random.uniform(20, 600, (_TAO_RESULTS, 4))[place] + random.normal(0, 3, (len(place), 4))
    return pl.DataFrame(
        {
            "image_id": video * _TAO_IMAGES + image,
            "category_id": category[place],
            "bbox": boxes,
            "score": random.random(len(place)),
            "track_id": video * 100_000 + track,
            "video_id": video,
            "place": place,
        }
    )


def _add_tao_truth(
    gt: dict[str, list[object]], video: int, results: pl.DataFrame, random: np.random.Generator
) -> None:
    absent = random.integers(1, 300, 8).tolist()
    gt["videos"].append(
        {"id": video, "name": f"val/{video}", "neg_category_ids": absent, "not_exhaustive_category_ids": []}
    )
    gt["images"] += [
        {"id": video * _TAO_IMAGES + image, "video_id": video, "frame_index": 30 * image}
        for image in range(_TAO_IMAGES)
    ]
    for row in results.filter(pl.col("place") < _TAO_OBJECTS).iter_rows(named=True):
        shared = {key: row[key] for key in ("video_id", "category_id")}
        track, box = video * _TAO_OBJECTS + row["place"], [round(each) for each in row["bbox"]]
        gt["annotations"].append(
            {"id": len(gt["annotations"]), "image_id": row["image_id"], "track_id": track, "bbox": box}
            | shared
        )
        if row["image_id"] == video * _TAO_IMAGES:
            gt["tracks"].append({"id": track} | shared)


def _table(side: Side) -> pl.DataFrame:
    return pl.DataFrame({"frame": side.frame, "id": side.id, **dict(zip("xywh", side.xywh.T, strict=True))})
