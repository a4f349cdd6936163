"""One evaluation script, as trackers ship it, with py-motmetrics and with its stand-in."""

import json
import sys
from functools import partial

from benchmarks.measurement import Failure, Measurement, Outcomes
from benchmarks.races import process, race
from benchmarks.settings import Settings
from benchmarks.workloads.folders import mot17

_IMPORTS = {
    "trackscore": "from trackscore.compat import motmetrics as mm",
    # Its IoU calls a function that NumPy 2 removed.
    "py-motmetrics": "import motmetrics as mm, numpy as np; np.asfarray = lambda given: np.asarray(given, float)",
}
_SCRIPT = """
import sys
from pathlib import Path

mm.lap.default_solver = "scipy"
accumulators = [
    mm.utils.compare_to_groundtruth(
        mm.io.loadtxt(Path(sys.argv[1], path.stem, "gt/gt.txt"), min_confidence=1), mm.io.loadtxt(path)
    )
    for path in sorted(Path(sys.argv[2]).glob("*.txt"))
]
print(mm.metrics.create().compute_many(accumulators, generate_overall=True).loc["OVERALL"].to_json())
"""


def beside_motmetrics(settings: Settings) -> Outcomes:
    """MOT17's text files to the summary, as a whole process."""
    files = mot17(settings.data)
    attempts = {
        name: partial(
            process,
            [sys.executable, "-c", line + _SCRIPT, str(files.gt), str(files.pred)],
            settings,
            json.loads,
        )
        for name, line in _IMPORTS.items()
    }
    outcomes = race(attempts, settings.repeats)
    ours, theirs = outcomes.values()
    if isinstance(ours, Measurement) and isinstance(theirs, Measurement) and ours.scores != theirs.scores:
        outcomes["trackscore"] = Failure("other scores than py-motmetrics'")
    return outcomes
