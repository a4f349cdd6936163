"""`report`: scores, explanations and a frame player as one HTML file."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from trackscore.analysis.comparison.data import ComparisonData, on_common_sequences
from trackscore.analysis.comparison.video_groups import VideoGroups
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.request import AnalysisRequest
from trackscore.errors import InputError, raise_warnings
from trackscore.evaluation.scoring import Evaluation, Run, ground_truth
from trackscore.formats.tables.sequence_table import read_sequence_table, table_files
from trackscore.html_report.overview.contents import overview
from trackscore.html_report.page import page
from trackscore.html_report.scenes.staging import staged
from trackscore.output_files import check_output, write_atomically
from trackscore.result import Result


def report(
    gt: Any,
    pred: Any,
    path: str | os.PathLike[str],
    *,
    alpha: float = 0.5,
    title: str | None = None,
    groups: Any = None,
    **options: Any,
) -> Result:
    """Write one offline HTML file, and return the scores. It takes the inputs and options of `evaluate`.

    Several trackers, as a list or a dict by name, are compared with the first. `alpha` is the threshold of the
    association tables, and `groups` is as in `compare`.

    >>> from tempfile import TemporaryDirectory
    >>> from trackscore import Tracks
    >>> gt, pred = (Tracks(frame=[1, 2], id=ids, xywh=[[0, 0, 10, 10]] * 2) for ids in ([1, 1], [7, 8]))
    >>> with TemporaryDirectory() as folder:
    ...     report(gt, pred, f"{folder}/report.html")["IDSW"]
    1
    """
    request = AnalysisRequest.of(alpha, repairs=True)
    evaluation = Evaluation.of(ground_truth(gt, **options), [pred])
    check_output(Path(path), [*evaluation.paths(), *table_files(groups)])
    html, result = report_on(evaluation, request, title, groups)
    write_atomically(Path(path), html + "\n")
    raise_warnings(result.warnings)
    return result


def report_on(
    evaluation: Evaluation, request: AnalysisRequest, title: str | None, groups: Any
) -> tuple[str, Result]:
    videos = _videos_compared(evaluation, groups)
    run = replace(request, left_out=True).run(evaluation)
    explanations = {tracker: ExplanationData(run, tracker, request.alpha) for tracker in evaluation.trackers}
    comparison = None if videos is None else _comparison(evaluation, run, videos)
    stage = staged(run, explanations, comparison)
    return page(title, overview(run, explanations, comparison, stage), stage), run.result


def _videos_compared(evaluation: Evaluation, groups: Any) -> VideoGroups | None:
    """None if there is nothing to compare."""
    sequences = [set(tracker.sources) for tracker in evaluation.trackers.values()]
    if len(sequences) > 1 and set.intersection(*sequences):
        return VideoGroups.of(
            on_common_sequences(evaluation), None if groups is None else read_sequence_table(groups)
        )
    if groups is not None:
        raise InputError("--groups is for a comparison, which needs two trackers with a sequence in common.")
    return None


def _comparison(evaluation: Evaluation, run: Run, videos: VideoGroups) -> ComparisonData:
    """Under `--missing skip` each tracker keeps its own sequences, and only the comparison is narrowed."""
    if any(len(tracker.sources) > len(videos.of_sequence) for tracker in evaluation.trackers.values()):
        run = AnalysisRequest().run(on_common_sequences(evaluation))
    return ComparisonData(run, videos)
