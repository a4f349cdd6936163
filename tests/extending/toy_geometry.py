"""A geometry: circles, which match by distance within their own mean radius."""

from trackscore.tracks.geometry.declaration import Coordinates


class Circles(Coordinates):
    kind, noun, similarity = "circles", "circle", "distance"
    forms = ("circles",)

    @classmethod
    def checked(cls, given, form, columns, **details):
        return cls(columns.coordinates(given, form, (3,), "a circle"))

    @property
    def centres(self):
        return self.values[:, :2]

    def sizes_for_radius(self):
        return 2 * self.values[:, 2]
