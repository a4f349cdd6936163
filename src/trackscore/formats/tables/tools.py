"""Tools whose tables the usual names of columns would misread."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

import numpy as np

from trackscore.formats.tables.by_position import with_height
from trackscore.formats.tables.grid import Grid, joint_codes, numbers_in
from trackscore.formats.tables.roles import plain_name
from trackscore.formats.tables.table import KEYPOINTS, Table
from trackscore.tracks.reasons import reason

_SUPERSEDED = reason("superseded", "replaced by a user's instance")
_TRACKMATE_TITLE_ROWS = 3


def is_trackmate(header: Sequence[str]) -> bool:
    """TrackMate heads its table of spots with a row of keys, two of titles, and one of units."""
    names = set(map(plain_name, header))
    has_titles = {"spotid", "x", "y"} <= names
    return {"quality", "frame"} <= names and ({"positionx", "positiony"} <= names or has_titles)


def tool_roles(grid: Grid, header: Sequence[str], usual: Mapping[str, int]) -> dict[str, int] | None:
    """The roles in a table of TrackMate's or trackpy's, whose other columns describe each spot.

    `usual` are the roles that the names would give, but for the shape.
    """
    places = {plain_name(name): at for at, name in enumerate(header)}
    if is_trackmate(header):
        prefix = "position" if "positionx" in places else ""
        names = {"frame": "frame", "id": "trackid", "x": f"{prefix}x", "y": f"{prefix}y"}
        roles = {role: places[name] for role, name in names.items() if name in places}
        # Its label is the spot's name, and its visibility whether the spot passed the filters.
        roles |= {role: at for role, at in usual.items() if role in ("sequence", "camera")}
        return with_height(roles, grid, places.get(f"{prefix}z", grid.width))
    if {"frame", "x", "y"} <= places.keys() and ("particle" in places or {"mass", "ep"} <= places.keys()):
        return {**usual, **{axis: places[axis] for axis in "xyz" if axis in places}}
    return None


def title_rows(grid: Grid, header: Sequence[str]) -> int:
    """How many of TrackMate's rows of titles a data frame has taken for data."""
    if not is_trackmate(header):
        return 0
    frames = grid.numbers([plain_name(name) for name in header].index("frame"))
    return _TRACKMATE_TITLE_ROWS if np.isnan(frames[:_TRACKMATE_TITLE_ROWS]).all() else 0


def as_sleap_means_it(table: Table, header: Sequence[str]) -> Table:
    """SLEAP counts frames from 0, names videos by their paths, and keeps a prediction beside its correction."""
    columns = dict(table.columns)
    if KEYPOINTS not in columns or "frame_idx" not in header or not any(map(_is_sleaps, header)):
        return table
    origin = replace(table.origin, pictures_from_zero=True)
    if "video_path" in header and "sequence" in columns:
        stems = {path: PureWindowsPath(str(path)).stem for path in set(columns["sequence"].tolist())}
        if len(set(stems.values())) == len(stems):
            columns["sequence"] = np.array(
                [stems[path] for path in columns["sequence"].tolist()], dtype=object
            )
    table = replace(table, origin=origin, columns=columns)
    if "score" not in columns or "id" not in columns:
        return table
    score = numbers_in(columns["score"], len(table.source_line))
    by_user = np.isnan(score)
    if by_user.all() or not by_user.any():
        return table
    keys = joint_codes(*(columns[role] for role in ("sequence", "frame", "id") if role in columns))
    tracked = table.checked.names(columns["id"], "id").codes >= 0
    superseded = tracked & ~by_user & np.isin(keys, keys[by_user])
    return replace(
        table, columns=columns | {"score": np.where(by_user, 1, score)}, left_out=(_SUPERSEDED, superseded)
    )


def _is_sleaps(name: str) -> bool:
    return name == "instance.score" or name.endswith("track_score")
