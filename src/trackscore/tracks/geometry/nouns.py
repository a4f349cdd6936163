"""What a geometry's rows are called, for sentences that fit any geometry."""

from typing import Self

from trackscore.immutable import immutable_value
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.wording import capitalised


@immutable_value
class Nouns:
    one: str
    many: str

    @classmethod
    def of(cls, geometry: Geometry) -> Self:
        return cls(geometry.noun, geometry.kind)

    def fill(self, template: str) -> str:
        """Only for the program's own words, since a user's text may hold braces.

        >>> Nouns("3D box", "3D boxes").fill("{Shapes}: one {shape} among {shapes}")
        '3D boxes: one 3D box among 3D boxes'
        """
        return template.format(shape=self.one, shapes=self.many, Shapes=capitalised(self.many))
