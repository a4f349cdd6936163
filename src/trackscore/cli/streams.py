"""Where output goes: results to standard output or a file, warnings and progress to standard error."""

import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from trackscore.cli.cluster import connected
from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.bench import Bench
from trackscore.evaluation.workers import Progress
from trackscore.formats.writing import check_output, write_together
from trackscore.render.document import Block, as_latex, as_markdown, as_text
from trackscore.render.scores import warning_blocks
from trackscore.render.terminal import Terminal
from trackscore.wording import printable, quoted, suggestion

_FORMATS = ("table", "json", "csv", "markdown", "latex")
_BY_SUFFIX = {".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}
_QUIET_SECONDS = 1.0  # before a progress bar appears


class Destination:
    """The format and the place of a command's result."""

    def __init__(self, format: str | None, path: Path | None) -> None:
        self.path = None if str(path) == "-" else path
        self.format = (format or _BY_SUFFIX.get(path.suffix.lower() if path else "", "table")).lower()
        if self.format not in _FORMATS:
            raise InputError(f"--format: there is no {quoted(format)}. {suggestion(self.format, _FORMATS)}")
        if self.path:
            check_output(self.path, ())
        self.for_people = self.format in ("table", "markdown")
        on_screen = self.path is None and sys.stdout.isatty()
        styled = on_screen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.terminal = Terminal(max(40, shutil.get_terminal_size().columns) if on_screen else 80, styled)

    def protect(self, inputs: Iterable[Path], options: dict[str, Any]) -> None:
        """Refuse to write over any file that is read, a protocol file and a seqmap included."""
        if self.path:
            check_output(self.path, [*inputs, *option_files(options)])

    def deliver(
        self,
        warnings: Sequence[InputWarning],
        *,
        as_json: Callable[[], str],
        as_csv: Callable[[], str],
        as_blocks: Callable[[], Sequence[Block]],
        figures: Mapping[Path, bytes] | None = None,
    ) -> None:
        """Make and write only the form that was asked for, and with it any figures: all, or none."""
        if self.format == "json":
            text = as_json()
        elif self.format == "csv":
            text = as_csv()
        elif self.format == "table":
            text = as_text(as_blocks(), self.terminal)
        else:
            # These are pasted elsewhere, away from standard error.
            layout = as_markdown if self.format == "markdown" else as_latex
            text = layout([*as_blocks(), *warning_blocks(warnings)])
        self.write(text, warnings, figures)

    def write(
        self, text: str, warnings: Sequence[InputWarning] = (), figures: Mapping[Path, bytes] | None = None
    ) -> None:
        files: dict[Path, str | bytes] = dict(figures or {})
        if self.path:
            files[self.path] = text + "\n"
        else:
            show(text)
        write_together(files)
        show_warnings(warnings)


def option_files(options: dict[str, Any]) -> list[Path]:
    return [Path(options[name]) for name in ("protocol", "sequences") if options.get(name)]


def show(text: str, end: str = "\n") -> None:
    print(text, end=end, flush=True)


def show_warnings(warnings: Sequence[InputWarning]) -> None:
    if warnings:
        print(Terminal().warnings(warnings), file=sys.stderr)


def tell(message: str) -> None:
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


@contextmanager
def bench_for(gt: str, options: dict[str, Any]) -> Iterator[Bench]:
    scoring = {name: value for name, value in options.items() if name != "cluster"}
    with connected(options.get("cluster"), tell) as client, _progress_bar() as progress:
        yield Bench(gt, progress, executor=client, **scoring)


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
