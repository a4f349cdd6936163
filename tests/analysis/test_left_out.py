"""The rows that a report is handed as set aside are those that the result counts."""

from collections import Counter

import pytest
from support.shared import DATA, needs_shared
from support.small import tracks

from trackscore.analysis.shared.request import AnalysisRequest, parts_of
from trackscore.evaluation.scoring import Evaluation, ground_truth


def counted_and_handed(gt, pred, **options):
    evaluation = Evaluation.of(ground_truth(gt, **options), [pred])
    run, [tracker] = AnalysisRequest(left_out=True).run(evaluation), evaluation.trackers
    classes = [each for sequence in run.counts[tracker].values() for each in sequence.classes.values()]
    handed = Counter()
    for part in parts_of(run, tracker):
        for video in part.left_out:
            for reason, rows in video.set_aside:
                handed[reason] += len(rows)
    return sum((each.set_aside for each in classes), Counter()), handed


def test_a_row_that_two_filters_drop_is_handed_once():
    pred = tracks((1, 1, 0), (1, 2, 50), (1, 3, 90), (2, 3, 50), score=[1, 0.1, 0.1, 1])
    counted, handed = counted_and_handed(
        tracks((1, 1, 0), (2, 2, 50)), pred, min_score=0.5, ignore_region="40,0,70,20"
    )
    assert (handed, handed.total()) == (counted, 4)


@needs_shared
@pytest.mark.parametrize("options", [{}, {"identities": "global"}])
def test_kitti(options):
    counted, handed = counted_and_handed(
        DATA / "kitti/gt", DATA / "kitti/trackers/CIWT", sequences=["0012", "0014"], **options
    )
    # Rows of classes that are not scored belong to no scene.
    assert handed == {reason: count for reason, count in counted.items() if "unscored-class" not in reason}
    assert len(handed) > 3
