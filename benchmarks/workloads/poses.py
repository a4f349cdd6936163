"""A million frames of four animals with 13 nodes. Run as a script, it prints the seconds that scoring them takes."""

import time

import numpy as np

import trackscore as ts

FRAMES, ANIMALS, NODES = 1_000_000, 4, 13
ARENA = 400  # pixels; small, so that the animals are often within each other's reach


def main() -> None:
    random = np.random.default_rng(0)
    walk = random.normal(0, 1, (FRAMES, ANIMALS, 1, 2)).cumsum(axis=0)
    truth = (np.abs(walk % (2 * ARENA) - ARENA) + random.normal(0, 15, (ANIMALS, NODES, 2))).reshape(
        -1, NODES, 2
    )
    del walk
    seen = random.standard_normal(truth.shape)
    seen += truth
    seen[random.random(len(seen)) < 0.1, 0] = np.nan
    frame, animal = np.divmod(np.arange(FRAMES * ANIMALS), ANIMALS)
    track = animal + ANIMALS * (random.random((FRAMES, ANIMALS)) < 1e-4).cumsum(axis=0).ravel()

    start = time.perf_counter()
    gt, pred = (
        ts.Tracks(frame=frame, id=animal, keypoints=truth, copy=False),
        ts.Tracks(frame=frame, id=track, keypoints=seen, copy=False),
    )
    result = ts.evaluate(gt, pred, similarity="oks")
    print(time.perf_counter() - start)
    assert result["MOTA"] > 0.9


if __name__ == "__main__":
    main()
