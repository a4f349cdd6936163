"""SLEAP's analysis HDF5: one video's poses as an array, whose axes may come in any order."""

import json
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.errors import InputError
from trackscore.formats.files.hdf import open_hdf, texts
from trackscore.formats.files.paths import InputPath
from trackscore.formats.sleap.videos import short_path
from trackscore.tracks.dense import dense_rows
from trackscore.tracks.geometry.poses import Skeleton
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

_OURS = ("frame", "track", "node", "xy")
_FOR_MATLAB = ("track", "xy", "node", "frame")  # the usual order


def read_analysis(path: InputPath) -> dict[str, Rows]:
    """Under the video's path. sleap-io's reader needs parts that older files lack, and looks for the video."""
    origin = Origin(str(path), "frame", "sleap", first_frame=0, pictures_from_zero=True)
    with open_hdf(path, "a SLEAP analysis file") as file:
        nodes, tracks = texts(file["node_names"]), texts(file.get("track_names", ()))
        axes = _axes(file, len(nodes), len(tracks), origin.name)
        poses = _in_our_order(file["tracks"], axes)
        score, node_scores = (
            _in_our_order(file[name], [axis for axis in axes if axis in _OURS[:count]])
            if name in file
            else None
            for name, count in (("instance_scores", 2), ("point_scores", 3))
        )
        if score is not None and not np.isnan(score).all():
            # What a person placed among the predictions is certain.
            score = np.where(np.isnan(score), 1.0, score)
        edges = np.reshape(file.get("edge_inds", ()), (-1, 2)).tolist()
        rows = dense_rows(
            origin,
            poses,
            ids=_ids(tracks, poses.shape[1]),
            skeleton=Skeleton.of(nodes, edges, origin.name),
            score=score,
            node_scores=node_scores,
        )
        return {_video(texts(file.get("video_path", ())), path): rows}


def _axes(file: Any, nodes: int, tracks: int, where: str) -> tuple[str, ...]:
    """As the file states them, or else in the first of SLEAP's two orders that fits its lists of names."""
    stored = file["tracks"]
    orders: list[tuple[str, ...]] = [_FOR_MATLAB, _FOR_MATLAB[::-1]]
    if "dims" in stored.attrs:
        orders = [tuple(json.loads(stored.attrs["dims"]))]
    elif not file.attrs.get("transpose", True):
        orders.reverse()
    for axes in orders:
        size = dict(zip(axes, stored.shape, strict=True))
        if size["xy"] in (2, 3) and size["node"] == nodes and size["track"] == (tracks or size["track"]):
            return axes
    raise InputError(
        f"{where}: the array of tracks has shape {stored.shape}, which does not fit the file's {tracks} track "
        f"names and {nodes} node names. Export it again, or give the .slp file."
    )


def _in_our_order(stored: Any, axes: Any) -> NDArray[Any]:
    return np.transpose(stored[()], [axes.index(axis) for axis in _OURS if axis in axes])


def _ids(tracks: list[str], count: int) -> list[Any]:
    if tracks:
        return [name or f"unnamed-{at + 1}" for at, name in enumerate(tracks)]
    # A single animal needs no tracking; several without tracks are in no particular order.
    return ["animal"] if count == 1 else [-1] * count


def _video(files: list[str], path: InputPath) -> str:
    if any(files):
        return short_path(files if len(files) > 1 else files[0])
    # SLEAP names the file <project>.<number>_<video>.analysis.h5.
    return re.sub(r"^.*\.[0-9]{3}_|\.analysis$", "", path.stem)
