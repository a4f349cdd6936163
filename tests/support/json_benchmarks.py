"""Small seeded data for BDD100K, TAO and YouTube-VIS, on a grid coarse enough for ties and for every rule."""

import json

import numpy as np
from pycocotools import mask as coco

SIDE = 120
BDD_CLASSES = ["car"] * 4 + ["pedestrian", "pedestrian", "rider", "bus", "trailer", "other person"]


def grid_box(rng):
    return [*(rng.integers(0, 3, 2) * 10).tolist(), *(rng.choice([20, 30, 30, 40, 100], 2)).tolist()]


def nudged(rng, box):
    return (np.array(box) + rng.integers(-2, 3, 4) * rng.integers(2)).clip(0).tolist()


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def write_pair(root, gt, pred):
    return write_json(root / "gt" / "labels_val.json", gt), write_json(root / "mine" / "results.json", pred)


def bdd_frames(rng, video, is_truth, frames=12):
    """In the older spelling, which is TrackEval's, and in no order."""
    classes, listed = rng.choice(BDD_CLASSES, 30), []
    for index in rng.permutation(frames).tolist():
        labels = []
        for track in rng.permutation(30)[: rng.choice([0, 5, 12, 28])].tolist():
            x, y, width, height = grid_box(rng)
            label = {"id": f"{track:05}" if is_truth else track, "category": str(classes[track])}
            label["box2d"] = {"x1": x, "y1": y, "x2": x + width, "y2": y + height}
            more = (
                {"attributes": {"Crowd": bool(rng.random() < 0.05)}} if is_truth else {"score": rng.random()}
            )
            labels.append(label | more)
        listed.append({"name": f"{index}.jpg", "video_name": video, "index": index, "labels": labels})
    return listed


def tao_pair(rng, videos=5, classes=6, crowded=True):
    """Category 990 is merged into 1, 991 is never annotated, and 992 is unknown. The last video has no results."""
    categories = [{"id": number, "name": f"thing{number}"} for number in (*range(1, classes + 1), 990, 991)]
    categories[0]["merged"] = [{"id": 990}]
    annotated = [*range(1, classes + 1), 990]
    gt = {"videos": [], "images": [], "annotations": [], "tracks": [], "categories": categories}
    pred = []
    for video in range(videos):
        images = [100 * video + number for number in rng.permutation(14).tolist()]
        gt["images"] += [
            {"id": image, "video_id": video, "frame_index": 30 * at} for at, image in enumerate(images)
        ]
        gt["videos"].append(
            {
                "id": video,
                "name": f"val/clip{(video * 7) % videos}-{video}",
                "neg_category_ids": [991, *rng.choice(annotated, 2).tolist()],
                "not_exhaustive_category_ids": rng.choice(annotated, 1).tolist(),
            }
        )
        next_id = 0
        for _ in range(6):
            track, box, category = len(gt["tracks"]) + 1, grid_box(rng), int(rng.choice(annotated))
            seen = rng.choice(images[:12], rng.choice([2, 6, 11]), replace=False).tolist()
            gt["tracks"].append({"id": track, "category_id": category, "video_id": video})
            shared = {
                "video_id": video,
                "track_id": track,
                "category_id": category,
                "iscrowd": track % 5 == 0,
            }
            gt["annotations"] += [{"image_id": image, "bbox": box, **shared} for image in seen]
            for _ in range(rng.integers(4) * (video < videos - 1)):
                guess = category if rng.random() < 0.6 else int(rng.choice([*annotated, 991, 992]))
                score = float(rng.choice([0.5, rng.random()]))
                reported = {image for image in seen if rng.random() < 0.9} | {int(rng.choice(images))}
                pred += [
                    {
                        "image_id": image,
                        "bbox": nudged(rng, box),
                        "track_id": next_id,
                        "category_id": guess if rng.random() < 0.93 else int(rng.choice(annotated)),
                        "score": score,
                    }
                    | ({"video_id": video} if next_id % 2 else {})
                    for image in reported
                ]
                next_id += 1
    first = gt["annotations"][0]
    for track in range(100, 410) if crowded else ():
        score = float(rng.choice([0.4, 0.5, 0.6]))
        pred.append(first | {"bbox": grid_box(rng), "track_id": track, "score": score})
    return gt, [pred[at] for at in rng.permutation(len(pred))]


def rle(box, compressed=True):
    x, y, width, height = box
    image = np.zeros((SIDE, SIDE + 8), dtype=np.uint8, order="F")
    image[y : y + height, x : x + width] = 1
    if compressed:
        return {"size": list(image.shape), "counts": coco.encode(image)["counts"].decode()}
    changes = np.flatnonzero(np.diff(image.ravel("F"), prepend=0))
    return {"size": list(image.shape), "counts": np.diff([0, *changes, image.size]).tolist()}


def youtube_vis_pair(rng, videos=4, frames=6):
    """Category 4 is only predicted, 5 is on neither side, and 9 is unknown. The last video has no results."""
    size = {"height": SIDE, "width": SIDE + 8}
    gt = {"categories": [{"id": number, "name": f"animal{number}"} for number in range(1, 6)]}
    gt |= {"videos": [], "annotations": []}
    pred = []
    for video in range(1, videos + 1):
        files = [f"clip{videos - video}/{frame:05}.jpg" for frame in range(frames)]
        gt["videos"].append({"id": video, "file_names": files, "length": frames, **size})
        for _ in range(5):
            box, category = grid_box(rng), int(rng.integers(1, 4))
            seen = rng.random(frames) < rng.choice([0, 0.6, 0.9, 1, 1, 1])
            gt["annotations"].append(
                {
                    "id": len(gt["annotations"]) + 1,
                    "video_id": video,
                    "category_id": category,
                    "iscrowd": int(rng.random() < 0.15),
                    "segmentations": [rle(box, compressed=False) if each else None for each in seen],
                    "areas": [box[2] * box[3] + 200 if each else None for each in seen],
                    **size,
                }
            )
            for _ in range(rng.integers(4) * (video < videos)):
                absent = rle([0, 0, 0, 0]) if rng.random() < 0.3 else None
                masks = [rle(nudged(rng, box)) if each and rng.random() < 0.9 else absent for each in seen]
                guess = category if rng.random() < 0.8 else int(rng.choice([1, 4, 9]))
                score = float(rng.choice([0.1, 0.7, rng.random()]))
                pred.append({"video_id": video, "category_id": guess, "score": score, "segmentations": masks})
    return gt, [pred[at] for at in rng.permutation(len(pred))]
