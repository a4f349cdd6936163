"""Write gt.txt and detections.txt: a made-up clip of three-on-three basketball, 300 frames of 1280 x 720.

The six players are the ground truth. The detector also sees the spectators, grows unsure of a player who is hidden
behind another, and now and then sees something that is not there.
"""

import math
import random
from itertools import pairwise
from pathlib import Path

FRAMES, PLAYERS, SPECTATORS = 300, 6, 8
FAR, NEAR = 300, 680  # the court's two sidelines, in pixels from the top
FRAMES_PER_RUN = 45


def main() -> None:
    rng = random.Random(7)
    paths = [path(rng) for _ in range(PLAYERS)]
    seats = [(260 + 105 * seat + rng.uniform(-20, 20), rng.uniform(215, 265)) for seat in range(SPECTATORS)]
    truth, detections = [], []
    for frame in range(1, FRAMES + 1):
        players = [box(*on_court(*each[frame - 1])) for each in paths]
        for player, shape in enumerate(players, start=1):
            hidden = max(cover(shape, other) for other in players)
            truth.append((frame, player, *shape, 1, 1, 1 - hidden))
            if rng.random() > 0.02 + 0.8 * hidden**2:
                detections.append((frame, -1, *shaken(rng, shape), score(rng, 0.88 - 0.75 * hidden)))
        detections += [
            (frame, -1, *shaken(rng, box(*seat)), score(rng, 0.6)) for seat in seats if rng.random() < 0.5
        ]
        while rng.random() < 0.4:
            detections.append((frame, -1, *box(*on_court(rng.random(), rng.random())), score(rng, 0.25)))
    for name, rows in (("gt.txt", truth), ("detections.txt", detections)):
        text = "".join(",".join(f"{round(value, 2):g}" for value in row) + "\n" for row in rows)
        Path(__file__).with_name(name).write_text(text)


def path(rng: random.Random) -> list[tuple[float, float]]:
    """Runs from spot to spot, speeding up and slowing down. Places are fractions of the court."""
    spots = [(rng.uniform(0.1, 0.9), rng.uniform(0.1, 0.9)) for _ in range(FRAMES // FRAMES_PER_RUN + 3)]
    eased = [(1 - math.cos(math.pi * step / FRAMES_PER_RUN)) / 2 for step in range(FRAMES_PER_RUN)]
    places = [
        (x + (u - x) * part, y + (v - y) * part) for (x, y), (u, v) in pairwise(spots) for part in eased
    ]
    return places[rng.randrange(FRAMES_PER_RUN) :]


def on_court(across: float, down: float) -> tuple[float, float]:
    """The court looks narrower at its far side: its corners are 240,300 1040,300 1240,680 40,680."""
    return 640 + (across - 0.5) * (800 + 400 * down), FAR + (NEAR - FAR) * down


def box(x: float, y: float) -> tuple[float, ...]:
    """Of someone whose feet are here."""
    height = 50 + 0.2 * y
    return tuple(round(value) for value in (x - 0.21 * height, y - height, 0.42 * height, height))


def cover(shape: tuple[float, ...], other: tuple[float, ...]) -> float:
    """How much of a box lies behind another, which is in front if its feet are lower."""
    (x, y, w, h), (u, v, p, q) = shape, other
    overlap = max(0, min(x + w, u + p) - max(x, u)) * max(0, min(y + h, v + q) - max(y, v))
    return overlap / (w * h) if v + q > y + h else 0


def shaken(rng: random.Random, shape: tuple[float, ...]) -> list[float]:
    return [round(value + rng.gauss(0, 2)) for value in shape]


def score(rng: random.Random, mean: float) -> float:
    return min(0.99, max(0.05, rng.gauss(mean, 0.08)))


if __name__ == "__main__":
    main()
