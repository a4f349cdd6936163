"""The table of formats. Its order decides nothing."""

from trackscore.formats import (
    listed_animals,
    listed_benchmarks,
    listed_labels,
    listed_runs,
    listed_tables,
    unread,
)
from trackscore.formats.benchmarks import bdd, kitti, label_images, mots
from trackscore.formats.coco import format as coco
from trackscore.formats.declaration import Format
from trackscore.formats.deeplabcut import format as deeplabcut
from trackscore.formats.sleap import format as sleap
from trackscore.formats.tables import json_lines, memory
from trackscore.formats.tables.parquet import format as parquet
from trackscore.formats.text import format as text
from trackscore.formats.tools import cvat, ultralytics

FORMATS: tuple[Format, ...] = (
    # Plain tables
    json_lines.JSON_LINES,
    memory.TABLE,
    parquet.PARQUET,
    text.MOT,
    # Benchmarks
    bdd.BDD100K,
    coco.COCO,
    coco.COCO_RESULTS,
    coco.MMTRACKING,
    kitti.KITTI,
    label_images.DAVIS,
    mots.MOTS,
    # Tools
    cvat.CVAT,
    deeplabcut.DEEPLABCUT,
    sleap.SLEAP,
    ultralytics.ULTRALYTICS,
    *listed_tables.FORMATS,
    *listed_labels.FORMATS,
    *listed_runs.FORMATS,
    *listed_animals.FORMATS,
    *listed_benchmarks.FORMATS,
    # Recognised, but not read
    unread.ARCHIVE,
    unread.BINARY,
    unread.PICTURES,
    unread.SPREADSHEET,
)
