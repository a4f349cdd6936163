"""The table of TrackEval's data sets: each one's defaults, folders, protocol and script."""

from collections.abc import Callable, Mapping
from dataclasses import field, replace
from typing import Any

from trackscore.compat.trackeval.config import Config
from trackscore.compat.trackeval.datasets import layouts, open_world
from trackscore.immutable import immutable_value

_USUAL = ("HOTA", "CLEAR", "Identity")
_COMMON: Config = {
    "OUTPUT_FOLDER": None,
    "TRACKERS_TO_EVAL": None,
    "PRINT_CONFIG": True,
    "TRACKER_SUB_FOLDER": "data",
    "OUTPUT_SUB_FOLDER": "",
    "TRACKER_DISPLAY_NAMES": None,
}
_ZIPS: Config = {"INPUT_AS_ZIP": False}
_CHOSEN: Config = {"SEQMAP_FILE": None, "SEQ_INFO": None}
_SEQMAPS = _ZIPS | {"SEQMAP_FOLDER": None} | _CHOSEN
_MOTS = _SEQMAPS | {"GT_LOC_FORMAT": "{gt_folder}/{seq}/gt/gt.txt", "SKIP_SPLIT_FOL": False}
_MOT = _MOTS | {"DO_PREPROC": True}
_ROBMOTS_MAPS: Config = dict.fromkeys(("SEQMAP_FOLDER", "SEQMAP_FILE", "CLSMAP_FOLDER", "CLSMAP_FILE"))
_BDD_CLASSES = ["pedestrian", "rider", "car", "bus", "truck", "train", "motorcycle", "bicycle"]

# How the scripts' defaults differ from the Evaluator's.
_EACH_SEQUENCE: Config = {"DISPLAY_LESS_PROGRESS": False}
_ONLY_COMBINED: Config = {"PRINT_ONLY_COMBINED": True}
_NO_OUTPUT: Config = dict.fromkeys(
    ("PRINT_RESULTS", "OUTPUT_SUMMARY", "OUTPUT_DETAILED", "PLOT_CURVES"), False
)
_YOUTUBE_VIS_RANGES: Config = {
    "USE_TIME_RANGES": False,
    "AREA_RANGES": [[0, 128**2], [128**2, 256**2], [256**2, 1e10]],
}

_MOT_CLASSES = [
    "pedestrian",
    "person_on_vehicle",
    "car",
    "bicycle",
    "motorbike",
    "non_mot_vehicle",
    "static_person",
    "distractor",
    "occluder",
    "occluder_on_ground",
    "occluder_full",
    "reflection",
    "crowd",
]
_KITTI_CLASSES = ["car", "van", "truck", "pedestrian", "person", "cyclist", "tram", "misc", "dontcare"]
_BDD_LABELS = [
    "pedestrian",
    "rider",
    "other person",
    "car",
    "bus",
    "truck",
    "train",
    "trailer",
    "other vehicle",
    "motorcycle",
    "bicycle",
]
_MOTS_IDS = {"pedestrian": "2", "ignore": "10"}
_JSON_DATA = "gt_data tracker_data"
_TAO_DATA = f"{_JSON_DATA} seq_to_classes seq_to_images_to_timestep videos_to_gt_images videos_to_gt_tracks"


@immutable_value
class Kind:
    name: str  # of the class
    command: str
    layout: type[layouts.Layout]
    protocol: str | Callable[[Config], str]
    defaults: Config
    script: Config  # the flags of its script, where they are not the classes' own defaults
    fixed: tuple[str, ...] = ()  # options that are honoured only at their defaults
    # The attributes in which TrackEval's class keeps its rules. Scripts may read them, but not change them.
    rules: Config = field(default_factory=dict)
    data: str = ""  # those in which it keeps its files' contents, which can be neither read nor set here
    combines_classes: bool = False
    groups: Mapping[str, list[str]] = field(
        default_factory=dict
    )  # its super categories, in TrackEval's order
    has_splits: bool = True  # whether SPLIT_TO_EVAL chooses any file
    metric_order: tuple[str, ...] = _USUAL  # of the script's tables and columns
    metric_configs: Mapping[str, Config] = field(default_factory=dict)


def _defaults(folder: str, split: str, classes: list[str] | None, shared: Config, **own: Any) -> Config:
    return (
        _folders(folder, folder)
        | {"CLASSES_TO_EVAL": classes, "SPLIT_TO_EVAL": split}
        | _COMMON
        | shared
        | own
    )


def _folders(gt: str, trackers: str) -> Config:
    return {"GT_FOLDER": f"data/gt/{gt}", "TRACKERS_FOLDER": f"data/trackers/{trackers}"}


def _script(changes: Config, *more_metrics: str, **own: Any) -> Config:
    return changes | {"METRICS": [*_USUAL, *more_metrics]} | own


def _numbered(classes: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(classes, 1)}


def _mot_rules(classes: list[str]) -> Config:
    ids = _numbered(classes)
    return {"class_name_to_class_id": ids, "valid_class_numbers": list(ids.values())}


def _mot_protocol(config: Config) -> str:
    # Any other benchmark, such as DanceTrack, gets MOT17's rules.
    by_name = {"MOT15": "mot15", "MOT20": "mot20"}
    return by_name.get(config["BENCHMARK"], "mot17") if config["DO_PREPROC"] else "mot15"


_TAO = Kind(
    "TAO",
    "tao",
    layouts.Tao,
    "tao",
    _defaults("tao/tao_training", "training", None, {}, MAX_DETECTIONS=300),
    _script(_ONLY_COMBINED, "TrackMAP"),
    fixed=("MAX_DETECTIONS",),
    data=_TAO_DATA,
    combines_classes=True,
    has_splits=False,
    metric_order=("TrackMAP", "CLEAR", "Identity", "HOTA"),
)
_TAO_OW = replace(
    _TAO,
    name="TAO_OW",
    command="tao-ow",
    layout=open_world.OpenWorld,
    protocol="tao-ow",
    defaults=_TAO.defaults | {"SUBSET": "all"},
    script=_ONLY_COMBINED | {"METRICS": ["HOTA"]},
)

KINDS = (
    Kind(
        "MotChallenge2DBox",
        "mot-challenge",
        layouts.MotChallenge,
        _mot_protocol,
        _defaults("mot_challenge/", "train", ["pedestrian"], _MOT, BENCHMARK="MOT17"),
        _script(_EACH_SEQUENCE, THRESHOLD=0.5),
        rules=_mot_rules(_MOT_CLASSES),
    ),
    Kind(
        "HeadTrackingChallenge",
        "ht21",
        layouts.MotChallenge,
        lambda config: "ht21" if config["DO_PREPROC"] else "mot15",
        _defaults("mot_challenge/", "train", ["pedestrian"], _MOT, BENCHMARK="HT"),
        _script(_EACH_SEQUENCE, "IDEucl", THRESHOLD=0.4),
        fixed=("BENCHMARK",),
        rules=_mot_rules(["pedestrian", "static", "ignore", "person_on_vehicle"]),
    ),
    Kind(
        "PersonPath22",
        "personpath22",
        layouts.MotChallenge,
        "personpath22",
        _defaults("person_path_22/", "test", ["pedestrian"], _MOT, BENCHMARK="person_path_22"),
        _script(_EACH_SEQUENCE, THRESHOLD=0.5),
        fixed=("BENCHMARK", "DO_PREPROC"),
        rules=_mot_rules(_MOT_CLASSES),
    ),
    Kind(
        "MOTSChallenge",
        "mots",
        layouts.Mots,
        "mots",
        _defaults("mot_challenge/", "train", ["pedestrian"], _MOTS),
        _script(_EACH_SEQUENCE),
        rules={"class_name_to_class_id": _MOTS_IDS},
    ),
    Kind(
        "Kitti2DBox",
        "kitti",
        layouts.Kitti,
        "kitti",
        _defaults("kitti/kitti_2d_box_train", "training", ["car", "pedestrian"], _ZIPS, OUTPUT_FOLDER=""),
        _script(_EACH_SEQUENCE),
        rules={
            "class_name_to_class_id": _numbered(_KITTI_CLASSES) | {"car_2": 1},
            "max_occlusion": 2,
            "max_truncation": 0,
            "min_height": 25,
        },
    ),
    Kind(
        "KittiMOTS",
        "kitti-mots",
        layouts.KittiMots,
        "kitti-mots",
        _defaults(
            "kitti/kitti_mots_val",
            "val",
            ["car", "pedestrian"],
            _SEQMAPS,
            GT_LOC_FORMAT="{gt_folder}/label_02/{seq}.txt",
        ),
        _script(_EACH_SEQUENCE),
        rules={"class_name_to_class_id": {"car": "1"} | _MOTS_IDS},
    ),
    Kind(
        "BDD100K",
        "bdd",
        layouts.Bdd,
        "bdd100k",
        _defaults("bdd100k/bdd100k_val", "val", _BDD_CLASSES, _ZIPS),
        _script(_ONLY_COMBINED),
        fixed=("INPUT_AS_ZIP",),
        rules={
            "class_name_to_class_id": _numbered(_BDD_LABELS),
            "distractor_classes": ["other person", "trailer", "other vehicle"],
        },
        groups={
            "HUMAN": ["pedestrian", "rider"],
            "VEHICLE": ["car", "truck", "bus", "train"],
            "BIKE": ["motorcycle", "bicycle"],
        },
        combines_classes=True,
        has_splits=False,
    ),
    Kind(
        "DAVIS",
        "davis",
        layouts.Davis,
        "davis",
        _defaults("davis/davis_unsupervised_val/", "val", ["general"], _CHOSEN, MAX_DETECTIONS=0),
        _script({}, "JAndF"),
        has_splits=False,
    ),
    _TAO,
    _TAO_OW,
    replace(
        _TAO,
        name="BURST",
        command="burst",
        layout=open_world.Burst,
        protocol=lambda config: "burst-exemplar" if config["EXEMPLAR_GUIDED"] else "burst",
        defaults=_TAO.defaults | _folders("burst/val/", "burst/class-guided/") | {"EXEMPLAR_GUIDED": False},
        script=_ONLY_COMBINED | _NO_OUTPUT | {"METRICS": ["HOTA", "TrackMAP"]},
    ),
    replace(
        _TAO_OW,
        name="BURST_OW",
        command="burst-ow",
        layout=open_world.BurstOpenWorld,
        protocol="burst-ow",
        defaults=_TAO_OW.defaults | _folders("burst/all_classes/val/", "burst/open-world/val/"),
    ),
    Kind(
        "RobMOTS",
        "robmots",
        open_world.RobMots,
        "robmots",
        _defaults(
            "rob_mots", "train", None, _ZIPS | _ROBMOTS_MAPS, SUB_BENCHMARK=None, OUTPUT_SUB_FOLDER="results"
        ),
        _ONLY_COMBINED | {"METRICS": ["HOTA"], "ROBMOTS_SPLIT": "train", "BENCHMARKS": None},
        fixed=("CLSMAP_FOLDER", "CLSMAP_FILE"),
        data="valid_class_ids",
        combines_classes=True,
    ),
    Kind(
        "YouTubeVIS",
        "youtube-vis",
        layouts.YouTubeVis,
        "youtube-vis",
        _defaults("youtube_vis/", "train_sub_split", None, {}),
        _script(_ONLY_COMBINED, "TrackMAP"),
        combines_classes=True,
        metric_order=("TrackMAP", *_USUAL),
        data=f"{_JSON_DATA} global_tid_counter",
        metric_configs={"TrackMAP": _YOUTUBE_VIS_RANGES},
    ),
)
DATASET_OPTIONS = frozenset(key for kind in KINDS for key in kind.defaults | kind.script)
