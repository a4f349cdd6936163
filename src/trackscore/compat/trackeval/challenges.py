"""What the scripts of BURST and RobMOTS do around the evaluator: choose the data sets, and sum up."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from trackscore.compat.trackeval.config import Config, TrackEvalException, say
from trackscore.compat.trackeval.files import COMBINED, write_rows
from trackscore.formats.coco.tao_categories import KNOWN
from trackscore.wording import listed, quoted

_FIRST = ("kitti_mots", "bdd_mots", "davis_unsupervised", "youtube_vis", "ovis", "tao")
# By ROBMOTS_SPLIT: the folder, and the data sets in it.
_ROBMOTS_SPLITS = {
    "train": ("train", tuple(name for name in _FIRST if name != "bdd_mots")),
    "val": ("val", (*_FIRST, "mots_challenge")),
    "test": ("test", _FIRST),
    "test_live": ("test", _FIRST),
    "test_post": ("test", ("mots_challenge", "waymo")),
    "test_all": ("test", (*_FIRST, "mots_challenge", "waymo")),
}
_ROBMOTS_FIELDS = ("HOTA", "DetA", "AssA", "DetRe", "DetPr", "AssRe", "AssPr", "LocA")
_BURST_FIELDS = {
    "HOTA": "HOTA",
    "DetA": "HOTA",
    "AssA": "HOTA",
    "AP_all": "TrackMAP",
}  # with the metric of each


def print_burst_means(results: Mapping[str, Any], dataset: Any) -> None:
    common = [name for name, number in dataset.class_name_to_class_id.items() if number in KNOWN]
    groups = {"All": dataset.class_list, "Common": common}
    groups["Uncommon"] = [name for name in dataset.class_list if name not in common]
    for tracker, scores in results.items():
        classes = scores[COMBINED]
        lines = [["Metric", *groups]]
        for field, metric in _BURST_FIELDS.items():
            if metric in classes["cls_comb_cls_av"]:
                values = ([classes[name][metric][field] for name in members] for members in groups.values())
                lines.append(
                    [
                        field.removesuffix("_all"),
                        *(f"{100 * np.mean(each):.2f}" if each else "-" for each in values),
                    ]
                )
        say(
            "\n".join(
                [f"\nResults for {tracker}", *("".join(f"{cell:<10}" for cell in line) for line in lines)]
            )
        )


def robmots_configs(config: Config) -> list[Config]:
    """One for each data set of the split."""
    if (split := config["ROBMOTS_SPLIT"]) not in _ROBMOTS_SPLITS:
        raise TrackEvalException(
            f"--ROBMOTS_SPLIT must be {listed(_ROBMOTS_SPLITS, most=9, last='or')}, not {quoted(split)}."
        )
    folder, usual = _ROBMOTS_SPLITS[split]
    if config["SPLIT_TO_EVAL"] not in ("train", folder):
        raise TrackEvalException("--SPLIT_TO_EVAL chooses nothing in this script; --ROBMOTS_SPLIT does.")
    parts = config["BENCHMARKS"] or ([config["SUB_BENCHMARK"]] if config["SUB_BENCHMARK"] else usual)
    return [config | {"SPLIT_TO_EVAL": folder, "SUB_BENCHMARK": part} for part in parts]


def write_robmots_results(results: Mapping[str, Mapping[str, Any]], config: Config) -> None:
    """For each data set and for their mean: the final score, the class mean, and the score without classes."""
    folder, _ = _ROBMOTS_SPLITS[config["ROBMOTS_SPLIT"]]
    for tracker in next(iter(results.values())):
        combined = {name.partition(".")[2]: each[tracker][COMBINED] for name, each in results.items()}
        if not all("HOTA" in each.get("all", ()) for each in combined.values()):
            return
        rows = {}
        for part, classes in combined.items():
            by_class, agnostic = (
                np.array([classes[row]["HOTA"][field].mean() for field in _ROBMOTS_FIELDS])
                for row in ("cls_comb_cls_av", "all")
            )
            rows[part] = np.concatenate([np.sqrt(by_class * agnostic), by_class, agnostic])
        rows = {"overall": np.mean(list(rows.values()), axis=0)} | rows
        heads = [folder, *(f"{kind}___{field}" for kind in "fcd" for field in _ROBMOTS_FIELDS)]
        path = Path(
            config["OUTPUT_FOLDER"] or Path(config["TRACKERS_FOLDER"], folder), tracker, "final_results.csv"
        )
        write_rows(path, [heads, *([name, *values.tolist()] for name, values in rows.items())], ",")
        say(f"\n{tracker}: the final HOTA is {100 * rows['overall'][0]:.3f}; see {path}")
