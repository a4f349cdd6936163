"""Generated SLEAP projects: three animals that wander, and a tracker that errs in the ways asked for."""

import numpy as np
import sleap_io as sio

NODES = ("head", "thorax", "tail", "wing")
BODY = np.array([[0.0, 0.0], [30, 10], [70, 15], [35, 50]])


def skeleton(nodes=NODES):
    return sio.Skeleton(list(nodes), edges=[(nodes[0], node) for node in nodes[1:]])


def video(path):
    return sio.Video(path, open_backend=False)


def pose(points, body, track, score=None, **more):
    if score is None:
        return sio.Instance.from_numpy(np.array(points), body, track=track, **more)
    return sio.PredictedInstance.from_numpy(np.array(points), body, track=track, score=score, **more)


def project(
    paths=("clip.mp4",), *, nodes=NODES, frames=range(6), shift=0.0, idle=(), names=("female", "male")
):
    """Two animals on straight paths. Each file name has its own part of the image; `idle` videos are only listed."""
    body, tracks = skeleton(nodes), [sio.Track(name) for name in names]
    shape = BODY[[NODES.index(node) for node in nodes]] + shift
    videos = [video(path) for path in (*paths, *idle)]
    labelled = [
        sio.LabeledFrame(
            each, t, [pose(shape + np.array([t, 200 * n]), body, k) for n, k in enumerate(tracks)]
        )
        for each in videos[: len(paths)]
        for t in frames
    ]
    return sio.Labels(labelled, videos=videos, skeletons=[body], tracks=tracks)


def saved(labels, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    sio.save_slp(labels, str(path), verbose=False)
    return path


def scene(*faults, seed=0):
    """Ground truth and a prediction that always has noise, misses and a swap, and also the named faults."""
    random = np.random.RandomState(seed)  # its stream is frozen, as stored values need
    nodes = NODES[:1] if "one-node" in faults else NODES
    body, gt, pred = skeleton(nodes), [], []
    animals, guesses = ([sio.Track(name) for name in names] for names in ("abc", "xyz"))
    for number in range(3 if "videos" in faults else 1):
        clip, places = video(f"day{number}.mp4"), random.uniform(0, 120, (3, 1, 2))
        for t in range(20):
            places = places + random.normal(0, 4, places.shape)
            truths, found = [], []
            for n, points in enumerate(places + BODY[: len(nodes)]):
                if "flat" in faults and n == 0:
                    points[:, 1] = points[0, 1]
                guess = points + random.normal(0, 20 if "one-node" in faults else 1.8, points.shape)
                for each in (points, guess) * ("missing-nodes" in faults):
                    each[1:][random.rand(len(nodes) - 1) < 0.3] = np.nan
                truths += _truths(points, body, animals[n], faults, random)
                track = guesses[(n + number + (t > 11)) % 3]
                if random.rand() < 0.9:
                    lost = "untracked" in faults and random.rand() < 0.2
                    found.append(pose(guess, body, None if lost else track, 0.9))
            if "sparse" not in faults or t % 3 == 0:
                gt.append(sio.LabeledFrame(clip, t, truths))
            if "lacking-frames" not in faults or t % 4:
                pred.append(sio.LabeledFrame(clip, t, found))
    return sio.Labels(gt), sio.Labels(pred)


def _truths(points, body, track, faults, random):
    draw = random.rand()
    if "dont-care" in faults and draw < 0.25:
        return [pose(points, body, None)]
    if "same-track" in faults and draw > 0.7:
        return [pose(points + 3, body, track, 0.5), pose(points, body, track)]
    if "from-predicted" in faults and 0.4 < draw < 0.7:
        stale = pose(points + 1, body, None, 0.5)
        return [stale, pose(points, body, track, from_predicted=stale)]
    return [pose(points, body, track, 0.8 if "proofread" in faults else None)]
