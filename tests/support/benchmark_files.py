"""Small seeded folders in the formats of KITTI, MOTS and DAVIS, crowded enough for every rule and for ties."""

import numpy as np
from PIL import Image
from pycocotools import mask as coco

SHAPE = (60, 140)


def kitti_row(frame, track, label, box, *, truncation=0, occlusion=0, solid=(2, 2, 4, 0, 2, 10, 0), more=()):
    return " ".join(map(str, (frame, track, label, truncation, occlusion, -10, *box, *solid, *more))) + "\n"


def mots_row(frame, track, label, mask):
    counts = coco.encode(np.asfortranarray(mask, dtype=np.uint8))["counts"].decode()
    return f"{frame} {track} {label} {mask.shape[0]} {mask.shape[1]} {counts}\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_images(folder, images):
    folder.mkdir(parents=True)
    for frame, pixels in enumerate(images):
        image = Image.fromarray(np.asarray(pixels, dtype=np.uint8))
        image.putpalette(list(range(256)) * 3)
        image.save(folder / f"{frame:05}.png")
    return folder


def kitti_folders(root, seed, frames=30):
    rng = np.random.default_rng(seed)

    def box(most=8):
        corner = rng.integers(0, 3, 2) * 5
        return (*corner, *(corner + rng.integers(4, most, 2) * 5))

    for name, more in (("0000", ()), ("0001", (0.5,)), ("0002", (0.5, 7))):
        gt, pred = [], []
        for frame in range(2, frames - 2):
            gt += [kitti_row(frame, -1, "DontCare", box(7)) for _ in range(rng.integers(3))]
            for track, label in enumerate(
                ["Car"] * 4 + ["Van", "Pedestrian", "Pedestrian", "Person", "Tram"]
            ):
                levels = {
                    "truncation": rng.choice([0, 0, 0, 0.5, 1]),
                    "occlusion": rng.choice([0, 1, 2, 2, 3]),
                }
                if rng.random() < 0.7:
                    gt.append(kitti_row(frame, track if rng.random() < 0.95 else -3, label, box(), **levels))
            for track in rng.permutation(10)[: rng.integers(11)]:
                label = "Cyclist" if track == 9 else "car" if track < 6 else "Pedestrian"
                pred.append(kitti_row(frame, track, label, box(), more=more))
        write(root / "gt/label_02" / f"{name}.txt", "".join(gt))
        write(root / "pred" / f"{name}.txt", "".join(pred))
    write(
        root / "gt/evaluate_tracking.seqmap.training",
        "".join(f"000{n} empty 000000 {frames:06}\n" for n in range(3)),
    )
    write(root / "gt/evaluate_tracking.seqmap.test", "0000 empty 000000 000999\n")
    return root / "gt", root / "pred"


def label_images(rng, frames, tracks, special):
    """Rectangles on a grid, painted over each other. Those of the ground truth and a tracker often meet."""
    images = np.zeros((frames, *SHAPE), dtype=np.uint8)
    for image in images:
        for track in [*range(1, tracks + 1), special]:
            if rng.random() < 0.8:
                top, left = rng.integers(0, 2) * 10, (track % 6 + (rng.random() < 0.2)) * 20 + rng.integers(3)
                image[top : top + rng.integers(4, 7) * 10, left : left + rng.integers(2, 5) * 10] = track
    return images


def mots_folders(root, protocol, seed, frames=20):
    rng, kitti = np.random.default_rng(seed), protocol == "kitti-mots"
    for name in ("0002", "0006"):
        gt_file = f"gt/label_02/{name}.txt" if kitti else f"gt/{name}/gt/gt.txt"
        for file, tracks, special in ((gt_file, 5, 255), (f"pred/{name}.txt", 7, 9)):
            rows = []
            for frame, image in enumerate(label_images(rng, frames, tracks, special), start=int(not kitti)):
                for track in np.unique(image)[1:].tolist():
                    label = 10 if track == 255 else 1 if track % 6 < 3 and (kitti or tracks == 7) else 2
                    rows.append(mots_row(frame, 10000 if track == 255 else track, label, image == track))
            write(root / file, "".join(rows))
        if not kitti:
            write(root / "gt" / name / "seqinfo.ini", f"[Sequence]\nseqLength={frames + 3}\n")
    if kitti:
        write(
            root / "gt/evaluate_mots.seqmap.val",
            "".join(f"000{n} empty 000000 {frames:06}\n" for n in (2, 6)),
        )
    return root / "gt", root / "pred"


def davis_folders(root, seed, frames=12):
    rng = np.random.default_rng(seed)
    for name, tracks in (("more", 7), ("fewer", 2)):
        write_images(root / "gt" / name, label_images(rng, frames, 5, 255))
        write_images(root / "pred" / name, label_images(rng, frames, tracks, 255))
    return root / "gt", root / "pred"
