"""CVAT's exports: its own XML, MOT text and COCO."""

from trackscore.formats.tools.cvat.format import CVAT

__all__ = ["CVAT"]
