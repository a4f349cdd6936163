"""Any family's counts for each video, in the form that the test for noise takes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from trackscore.arrays import Floats, Ints
from trackscore.evaluation.sequence import SequenceCounts
from trackscore.immutable import immutable
from trackscore.metrics.family import Counts, Family, total

_RESAMPLES, _SLOW_RESAMPLES = 10_000, 1_000
_POOLED = ""


@immutable
class FieldCounts:
    family: Family[Any]
    fields: list[str]  # as the family calls them, without its suffix
    videos: list[dict[str, Any]]  # the counts of each class that is averaged; or else of all, pooled

    @classmethod
    def of(
        cls,
        family: Family[Any],
        fields: Sequence[str],
        sequences: Mapping[str, SequenceCounts],
        video_of: Sequence[int],
        averaged: bool,
    ) -> Self:
        videos: list[dict[str, list[Any]]] = [{} for _ in set(video_of)]
        for video, sequence in zip(video_of, sequences.values(), strict=True):
            for label, part in sequence.classes.items():
                videos[video].setdefault(label if averaged else _POOLED, []).append(part.counts[family.key])
        names = [name.removesuffix(family.suffix) for name in fields]
        return cls(family, names, [{label: total(each) for label, each in video.items()} for video in videos])

    def __len__(self) -> int:
        return len(self.videos)

    @property
    def resamples(self) -> int:
        return _RESAMPLES if self._numbers and _POOLED in self._numbers else _SLOW_RESAMPLES

    def scores_with(self, times: Floats, other: Self, other_times: Floats) -> Floats:
        # With few videos, most samples repeat.
        samples, sample = np.unique(np.hstack([times, other_times]), axis=0, return_inverse=True)
        both = type(self)(self.family, self.fields, [*self.videos, *other.videos])
        return both.scores(samples)[sample.ravel()]

    def scores(self, samples: Floats) -> Floats:
        """(samples, fields) of pools that hold each video so many times."""
        if self._numbers is None:
            derived = [self._added_one_by_one(times) for times in samples.astype(np.int64)]
        else:
            of_classes = [
                [
                    self.family.derive(_rebuilt(like, iter(sums.tolist())))
                    for sums in samples @ self._numbers[label]
                ]
                for label, like in self.videos[0].items()
            ]
            derived = [self._combined(classes) for classes in zip(*of_classes, strict=True)]
        return np.array([[_mean(each[name]) for name in self.fields] for each in derived])

    def differing(self, other: Self) -> Ints:
        """A video counts for a field if taking it from the other run moves that field."""
        one_taken = np.vstack([np.zeros(len(self)), np.eye(len(self))])
        observed, *moved = self.scores_with(1 - one_taken, other, one_taken)
        return np.count_nonzero(~np.isclose(moved, observed, rtol=1e-12, atol=1e-14, equal_nan=True), axis=0)

    @cached_property
    def _numbers(self) -> dict[str, Floats] | None:
        """(videos, numbers) of each class, where the counts are plain sums, so that a sample is one product."""
        first = self.videos[0]
        if not first or any(video.keys() != first.keys() for video in self.videos):
            return None
        if any(isinstance(leaf, tuple) for counts in first.values() for leaf in _leaves(counts)):
            return None
        return {
            label: np.array(
                [np.concatenate([np.ravel(leaf) for leaf in _leaves(video[label])]) for video in self.videos],
                dtype=np.float64,
            )
            for label in first
        }

    def _combined(self, classes: Sequence[Mapping[str, Any]]) -> Mapping[str, Any]:
        is_pooled = any(_POOLED in video for video in self.videos)
        return classes[0] if is_pooled else self.family.average(classes)

    def _added_one_by_one(self, times: Ints) -> Mapping[str, Any]:
        classes: dict[str, list[Any]] = {}
        for video, count in zip(self.videos, times.tolist(), strict=True):
            for label, counts in video.items() if count else ():
                classes.setdefault(label, []).extend([counts] * count)
        derived = [self.family.derive(total(each)) for each in classes.values()]
        if not derived:
            return dict.fromkeys(self.fields, np.nan)
        return self._combined(derived)


def _leaves(counts: Counts) -> Iterator[Any]:
    for value in vars(counts).values():
        yield from _leaves(value) if isinstance(value, Counts) else [value]


def _rebuilt(like: Any, numbers: Iterator[float]) -> Any:
    """The inverse of laying `_leaves` end to end."""
    if isinstance(like, Counts):
        return type(like)(*(_rebuilt(value, numbers) for value in vars(like).values()))
    if isinstance(like, np.ndarray):
        return np.fromiter(numbers, np.float64, like.size).reshape(like.shape)
    return next(numbers)


def _mean(value: Any) -> float:
    return float(value.sum() / value.size if isinstance(value, np.ndarray) else value)
