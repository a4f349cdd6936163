"""The table of geometries."""

from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.points import Points
from trackscore.tracks.geometry.poses import Poses

GEOMETRIES: dict[str, type[Geometry]] = {
    geometry.kind: geometry for geometry in (Boxes, Points, Poses, Masks, Boxes3D)
}


def geometries_by_form() -> dict[str, type[Geometry]]:
    return {form: geometry for geometry in GEOMETRIES.values() for form in geometry.forms}
