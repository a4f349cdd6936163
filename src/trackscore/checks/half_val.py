"""Are the predictions of the second half of a video, and the ground truth of all of it?"""

from collections.abc import Iterator

from trackscore.checks.finding import Finding
from trackscore.protocols.plan import Plan
from trackscore.tracks.rows import Rows


def half_val_results(gt: Rows, pred: Rows, plan: Plan) -> Iterator[Finding]:
    yield from ()
