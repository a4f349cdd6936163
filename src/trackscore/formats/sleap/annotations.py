"""A SLEAP project's instances or masks as columns, and the rule by which a person's label replaces a prediction."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Ints, Mask
from trackscore.immutable import immutable
from trackscore.tracks.geometry.poses import Skeleton


@immutable
class Annotations:
    video: Ints
    frame: Ints
    track: Ints  # into `track_names`, or -1
    track_names: list[str]
    predicted: Mask
    source: Ints  # the row of the prediction that this one was made from, or -1
    score: Floats
    shapes: NDArray[Any]
    form: str
    skeleton: Skeleton | None
    superseded: Mask
    node_scores: Floats | None = None  # NaN for a person's label

    @classmethod
    def of(cls, tracks: Sequence[Any], **columns: Any) -> Self:
        # Tracks made in code often have no names.
        names = [str(track.name) or f"unnamed-{at + 1}" for at, track in enumerate(tracks)]
        superseded = _superseded(*(columns[c] for c in ("video", "frame", "track", "predicted", "source")))
        return cls(track_names=names, superseded=superseded, **columns)

    @classmethod
    def of_objects(
        cls, held: Sequence[tuple[Any, Any]], tracks: Sequence[Any], videos: Sequence[Any], **shapes: Any
    ) -> Self:
        """`held` pairs each annotation with its frame, and `tracks` gives each its track or None."""
        distinct = list({id(track): track for track in tracks if track is not None}.values())
        annotations = [annotation for _, annotation in held]
        return cls.of(
            distinct,
            video=places_in(videos, [frame.video for frame, _ in held]),
            frame=np.array([frame.frame_idx for frame, _ in held], dtype=np.int64),
            track=places_in(distinct, tracks),
            predicted=np.array([hasattr(each, "score") for each in annotations], dtype=np.bool_),
            source=places_in(annotations, [getattr(each, "from_predicted", None) for each in annotations]),
            score=np.array([getattr(each, "score", None) for each in annotations], dtype=np.float64),
            **shapes,
        )


def places_in(known: Sequence[Any], objects: Sequence[Any]) -> Ints:
    """By identity, with -1 for an object that is not there."""
    places = {id(each): at for at, each in enumerate(known)}
    return np.array([places.get(id(each), -1) for each in objects], dtype=np.int64)


def _superseded(video: Ints, frame: Ints, track: Ints, predicted: Mask, source: Ints) -> Mask:
    """Predictions that share a frame with a person's label which has their track or was made from them."""
    replaced = np.zeros(len(frame), dtype=np.bool_)
    if predicted.all() or not predicted.any():
        return replaced
    image = np.unique(frame, return_inverse=True)[1] * (video.max() + 1) + video
    linked = np.flatnonzero(~predicted & (source >= 0))
    replaced[source[linked][image[source[linked]] == image[linked]]] = True
    slot = image * (track.max() + 2) + track + 1
    return predicted & (replaced | np.isin(slot, slot[~predicted & (track >= 0)]))
