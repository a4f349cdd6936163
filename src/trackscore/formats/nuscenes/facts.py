"""What comes with the rows of nuScenes, and the keys of `Origin.facts` that hold it."""

from collections.abc import Mapping
from pathlib import Path

from trackscore.arrays import Floats, Ints
from trackscore.immutable import immutable, immutable_value

FORMAT = "nuscenes"
POINTS = "points"  # a flag of rows: the lidar and radar points in the box, or -1 if unknown

DRIVE = "drive"  # of each true scene
SAMPLES = "samples"  # of the first true scene
SPLIT = "split"  # of each predicted scene, as is the next
META = "meta"


@immutable
class Drive:
    """A scene's samples are its frames, counted from 0."""

    timestamps: Ints  # (frames,) microseconds
    ego: Floats  # (frames, 2) where the vehicle is
    rack_frame: Ints  # (bicycle racks,)
    racks: Floats  # (bicycle racks, 10) translation, size and rotation, as in the files


@immutable
class Samples:
    """What results need in order to be read."""

    folder: str
    of_scene: Mapping[str, tuple[str, ...]]  # each scene's tokens, in time order
    own_splits: Mapping[str, frozenset[str]]  # of the user's splits.json
    files: tuple[Path, ...]


@immutable_value
class Split:
    """The scenes that a file of results answers for."""

    name: str | None  # None if they are no split
    scenes: frozenset[str]
