"""More lines of the table of formats."""

from trackscore.formats.benchmarks import detrac, drones
from trackscore.formats.declaration import Format

FORMATS: tuple[Format, ...] = (detrac.DETRAC, detrac.DETRAC_RESULTS, drones.UAVDT, drones.VISDRONE)
