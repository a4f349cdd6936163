"""Where a command's result goes, and in which format."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from trackscore.cli.messages import show, tell
from trackscore.errors import InputError, InputWarning
from trackscore.output_files import check_output, write_together
from trackscore.render.layout.document import Block, as_latex, as_markdown, as_text
from trackscore.render.layout.terminal import Terminal
from trackscore.render.scores import warning_blocks
from trackscore.wording import quoted, suggestion

PARQUET = "parquet"
_FORMATS = ("table", "json", "csv", "markdown", "latex")
_BY_SUFFIX = {".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex", ".parquet": PARQUET}


class Destination:
    """The format and the place of a command's result."""

    def __init__(self, format: str | None, path: Path | None, takes_parquet: bool = False) -> None:
        self.path = None if str(path) == "-" else path
        self.format = (format or _BY_SUFFIX.get(path.suffix.lower() if path else "", "table")).lower()
        if self.format == PARQUET and not (takes_parquet and self.path):
            remedy = (
                "Name a file with -o."
                if takes_parquet
                else "This command writes .json, .csv, .md, .tex or text."
            )
            raise InputError(f"The output cannot be Parquet. {remedy}")
        if self.format not in (*_FORMATS, PARQUET):
            raise InputError(f"--format: there is no {quoted(format)}. {suggestion(self.format, _FORMATS)}")
        if self.path:
            check_output(self.path, ())
        self.for_people = self.format in ("table", "markdown")
        on_screen = self.path is None and sys.stdout.isatty()
        styled = on_screen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.terminal = Terminal(max(40, shutil.get_terminal_size().columns) if on_screen else 80, styled)

    def protect(self, inputs: Iterable[Path]) -> None:
        """Refuse to write over any file that is read."""
        if self.path:
            check_output(self.path, inputs)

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
        self,
        content: str | bytes,
        warnings: Sequence[InputWarning] = (),
        figures: Mapping[Path, bytes] | None = None,
    ) -> None:
        files: dict[Path, str | bytes] = dict(figures or {})
        if self.path:
            files[self.path] = content + "\n" if isinstance(content, str) else content
        else:
            assert isinstance(content, str), "only text goes to the terminal"
            show(content)
        write_together(files)
        show_warnings(warnings)


def show_warnings(warnings: Sequence[InputWarning]) -> None:
    if warnings:
        tell(Terminal().warnings(warnings))
