"""Score folders with TrackEval: `trackeval_script.py GT PRED BENCHMARK`. The last line printed is JSON.

Its wheel has no MOTChallenge command. This one writes no plots or files, which favours it.
It imports nothing from the benchmark, so that the process holds only what TrackEval needs.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import trackeval

# By folder of the data. Any other benchmark is one of MOTChallenge's boxes.
DATASETS = {
    "bdd100k": trackeval.datasets.BDD100K,
    "kitti": trackeval.datasets.Kitti2DBox,
    "kitti-mots": trackeval.datasets.KittiMOTS,
    "mots": trackeval.datasets.MOTSChallenge,
    "davis": trackeval.datasets.DAVIS,
}


def main(gt: Path, pred: Path, benchmark: str) -> None:
    in_seqinfo = benchmark.upper().startswith("MOT")
    dataset = DATASETS.get(benchmark, trackeval.datasets.MotChallenge2DBox)(
        {
            "GT_FOLDER": str(gt),
            "TRACKERS_FOLDER": str(pred.parent),
            "TRACKERS_TO_EVAL": [pred.name],
            "TRACKER_SUB_FOLDER": "",
            "SKIP_SPLIT_FOL": True,
            "BENCHMARK": benchmark,
            "SEQ_INFO": {path.stem: None for path in pred.glob("*.txt")} if in_seqinfo else None,
        }
    )
    off = dict.fromkeys(("TIME_PROGRESS", "OUTPUT_SUMMARY", "OUTPUT_DETAILED", "PLOT_CURVES"), False)
    families = three_families() + [trackeval.metrics.JAndF()] * (benchmark == "davis")
    results, _ = trackeval.Evaluator({**off, "LOG_ON_ERROR": None}).evaluate([dataset], families)
    combined = results[dataset.get_name()][pred.name]["COMBINED_SEQ"]
    print(json.dumps(flattened(combined[min(dataset.class_list)].values())))


def three_families() -> list[Any]:
    families = (trackeval.metrics.HOTA, trackeval.metrics.CLEAR, trackeval.metrics.Identity)
    return [family({"PRINT_CONFIG": False}) for family in families]


def flattened(results: Iterable[dict[str, Any]]) -> dict[str, float]:
    """All families' fields together, with a value per alpha as its mean."""
    return {field: float(np.mean(value)) for result in results for field, value in result.items()}


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
