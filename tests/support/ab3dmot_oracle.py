"""Generated KITTI sequences, and AB3DMOT's evaluation of them, row by row. All boxes have a yaw of 0."""

from dataclasses import dataclass
from functools import reduce
from math import prod
from operator import add

import numpy as np
from scipy.optimize import linear_sum_assignment

NEIGHBOUR = {"car": "van", "pedestrian": "person_sitting", "cyclist": None}
REGION = (900.0, 100.0, 1200.0, 370.0)


@dataclass
class Label:
    frame: int
    id: int
    kind: str
    box: tuple
    position: tuple = (0.0, 1.5, 20.0)
    truncation: int = 0
    occlusion: int = 0
    score: float | None = None

    def line(self):
        cells = [self.frame, self.id, self.kind, self.truncation, self.occlusion, 0, *self.box, 1.5, 2, 4]
        cells += [*self.position, 0, *([] if self.score is None else [self.score])]
        return " ".join(map(str, cells)) + "\n"


def sequence(seed, frames=24, objects=9):
    """Crowded, with switches, rival tracks, and every kind of row that is ignored."""
    rng, gt, pred = np.random.default_rng(seed), [], []
    kinds = ["Car", "Car", "Van", "Pedestrian", "Cyclist", "Car", "Person_sitting", "Person", "Pedestrian"]

    def seen(x, z, height):
        return (600 + 40 * x, 150 + z, 760 + 40 * x, 150 + z + height), (x, 1.5, z)

    for number in range(objects):
        kind, x, z = kinds[number % len(kinds)], rng.uniform(-6, 9), rng.uniform(20, 24)
        height = float(rng.choice([24, 60, 60]))
        tracks = [[100 * number + 50 * rival, round(rng.uniform(-1, 9), 1)] for rival in range(2)]
        for frame in range(rng.integers(5), frames - rng.integers(5)):
            hidden = int(rng.random() < 0.1), int(rng.choice([0, 2, 3], p=[0.7, 0.2, 0.1]))
            gt.append(Label(frame, number, kind, *seen(x, z, height), *hidden))
            for track, chance in zip(tracks, (0.85, 0.4), strict=True):
                track[0] += rng.random() < 0.12
                if rng.random() < chance:
                    place = seen(*(rng.normal((x, z), 0.45).tolist()), height)
                    called = (
                        "Pedestrian" if kind == "Person" else "Car" if kind == "Van" and seed % 2 else kind
                    )
                    pred.append(
                        Label(frame, track[0], called, *place, score=round(track[1] + rng.random(), 4))
                    )
    gt += [Label(frame, -1, "DontCare", REGION) for frame in range(0, frames, 2)]
    return tuple(sorted(side, key=lambda label: label.frame) for side in (gt, pred))


def write(folder, sequences):
    for at, side in enumerate(("gt", "run")):
        (folder / side).mkdir(parents=True)
        for name, sides in sequences.items():
            (folder / side / f"{name}.txt").write_text("".join(label.line() for label in sides[at]))
    return folder / "gt", folder / "run"


def _shared(one, other):
    return prod(max(0, min(one[at + 2], other[at + 2]) - max(one[at], other[at])) for at in (0, 1))


def _area(box):
    return (box[2] - box[0]) * (box[3] - box[1])


def iou_2d(one, other):
    shared = _shared(one.box, other.box)
    return shared / (_area(one.box) + _area(other.box) - shared)


def iou_3d(one, other):
    sides = zip((4, 1.5, 2), one.position, other.position, strict=True)
    shared = prod(max(0, size - abs(a - b)) for size, a, b in sides)
    return shared / (24 - shared)


class Oracle:
    def __init__(self, sequences, name, iou=iou_3d, least=0.25):
        self.name, self.iou, self.least = name, iou, least
        loaded = (name, NEIGHBOUR[name])
        self.sequences = [
            (
                [each for each in gt if each.kind.lower() in loaded],
                [each for each in pred if each.kind.lower() in loaded],
                [each for each in gt if each.id < 0],
            )
            for gt, pred in sequences.values()
        ]
        self.scores = {id(each): each.score for _, pred, _ in self.sequences for each in pred}
        self.once_matched = set()

    def fields(self):
        first = self.one_pass(-np.inf)
        scores, whole = sorted(first["scores"], reverse=True), first["TP"] + first["FN"]
        records, target = [], 0
        for k, score in enumerate(scores, 1):
            if k == len(scores) or not (k + 1) / whole - target < target - k / whole:
                records.append((score, target))
                target += 1 / 40
        sums, best = np.zeros(3), (0, -np.inf)
        for least, recall in records[1:]:
            found = self.one_pass(least)
            sums += min(1, max(0, found["MOTA"] / recall)), found["MOTA"], found["MOTP"]
            best = (found["MOTA"], least) if found["MOTA"] > best[0] else best
        last = {f"{name}_best": value for name, value in self.one_pass(best[1]).items() if name != "scores"}
        return dict(zip(("sAMOTA", "AMOTA", "AMOTP"), sums / 40, strict=True)) | last

    def one_pass(self, least):
        scores, overlap, false, histories = [], 0, 0, []
        for gt, pred, regions in self.sequences:
            for track in {each.id for each in pred}:
                rows = [id(each) for each in pred if each.id == track]
                self.scores |= dict.fromkeys(rows, reduce(add, map(self.scores.get, rows)) / len(rows))
            history = {each.id: [] for each in gt}
            for frame in sorted({each.frame for each in gt + pred}):
                true = [each for each in gt if each.frame == frame]
                kept = [each for each in pred if each.frame == frame and self.scores[id(each)] >= least]
                partners = self._matched(true, kept)
                for at, each in enumerate(true):
                    ignored = each.truncation > 0 or each.occlusion > 2 or each.kind.lower() != self.name
                    history[each.id].append((partners[at].id if at in partners else None, ignored))
                overlap += sum(self.iou(true[at], each) for at, each in partners.items())
                scores += [self.scores[id(each)] for each in partners.values()]
                self.once_matched |= set(map(id, partners.values()))
                here = [each.box for each in regions if each.frame == frame]
                false += sum(not self._is_excused(each, here) for each in kept) - len(partners)
            histories += history.values()
        appearances = [each for history in histories for each in history if not each[1]]
        misses = sum(partner is None for partner, _ in appearances)
        switches, fragments, shares = zip(
            *(_followed(each) for each in histories if not all(i for _, i in each)), strict=True
        )
        return {
            "scores": scores,
            **{"TP": len(scores), "FP": false, "FN": misses, "IDS": sum(switches), "Frag": sum(fragments)},
            "MOTA": 1 - (misses + false + sum(switches)) / len(appearances),
            "MOTP": overlap / max(1, len(scores)),
            "MTR": np.mean(np.array(shares) > 0.8),
            "MLR": np.mean(np.array(shares) < 0.2),
        }

    def _matched(self, true, kept):
        costs = np.array([[1 - self.iou(a, b) for b in kept] for a in true]).reshape(len(true), len(kept))
        allowed = costs <= 1 - self.least
        pairs = zip(*linear_sum_assignment(np.where(allowed, costs, 1e3)), strict=True)
        return {row: kept[column] for row, column in pairs if allowed[row, column]}

    def _is_excused(self, each, regions):
        return id(each) not in self.once_matched and (
            each.kind.lower() != self.name
            or each.box[3] - each.box[1] <= 25
            or any(_shared(each.box, region) > _area(each.box) / 2 for region in regions)
        )


def _followed(history):
    partners = [partner for partner, _ in history]
    last, switches, fragments, tracked = partners[0], 0, 0, int(partners[0] is not None)
    for at, (partner, ignored) in list(enumerate(history))[1:]:
        if ignored:
            last = None
        elif partner is not None:
            switches += last not in (None, partner) and partners[at - 1] is not None
            goes_on = at == len(history) - 1 or (last is not None and partners[at + 1] is not None)
            fragments += partner != partners[at - 1] and goes_on
            last, tracked = partner, tracked + 1
    return switches, fragments, tracked / sum(not ignored for _, ignored in history)
