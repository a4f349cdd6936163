"""Causes, kinds of error, swaps and conditions for boxes, worked out slowly with dicts and loops."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations, product
from math import dist
from statistics import fmean

import numpy as np
from scipy.optimize import linear_sum_assignment

import trackscore as ts

CAUSES = ("ids", "loose", "missed", "false")
FIELDS = ("HOTA", "MOTA", "IDF1")
NEAR = 0.1


@dataclass(frozen=True)
class Box:
    frame: int
    id: str
    xywh: tuple = field(compare=False)


def boxes_of(rows):
    """From MOTChallenge rows, in frame order."""
    boxes = [Box(int(row[0]), str(int(row[1])), tuple(row[2:6])) for row in rows.tolist()]
    return sorted(boxes, key=lambda box: box.frame)


def as_tracks(boxes, **columns):
    return ts.Tracks(
        frame=[box.frame for box in boxes],
        id=[box.id for box in boxes],
        xywh=[box.xywh for box in boxes],
        **columns,
    )


def iou(a, b):
    (ax, ay, aw, ah), (bx, by, bw, bh) = a.xywh, b.xywh
    shared = max(0, min(ax + aw, bx + bw) - max(ax, bx)) * max(0, min(ay + ah, by + bh) - max(ay, by))
    return shared / (aw * ah + bw * bh - shared)


def _best_pairs(truths, predictions, worth):
    matrix = np.array([[worth(gt, pred) for pred in predictions] for gt in truths])
    if not matrix.size:
        return {}
    chosen = zip(*linear_sum_assignment(-matrix), strict=True)
    return {truths[row]: predictions[column] for row, column in chosen if matrix[row, column] > 0}


def _last_or_first(partners, frame):
    """The id of the last of `partners` before `frame`, or else of the first after it."""
    earlier = [box.id for box in partners if box.frame < frame]
    return earlier[-1] if earlier else next((box.id for box in partners), None)


class Oracle:
    """One sequence of one class. `dropped` are the predictions below a minimum score."""

    def __init__(self, gt, pred, threshold=0.5, dropped=(), second=30):
        self.gt, self.pred, self.threshold, self.dropped, self.second = gt, pred, threshold, dropped, second
        self.matched, self.near, previous = {}, {}, {}
        for frame in sorted({box.frame for box in gt} & {box.frame for box in pred}):
            truths, predictions = ([box for box in side if box.frame == frame] for side in (gt, pred))

            def clear(a, b, previous=previous):
                return (iou(a, b) + 1000 * (previous.get(a.id) == b.id)) * (iou(a, b) >= threshold)

            matched = _best_pairs(truths, predictions, clear)
            previous = {a.id: b.id for a, b in matched.items()}
            self.matched |= matched
            self.near |= _best_pairs(
                [box for box in truths if box not in matched],
                [box for box in predictions if box not in matched.values()],
                lambda a, b: iou(a, b) * (iou(a, b) >= NEAR),
            )

    def causes(self):
        """{(cause, field): (alone, share)}"""
        sets = [frozenset(fixes) for size in range(5) for fixes in combinations(CAUSES, size)]
        scores = {
            fixes: ts.evaluate(as_tracks(self.gt), as_tracks(self.fixed(fixes)), threshold=self.threshold)
            for fixes in sets
        }

        def gain(cause, before, name):
            return scores[frozenset([*before, cause])][name] - scores[frozenset(before)][name]

        return {
            (cause, name): (
                gain(cause, (), name),
                fmean(gain(cause, order[: order.index(cause)], name) for order in permutations(CAUSES)),
            )
            for cause in CAUSES
            for name in FIELDS
        }

    def fixed(self, fixes):
        seen = self.matched | self.near
        truth_of = {pred: gt for gt, pred in seen.items()}
        objects_of, tracks_of = defaultdict(list), defaultdict(list)
        for gt, pred in sorted(seen.items(), key=lambda pair: pair[0].frame):
            objects_of[pred.id].append(gt)
            tracks_of[gt.id].append(pred)

        # Each claim is a shape, the id that it wants, and its spare id. The earlier claim wins.
        claims = []
        for pred, gt in truth_of.items():
            claims.append((gt if "loose" in fixes else pred, gt.id if "ids" in fixes else pred.id, None))
        for gt in self.gt:
            if "missed" in fixes and gt not in seen:
                wanted = gt.id if "ids" in fixes else _last_or_first(tracks_of[gt.id], gt.frame)
                claims.append((gt, wanted, f"object {gt.id}"))
        for pred in self.pred:
            if "false" not in fixes and pred not in truth_of:
                wanted = _last_or_first(objects_of[pred.id], pred.frame) if "ids" in fixes else pred.id
                claims.append((pred, wanted, f"track {pred.id}"))

        boxes = set()
        for shape, wanted, spare in claims:
            box = replace(shape, id=wanted)
            boxes.add(replace(shape, id=spare) if wanted is None or box in boxes else box)
        return sorted(boxes, key=lambda box: (box.frame, box.id))

    def _reaches(self, box, others):
        return any(other.frame == box.frame and iou(box, other) >= self.threshold for other in others)

    def misses(self):
        """{box: kind}"""
        return {gt: self._kind_of_miss(gt) for gt in self.gt if gt not in self.matched}

    def _kind_of_miss(self, gt):
        if self._reaches(gt, self.dropped):
            return "low-score"
        if gt in self.near:
            return "loose"
        if self._reaches(gt, self.matched.values()):
            return "merged"
        frames = [box.frame for box in self.matched if box.id == gt.id]
        if not frames:
            return "never"
        return "late" if gt.frame < min(frames) else "lost" if gt.frame > max(frames) else "gap"

    def false_positives(self):
        """{box: kind}"""
        matched = set(self.matched.values())
        return {pred: self._kind_of_false(pred, matched) for pred in self.pred if pred not in matched}

    def _kind_of_false(self, pred, matched):
        if self._reaches(pred, self.matched):
            return "duplicate"
        if pred in self.near.values():
            return "loose"
        return "drift" if any(box.id == pred.id for box in matched) else "ghost"

    def earlier_match(self, gt):
        return max(
            (box for box in self.matched if box.id == gt.id and box.frame < gt.frame),
            key=lambda box: box.frame,
            default=None,
        )

    def _changes(self):
        """{true box: (the track before, the new track)} for each switch."""
        earlier = {gt: self.earlier_match(gt) for gt in self.matched}
        changes = {
            gt: (self.matched[before].id, self.matched[gt].id) for gt, before in earlier.items() if before
        }
        return {gt: (old, new) for gt, (old, new) in changes.items() if old != new}

    def swaps(self):
        """[(the two objects, the first frame, the frames until either has its former track or None)]"""
        return [(frozenset({a.id, b.id}), a.frame, self._lasted(a, b)) for a, b in self._swapped_pairs()]

    def _swapped_pairs(self):
        changes, pairs, taken = self._changes(), [], set()
        for within, later in product((0, self.second), changes):
            for first in reversed(changes):
                if (
                    not {first, later} & taken
                    and first.id != later.id
                    and changes[first] == changes[later][::-1]
                    and 0 <= later.frame - first.frame <= within
                ):
                    pairs.append((first, later))
                    taken |= {first, later}
        return pairs

    def _lasted(self, first, later):
        changes = self._changes()
        back = [
            gt.frame
            for gt, pred in self.matched.items()
            for swapped in (first, later)
            if gt.id == swapped.id and gt.frame > swapped.frame and pred.id == changes[swapped][0]
        ]
        return min(back) - first.frame if back else None

    def switches(self):
        """{true box: kind}"""
        swapped, kinds = {gt for pair in self._swapped_pairs() for gt in pair}, {}
        for gt, (_, new) in self._changes().items():
            covered = {a.id for a, b in self.matched.items() if b.id == new and a.frame < gt.frame}
            if gt in swapped:
                kinds[gt] = "swap"
            elif gt.id in covered:
                kinds[gt] = "return"
            else:
                kinds[gt] = "takeover" if covered else "split"
        return kinds

    def size(self, gt):
        return gt.xywh[3]

    def crowding(self, gt):
        return max(
            (iou(gt, other) for other in self.gt if other.frame == gt.frame and other != gt), default=0
        )

    def speed(self, gt):
        """From the object's box before, or for its first box, to the next."""
        own = [box for box in self.gt if box.id == gt.id]
        at = max(1, own.index(gt))
        if len(own) == 1:
            return None
        centres = [(x + w / 2, y + h / 2) for x, y, w, h in (own[at - 1].xywh, own[at].xywh)]
        return dist(*centres) / (own[at].frame - own[at - 1].frame) / self.size(gt)

    def gap(self, gt):
        earlier = self.earlier_match(gt) if gt in self.matched else None
        return earlier and gt.frame - earlier.frame
