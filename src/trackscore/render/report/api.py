"""`report`: scores, explanations and a frame player as one HTML file."""

import os
from pathlib import Path
from typing import Any

from trackscore.analysis.comparison import Comparison, on_common_sequences
from trackscore.analysis.explanation import Explanation
from trackscore.analysis.study import Study
from trackscore.evaluation.bench import Bench, Run
from trackscore.evaluation.entrant import Entrant
from trackscore.formats.writing import check_output, write_atomically
from trackscore.render.report.overview import overview
from trackscore.render.report.page import page
from trackscore.render.report.scenes import staged
from trackscore.result import Result


def report(
    gt: Any,
    pred: Any,
    path: str | os.PathLike[str],
    *,
    alpha: float = 0.5,
    title: str | None = None,
    **options: Any,
) -> Result:
    """Write one offline HTML file, and return the scores. It takes the inputs and options of `evaluate`.

    Several trackers, as a list or a dict by name, are compared with the first. `alpha` is the threshold of the
    association tables.

    >>> from tempfile import TemporaryDirectory
    >>> from trackscore import Tracks
    >>> gt, pred = (Tracks(frame=[1, 2], id=ids, xywh=[[0, 0, 10, 10]] * 2) for ids in ([1, 1], [7, 8]))
    >>> with TemporaryDirectory() as folder:
    ...     report(gt, pred, f"{folder}/report.html")["IDSW"]
    1
    """
    study, bench = Study.of(alpha, repairs=True, keep_rows=True), Bench(gt, **options)
    entrants = bench.enter([pred])
    given_files = [Path(each) for each in options.values() if isinstance(each, str | os.PathLike)]
    check_output(Path(path), [*bench.paths(entrants), *given_files])
    html, result = report_on(bench, entrants, study, title)
    write_atomically(Path(path), html + "\n")
    return result


def report_on(
    bench: Bench, entrants: dict[str, Entrant], study: Study, title: str | None
) -> tuple[str, Result]:
    run = study.run(bench, entrants)
    explanations = {tracker: Explanation(run, tracker, study.alpha) for tracker in entrants}
    comparison = _comparison(bench, entrants, run)
    stage = staged(run, explanations, comparison)
    return page(title, overview(run.result, explanations, comparison, stage), stage), run.result


def _comparison(bench: Bench, entrants: dict[str, Entrant], run: Run) -> Comparison | None:
    """Under `--missing skip` each tracker keeps its own sequences, and only the comparison is narrowed."""
    sequences = [set(entrant.sources) for entrant in entrants.values()]
    if len(entrants) < 2 or not set.intersection(*sequences):
        return None
    if all(each == sequences[0] for each in sequences):
        return Comparison(run)
    return Comparison(Study().run(bench, on_common_sequences(entrants)))
