"""The table of similarities that can be asked for by name."""

from trackscore.similarity.boxes import BoundsIoU, BoxIoU
from trackscore.similarity.boxes3d import Box3DIoU
from trackscore.similarity.distance import Distance
from trackscore.similarity.ground_distance import GroundDistance
from trackscore.similarity.masks import MaskIoU
from trackscore.similarity.measure import Measure
from trackscore.similarity.poses import Oks

MEASURES: dict[str, type[Measure]] = {
    measure.name: measure for measure in (BoxIoU, MaskIoU, BoundsIoU, Oks, Distance, GroundDistance, Box3DIoU)
}
