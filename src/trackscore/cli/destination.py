"""Where a command's result goes, and in which formats."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from trackscore.cli.messages import show, tell
from trackscore.errors import InputError, InputWarning
from trackscore.output_files import check_output, write_together
from trackscore.render.layout.document import Block, as_latex, as_markdown, as_text
from trackscore.render.layout.grid import USUAL_DIGITS, showing_digits
from trackscore.render.layout.terminal import Terminal
from trackscore.render.scores import warning_blocks
from trackscore.wording import quoted, suggestion

PARQUET = "parquet"
_FORMATS = ("table", "json", "csv", "markdown", "latex")
_BY_SUFFIX = {".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex", ".parquet": PARQUET}


class Output(NamedTuple):
    path: Path | None  # None is standard output
    format: str


class Destination:
    """The places of a command's result, each with its format."""

    def __init__(
        self,
        format: str | None,
        paths: Path | Sequence[Path] | None,
        takes_parquet: bool = False,
        digits: int = USUAL_DIGITS,
    ) -> None:
        self.outputs = _outputs(format, [paths] if isinstance(paths, Path) else paths or [Path("-")])
        for output in self.outputs:
            if output.format == PARQUET and not (takes_parquet and output.path):
                remedy = (
                    "Name a file with -o."
                    if takes_parquet
                    else "This command writes .json, .csv, .md, .tex or text."
                )
                raise InputError(f"The output cannot be Parquet. {remedy}")
        self.protect(())
        self.path = self.outputs[0].path
        self.printed = next((output.format for output in self.outputs if output.path is None), None)
        self._digits = digits
        on_screen = self.printed is not None and sys.stdout.isatty()
        styled = on_screen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.terminal = Terminal(max(40, shutil.get_terminal_size().columns) if on_screen else 80, styled)

    def protect(self, inputs: Iterable[Path]) -> None:
        """Refuse to write over any file that is read."""
        inputs = list(inputs)
        for output in self.outputs:
            if output.path:
                check_output(output.path, inputs)

    def deliver(
        self,
        warnings: Sequence[InputWarning],
        *,
        as_json: Callable[[], str],
        as_csv: Callable[[], str],
        as_blocks: Callable[[], Sequence[Block]],
        as_latex_blocks: Callable[[], Sequence[Block]] | None = None,
        as_parquet: Callable[[], bytes] | None = None,
        figures: Mapping[Path, bytes] | None = None,
    ) -> None:
        """Make and write only the forms that were asked for, and with them any figures: all, or none."""

        def content(output: Output) -> str | bytes:
            if output.format in ("json", "csv"):
                return as_json() if output.format == "json" else as_csv()
            if output.format == PARQUET and as_parquet:
                return as_parquet()
            if output.format == "table":
                return as_text(as_blocks(), Terminal() if output.path else self.terminal)
            # These are pasted elsewhere, away from standard error.
            if output.format == "markdown":
                return as_markdown([*as_blocks(), *warning_blocks(warnings)])
            return as_latex([*(as_latex_blocks or as_blocks)(), *warning_blocks(warnings)])

        with showing_digits(self._digits):
            contents = {output.path: content(output) for output in self.outputs}
        contents.update((figures or {}).items())
        _write(contents, warnings)

    def write(self, content: str | bytes, warnings: Sequence[InputWarning] = ()) -> None:
        """For a result that has only one form."""
        _write({output.path: content for output in self.outputs}, warnings)


def _outputs(format: str | None, paths: Sequence[Path]) -> list[Output]:
    """Of several files, --format is for those whose suffix tells none."""
    chosen = (format or "table").lower()
    if chosen not in (*_FORMATS, PARQUET):
        raise InputError(f"--format: there is no {quoted(format)}. {suggestion(chosen, _FORMATS)}")
    by_suffix = {} if format and len(paths) == 1 else _BY_SUFFIX
    outputs = [
        Output(None if str(path) == "-" else path, by_suffix.get(path.suffix.lower(), chosen))
        for path in paths
    ]
    places = [output.path and os.path.realpath(output.path) for output in outputs]
    for at, place in enumerate(places):
        if place in places[:at]:
            raise InputError(f"-o names {paths[at] if place else 'standard output'} twice.")
    if format and all(output.format != chosen for output in outputs):
        raise InputError(
            f"--format {chosen} has no effect: of several files, each takes the format of its suffix. "
            "Add -o - to print that format too."
        )
    return outputs


def _write(contents: Mapping[Path | None, str | bytes], warnings: Sequence[InputWarning]) -> None:
    if (printed := contents.get(None)) is not None:
        assert isinstance(printed, str), "only text goes to the terminal"
        show(printed)
    write_together(
        {path: each + "\n" if isinstance(each, str) else each for path, each in contents.items() if path}
    )
    show_warnings(warnings)


def show_warnings(warnings: Sequence[InputWarning]) -> None:
    if warnings:
        tell(Terminal().warnings(warnings))
