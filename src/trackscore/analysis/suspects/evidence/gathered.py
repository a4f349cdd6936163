"""All that the cues read of one sequence."""

import numpy as np

from trackscore.analysis.suspects.evidence.bodies import Bodies
from trackscore.analysis.suspects.evidence.breaks import Breaks
from trackscore.analysis.suspects.evidence.census import Census
from trackscore.analysis.suspects.evidence.contacts import Contacts
from trackscore.analysis.suspects.evidence.motion import Motion
from trackscore.analysis.suspects.evidence.paths import Paths
from trackscore.arrays import Floats, Ints

JUMP = 2  # usual moves
_SHORT, _TIMES_SHORTER = 3, 10


class Evidence:
    def __init__(self, paths: Paths, animals: int | None) -> None:
        self.paths, self.animals = paths, animals
        self.bodies = Bodies.of(paths)
        self.motion = Motion(paths, self.bodies)
        self.contacts = Contacts.of(paths, self.bodies)
        self.partners = self.contacts.partners()
        self.census = Census.of(paths, animals)
        rows = np.arange(len(paths))
        self.steps = self.motion.surprise(rows - ~paths.is_first, rows)  # from each row's last
        self.breaks = Breaks.of(paths, self.motion, ~paths.is_first & (self.steps.move > JUMP))
        # Where all tracks are short, none is remarkable. The usual length is that of a row's track.
        usual_length = np.average(paths.lengths, weights=paths.lengths)
        self.longest_flicker = min(_SHORT, int(usual_length / _TIMES_SHORTER))

    def crowding(self, rows: Ints) -> Floats:
        """The greatest overlap with another track, in these rows or just before."""
        return np.maximum(self.contacts.greatest[rows], self.contacts.greatest[self.paths.shifted(rows, -1)])

    def neighbours(self, rows: Ints) -> Ints:
        """A row of the track that each overlaps most, there or just before; or -1."""
        partners = self.partners[rows]
        return np.where(partners >= 0, partners, self.partners[self.paths.shifted(rows, -1)])
