"""Small seeded data for TAO's open world, BURST and RobMOTS."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import trackeval
from pycocotools import mask as coco

from support.json_benchmarks import SIDE, grid_box, nudged, tao_pair

# Known; a distractor merged into a known one; a distractor; an unknown one merged into it; and unknown ones.
CATEGORIES = (805, 347, 504, 529, 967, 1, 554, 207)


@cache
def tao_categories():
    """As TrackEval names them."""
    path = Path(trackeval.__file__).parent / "datasets" / "burst_helpers" / "tao_categories.json"
    return [each for each in json.loads(path.read_text()) if each["id"] in CATEGORIES]


def open_world_pair(rng):
    gt, pred = tao_pair(rng, classes=7)
    real = dict(zip((*range(1, 8), 990), CATEGORIES, strict=True))
    for item in (*gt["annotations"], *gt["tracks"], *pred):
        item["category_id"] = real.get(item["category_id"], item["category_id"])
    for video in gt["videos"]:
        video["not_exhaustive_category_ids"] = [real[each] for each in video["not_exhaustive_category_ids"]]
    gt["videos"][1]["not_exhaustive_category_ids"] = [1]
    return gt | {"categories": tao_categories(), "info": {}, "licenses": []}, pred


def encoded(image):
    return coco.encode(np.asfortranarray(image, dtype=np.uint8))["counts"].decode()


def notched(box):
    """A mask that differs from its bounding box."""
    x, y, width, height = box
    image = np.zeros((SIDE, SIDE + 8), dtype=np.uint8)
    image[y : y + height, x : x + width] = 1
    image[y + 3 : y + height, x + 3 : x + width // 2 + (x + y) % 7] = 0
    return image


def burst_pair(rng, exemplar=False, videos=4, whole=False):
    """The tracker runs at twice the rate of the labels, and leaves out the last video unless it is `whole`."""
    gt, pred = [], []
    for video in range(videos):
        images = [f"frame{15 * n + 1:04}.jpg" for n in range(12)]
        about = {
            "width": SIDE + 8,
            "height": SIDE,
            "id": 7 + video,
            "seq_name": f"clip{(video * 3) % videos}",
            "dataset": "LaSOT",
        }
        about |= {
            key: rng.choice(CATEGORIES, 2).tolist()
            for key in ("neg_category_ids", "not_exhaustive_category_ids")
        }
        true, reported = [{} for _ in images[::2]], [{} for _ in images]
        classes, guesses = {}, {}
        for track in range(1, 8):
            box, classes[str(track)] = grid_box(rng), int(rng.choice(CATEGORIES))
            for masks in true[:-1]:
                if rng.random() < 0.7:
                    masks[str(track)] = {"rle": encoded(notched(box)), "is_gt": True, "score": 1.0}
            for _ in range(1 if exemplar else rng.integers(4)):
                name = str(track if exemplar else len(guesses))
                guesses[name] = classes[str(track)] if rng.random() < 0.6 else int(rng.choice(CATEGORIES))
                score = [{}, {"score": 0.1}, {"score": rng.random()}][rng.integers(3)]
                for masks in reported:
                    if rng.random() < 0.8:
                        masks[name] = {
                            "rle": encoded(notched(nudged(rng, box)) * (rng.random() < 0.95)),
                            **score,
                        }
        gt.append(
            about
            | {"annotated_image_paths": images[::2], "track_category_ids": classes, "segmentations": true}
        )
        pred.append(
            about
            | {"annotated_image_paths": images, "track_category_ids": guesses, "segmentations": reported}
        )
    categories = [{"id": each["id"], "name": each["name"]} for each in tao_categories()]
    return {"sequences": gt, "categories": categories, "split": "val"}, {
        "sequences": pred if whole else pred[:-1]
    }


def write_robmots(root, rng, benchmark, classes=(1, 3, 17)):
    """In TrackEval's folders. Returns those of the labels and of the tracker "mine"."""
    gt, pred = root / "gt" / "train" / benchmark, root / "trackers" / "train" / "mine" / "data" / benchmark
    for folder in (gt / "data", pred):
        folder.mkdir(parents=True)
    (gt / "clsmap.txt").write_text(" ".join(map(str, classes)))
    (gt / "seqmap.txt").write_text(f"a 6 {SIDE} {SIDE + 8}\nb 5 {SIDE} {SIDE + 8} 3\nc 3 {SIDE} {SIDE + 8}\n")
    for name, length in (("a", 6), ("b", 5), ("c", 3)):
        labels, true, reported = rng.choice([1, 1, 3, 3, 6, 18], 16), [], []
        for frame in range(length):
            boxes = [
                [32 * (n % 4) + 2, 30 * (n // 4) + 2, *rng.choice([12, 15, 16, 23], 2).tolist()]
                for n in range(16)
            ]
            for track in rng.permutation(16).tolist():
                if rng.random() < 0.55 and frame != 2:
                    true.append(f"{frame} {track} {labels[track]} 1 {_shape(boxes[track], benchmark)}")
                if rng.random() < 0.8 and name != "c":
                    label = labels[track] if rng.random() < 0.8 else rng.choice([1, 3, 5])
                    shape = _shape(nudged(rng, boxes[track]), "")
                    reported.append(
                        f"{frame} {track + 16 * rng.integers(2)} {label} {rng.random():.3f} {shape}"
                    )
            for region in range(rng.integers(4)):
                box = [*rng.integers(0, 60, 2).tolist(), *rng.integers(20, 60, 2).tolist()]
                true.append(
                    f"{frame} {100 + region} {rng.choice([100, 101, 103])} 1 {_shape(box, benchmark, 0.4)}"
                )
        for folder, lines in ((gt / "data", true), (pred, reported)):
            (folder / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))
    return gt, pred


def _shape(box, benchmark, fraction=0):
    x, y, width, height = box
    if benchmark in ("waymo", "tao"):
        return f"{x + fraction} {y} {x + width} {y + height + fraction}"
    return f"{SIDE} {SIDE + 8} {encoded(notched(box))}"
