"""Seeded scenes: people who walk about, and a tracker that makes the usual mistakes."""

from dataclasses import replace

import numpy as np

from benchmarks.workloads.scene import Scene, Side

LIFETIME = 500  # frames
JITTER = 0.05  # of a box's size
MISS_RATE = 0.05
FALSE_BOX_RATE = 0.03
SWITCH_RATE = 0.004


def walkers(*, frames: int, boxes: int, area: tuple[int, int] = (1920, 1080)) -> Scene:
    """`boxes` people in every frame, 30-70 pixels wide, whose top left corners stay within `area`."""
    random = np.random.default_rng(0)
    step = np.arange(frames)[:, None]
    # Each of `boxes` slots holds one person after another, and the slots change hands at different times.
    generation, age = np.divmod(step + random.integers(LIFETIME, size=boxes), LIFETIME)
    person = generation * boxes + np.arange(boxes)
    people = person.max() + 1

    start = random.uniform(0, area, (people, 2))
    velocity = random.normal(0, 1, (people, 2))
    unbounded = start[person] + velocity[person] * age[..., None]
    corner = np.abs((unbounded + area) % (2 * np.array(area)) - area)  # bounces off the edges
    size = (random.uniform(30, 70, (people, 1)) * [1, 2.5])[person]
    truth = np.concatenate([corner, size], axis=-1)

    seen = truth + random.normal(0, JITTER, truth.shape) * np.tile(size, 2)
    astray = random.random(person.shape) < FALSE_BOX_RATE
    seen[astray, :2] = random.uniform(0, area, (astray.sum(), 2))
    new_track = (random.random(person.shape) < SWITCH_RATE) | (age == 0) | (step == 0)
    track = new_track.ravel(order="F").cumsum().reshape(person.shape, order="F")
    reported = random.random(person.shape) >= MISS_RATE

    frame = np.broadcast_to(step + 1, person.shape)
    return Scene(
        gt=Side(frame.ravel(), person.ravel() + 1, truth.reshape(-1, 4).round(2)),
        pred=Side(frame[reported], track[reported], seen[reported].round(2)),
    )


def new_id_per_box(*, predictions: int) -> Scene:
    """A detector's output scored as if it were a tracker's."""
    scene = walkers(frames=predictions // 28, boxes=30)  # 28.5 of 30 are reported
    frame, xywh = scene.pred.frame[:predictions], scene.pred.xywh[:predictions]
    return replace(scene, pred=Side(frame, np.arange(len(frame)) + 1, xywh))


def timestamped(*, frames: int, boxes: int) -> Scene:
    """A log from a robot: Unix milliseconds for frames, and ids too long for a float64 to tell apart."""
    scene = walkers(frames=frames, boxes=boxes)
    gt, pred = (
        replace(side, frame=1_700_000_000_000 + 33 * side.frame, id=9_100_000_000_000_000 + side.id)
        for side in (scene.gt, scene.pred)
    )
    return Scene(gt, pred)
