"""TrackEval's folders and classes for TAO's open world, BURST and RobMOTS."""

import os
from dataclasses import replace
from pathlib import Path

from trackscore.compat.trackeval.config import Config, TrackEvalException
from trackscore.compat.trackeval.datasets.layouts import Tao, TextFiles, existing_file
from trackscore.formats.benchmarks.robmots import CLSMAP, ROBMOTS, SEQMAP, Listing
from trackscore.formats.coco.tao_categories import DISTRACTORS
from trackscore.formats.discovery.sources import File, Source
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable_value
from trackscore.protocols.benchmarks.open_world import SUBSETS
from trackscore.protocols.benchmarks.robmots import CLASS_AGNOSTIC, CLASS_NAMES
from trackscore.tracks.rows import Rows
from trackscore.wording import listed, quoted

ROBMOTS_PARTS = (
    "mots_challenge",
    "kitti_mots",
    "bdd_mots",
    "davis_unsupervised",
    "youtube_vis",
    "ovis",
    "waymo",
    "tao",
)


class Burst(Tao):
    def classes(self) -> list[str]:
        return [name for name in self._classes if self._class_ids[name] not in DISTRACTORS]


class OpenWorld(Tao):
    subsets: tuple[str, ...] = ("all", *SUBSETS)

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self._subset = _chosen(config, "SUBSET", self.subsets)

    def classes(self) -> list[str]:
        return ["object"]

    def own_rows(self) -> dict[str, str]:
        return {} if self._subset == "all" else {"object": self._subset}

    def attributes(self) -> Config:
        ids = SUBSETS.get(self._subset, self._class_ids.values())
        return {"valid_classes": [name for name in self._classes if self._class_ids[name] in ids]}

    def rules(self, classes: list[str]) -> Config:
        return super().rules(classes) | {"class_name_to_class_id": {"object": 1}, "subset": self._subset}


class BurstOpenWorld(OpenWorld):
    subsets = ("all", "known", "unknown")  # its distractors are never read


class RobMots(TextFiles):
    first_frame = 0
    uncombined = ("all",)

    def __init__(self, config: Config) -> None:
        self._part = _chosen(config, "SUB_BENCHMARK", ROBMOTS_PARTS)
        super().__init__(config)
        self._folder = self.gt_folder / config["SPLIT_TO_EVAL"] / self._part
        name = f"{config['SPLIT_TO_EVAL']}.seqmap" if config["SEQMAP_FOLDER"] else SEQMAP
        self._listings = Listing.of_each(
            self.seqmap(self._folder, name), existing_file(self._folder / CLSMAP, "Class map")
        )

    def spelled(self, key: str) -> str:
        below = [self.config["SPLIT_TO_EVAL"]] if key == "TRACKERS_FOLDER" else []
        return os.path.join(self.config[key], *below)  # noqa: PTH118

    def tracker_folder(self, tracker: str) -> Path:
        return super().tracker_folder(tracker) / self._part

    def listed(self) -> dict[str, int | None]:
        return {name: each.length for name, each in self._listings.items()}

    def length(self, sequence: str) -> int | None:
        return self._listings[sequence].length

    def truth(self) -> dict[str, Source]:
        self.lengths = self.listed()
        files = {name: self.gt_file(name, self._folder, "{gt_folder}data/{seq}.txt") for name in self.lengths}
        return {name: _Listed(file, self._listings[name]) for name, file in files.items()}

    def classes(self) -> list[str]:
        return [*(CLASS_NAMES[number] for number in next(iter(self._listings.values())).classes), "all"]

    def own_rows(self) -> dict[str, str]:
        return {"all": CLASS_AGNOSTIC}

    def attributes(self) -> Config:
        return {"output_sub_fol": os.path.join(self.config["OUTPUT_SUB_FOLDER"], self._part)}  # noqa: PTH118

    def rules(self, classes: list[str]) -> Config:
        listings = self._listings.items()
        return {
            "split": self.config["SPLIT_TO_EVAL"],
            "sub_benchmark": self._part,
            "box_gt_benchmarks": ["waymo", "tao"],
            "class_name_to_class_id": {name: number for number, name in CLASS_NAMES.items()} | {"all": -1},
            "seq_sizes": {name: each.size[::-1] for name, each in listings},
            "seq_ignore_class_ids": {name: sorted(each.ignored) for name, each in listings},
        }


@immutable_value
class _Listed(Source):
    """Ground truth as the config's seqmap describes it, wherever that lies."""

    file: File
    listing: Listing

    def load(self, reading: ReadOptions) -> Rows:
        return self.listing.describing(self.file.load(replace(reading, format=ROBMOTS.name)))


def _chosen(config: Config, key: str, choices: tuple[str, ...]) -> str:
    if config[key] not in choices:
        raise TrackEvalException(
            f"{key} must be {listed(choices, most=9, last='or')}, not {quoted(config[key])}."
        )
    return config[key]
