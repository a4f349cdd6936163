"""`report`: scores, explanations and a frame player as one HTML file."""

import os
from pathlib import Path
from typing import Any

from trackscore.analysis.comparison import Comparison, on_common_sequences
from trackscore.analysis.explanation import Explanation
from trackscore.analysis.study import Study
from trackscore.analysis.videos import Videos
from trackscore.errors import InputError
from trackscore.evaluation.bench import Bench, Run
from trackscore.evaluation.entrant import Entrant
from trackscore.formats.sequence_table import table_files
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
    study, bench = Study.of(alpha, repairs=True, keep_rows=True), Bench(gt, **options)
    entrants = bench.enter([pred])
    given_files = [Path(each) for each in options.values() if isinstance(each, str | os.PathLike)]
    check_output(Path(path), [*bench.paths(entrants), *given_files, *table_files(groups)])
    html, result = report_on(bench, entrants, study, title, groups)
    write_atomically(Path(path), html + "\n")
    return result


def report_on(
    bench: Bench, entrants: dict[str, Entrant], study: Study, title: str | None, groups: Any
) -> tuple[str, Result]:
    videos = _videos_compared(bench, entrants, groups)
    run = study.run(bench, entrants)
    explanations = {tracker: Explanation(run, tracker, study.alpha) for tracker in entrants}
    comparison = None if videos is None else _comparison(bench, entrants, run, videos)
    stage = staged(run, explanations, comparison)
    return page(title, overview(run.result, explanations, comparison, stage), stage), run.result


def _videos_compared(bench: Bench, entrants: dict[str, Entrant], groups: Any) -> Videos | None:
    """None if there is nothing to compare."""
    if len(entrants) > 1 and set.intersection(*(set(entrant.sources) for entrant in entrants.values())):
        return Videos.of(on_common_sequences(entrants), bench.protocol, groups)
    if groups is not None:
        raise InputError("--groups is for a comparison, which needs two trackers with a sequence in common.")
    return None


def _comparison(bench: Bench, entrants: dict[str, Entrant], run: Run, videos: Videos) -> Comparison:
    """Under `--missing skip` each tracker keeps its own sequences, and only the comparison is narrowed."""
    if any(len(entrant.sources) > len(videos.of_sequence) for entrant in entrants.values()):
        run = Study().run(bench, on_common_sequences(entrants))
    return Comparison(run, videos)
