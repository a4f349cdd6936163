"""The table of geometries."""

from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.points import Points
from trackscore.tracks.geometry.poses import Poses

GEOMETRIES: list[type[Geometry]] = [Boxes, Points, Poses, Masks, Boxes3D]


def geometry_of(form: str) -> type[Geometry]:
    return next(geometry for geometry in GEOMETRIES if form in geometry.forms)
