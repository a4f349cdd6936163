"""The table of formats. Its order decides nothing."""

from trackscore.formats import unread
from trackscore.formats.animals import idtrackerai, movement, numpy_files, trex
from trackscore.formats.benchmarks import bdd, detrac, drones, kitti, label_images, mots, robmots
from trackscore.formats.cameras import text as cameras
from trackscore.formats.coco import format as coco
from trackscore.formats.declaration import Format
from trackscore.formats.deeplabcut import format as deeplabcut
from trackscore.formats.nuscenes import format as nuscenes
from trackscore.formats.sleap import format as sleap
from trackscore.formats.tables import json_lines, memory
from trackscore.formats.tables.parquet import format as parquet
from trackscore.formats.text import format as text
from trackscore.formats.tools import (
    deepstream,
    label_studio,
    labels_with_ids,
    one_frame,
    other_annotators,
    ultralytics,
)
from trackscore.formats.tools.cvat import format as cvat
from trackscore.formats.tools.cvat import mot as cvat_mot

FORMATS: tuple[Format, ...] = (
    # Plain tables
    json_lines.JSON_LINES,
    memory.TABLE,
    parquet.PARQUET,
    text.MOT,
    # Benchmarks
    bdd.BDD100K,
    cameras.CITYFLOW,
    cameras.WILDTRACK,
    coco.BURST,
    coco.COCO,
    coco.COCO_RESULTS,
    coco.MMTRACKING,
    detrac.DETRAC,
    detrac.DETRAC_RESULTS,
    drones.UAVDT,
    drones.VISDRONE,
    kitti.KITTI,
    label_images.DAVIS,
    mots.MOTS,
    nuscenes.NUSCENES,
    nuscenes.NUSCENES_RESULTS,
    robmots.ROBMOTS,
    # Annotation tools
    cvat.CVAT,
    cvat_mot.CVAT_MOT,
    label_studio.LABEL_STUDIO,
    labels_with_ids.LABELS_WITH_IDS,
    # Trackers
    deepstream.DEEPSTREAM,
    ultralytics.ULTRALYTICS,
    *ultralytics.BY_MODEL,
    # Animal trackers
    deeplabcut.DEEPLABCUT,
    idtrackerai.IDTRACKERAI,
    movement.MOVEMENT,
    numpy_files.NUMPY,
    sleap.SLEAP,
    sleap.SLEAP_ANALYSIS,
    trex.TREX,
    # Recognised, but not read
    one_frame.ONE_FRAME,
    *other_annotators.FORMATS,
    unread.ARCHIVE,
    unread.BINARY,
    unread.NWB,
    unread.PICTURES,
    unread.SPREADSHEET,
)
