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


def main(gt: Path, pred: Path, benchmark: str) -> None:
    dataset = trackeval.datasets.MotChallenge2DBox(
        {
            "GT_FOLDER": str(gt),
            "TRACKERS_FOLDER": str(pred.parent),
            "TRACKERS_TO_EVAL": [pred.name],
            "TRACKER_SUB_FOLDER": "",
            "SKIP_SPLIT_FOL": True,
            "BENCHMARK": benchmark,
            "SEQ_INFO": {path.stem: None for path in pred.glob("*.txt")},
        }
    )
    off = dict.fromkeys(("TIME_PROGRESS", "OUTPUT_SUMMARY", "OUTPUT_DETAILED", "PLOT_CURVES"), False)
    results, _ = trackeval.Evaluator({**off, "LOG_ON_ERROR": None}).evaluate([dataset], three_families())
    print(
        json.dumps(flattened(results[dataset.get_name()][pred.name]["COMBINED_SEQ"]["pedestrian"].values()))
    )


def three_families() -> list[Any]:
    families = (trackeval.metrics.HOTA, trackeval.metrics.CLEAR, trackeval.metrics.Identity)
    return [family({"PRINT_CONFIG": False}) for family in families]


def flattened(results: Iterable[dict[str, Any]]) -> dict[str, float]:
    """All families' fields together, with a value per alpha as its mean."""
    return {field: float(np.mean(value)) for result in results for field, value in result.items()}


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
