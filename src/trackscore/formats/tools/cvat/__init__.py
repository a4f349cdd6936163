"""CVAT's exports: its own XML, MOT text and COCO."""
