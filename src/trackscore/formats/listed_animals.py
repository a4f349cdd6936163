"""More lines of the table of formats."""

from trackscore.formats import unread
from trackscore.formats.animals import idtrackerai, movement, numpy_files, trex
from trackscore.formats.declaration import Format
from trackscore.formats.sleap import format as sleap

FORMATS: tuple[Format, ...] = (
    idtrackerai.IDTRACKERAI,
    movement.MOVEMENT,
    numpy_files.NUMPY,
    sleap.SLEAP_ANALYSIS,
    trex.TREX,
    unread.NWB,
)
