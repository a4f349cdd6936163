"""What surrounds a command's scoring: the cluster that it may run on, and the progress bar."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from trackscore.cli.cluster import connected
from trackscore.cli.messages import tell
from trackscore.cli.options import typed
from trackscore.evaluation.scoring import Evaluation, ground_truth
from trackscore.evaluation.trackers import Renamed
from trackscore.formats.files.progress import Progress

_QUIET_SECONDS = 1.0  # before a progress bar appears


@contextmanager
def evaluation_of(
    gt: str, preds: Sequence[str], options: dict[str, Any], retrack: Callable[..., Any] | None = None
) -> Iterator[Evaluation]:
    given = typed(options)
    trackers = [Renamed(preds, given.pop("names"))] if "names" in given else preds
    with connected(given.pop("cluster", None), tell) as client, _progress_bar() as progress:
        yield Evaluation.of(ground_truth(gt, progress, executor=client, **given), trackers, retrack)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """Only on a terminal, and only once the run has proved long."""
    if not sys.stderr.isatty():
        yield lambda doing, done, total: None
        return
    latest: dict[str, Any] = {"description": "Starting", "completed": 0, "total": None}
    finished = threading.Event()

    def show() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich import console, progress

        columns = (
            *progress.Progress.get_default_columns()[:2],
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
        )
        with progress.Progress(
            *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task(**latest)
            while not finished.wait(0.1):
                bar.update(task, **latest)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield lambda doing, done, total: latest.update(description=doing, completed=done, total=total)
    finally:
        finished.set()
        thread.join()
