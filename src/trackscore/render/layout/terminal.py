"""Tables and sentences for a terminal. They read the same without colour."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from rich.cells import cell_len, chop_cells

from trackscore.errors import InputWarning, few_of_each
from trackscore.immutable import immutable_value
from trackscore.render.layout.grid import Cell, Column, Grid, rows_of, spans
from trackscore.wording import printable

_LEAST_ROOM_FOR_NAMES = 8


@immutable_value
class Terminal:
    width: int = 80
    styled: bool = False

    def bold(self, text: str) -> str:
        return f"\x1b[1m{text}\x1b[0m" if self.styled and text else text

    def prose(self, text: str, first: str = "", rest: str = "") -> str:
        # Paths and flags stay whole, so that they can be copied.
        return textwrap.fill(
            printable(text),
            self.width,
            initial_indent=first,
            subsequent_indent=rest,
            break_long_words=False,
            break_on_hyphens=False,
        )

    def signature(self, signature: str) -> str:
        return self.prose(signature.replace("|", "| "), "Signature: ", "  ").replace("| ", "|")

    def table(self, grid: Grid) -> str:
        """Columns that do not fit go to further blocks, under the same leading names."""
        grid = _widened_for_spans(list(map(_with_marks_aligned, grid)))
        count = next((at for at, column in enumerate(grid) if column.numeric), 1)
        names, blocks = list(grid[:count]), list[list[Column]]([[]])
        room = self.width - min(_span(names, 1), _LEAST_ROOM_FOR_NAMES)
        if _span(grid[count:], 1) > room:
            room = max(self.width // 2, self.width - _span(names, 2))
            for over, columns in spans(grid[count:]):
                # Columns under one title stay together if they can.
                for kept in [columns] if over and _span(columns, 2) + 2 <= room else [[c] for c in columns]:
                    if blocks[-1] and _span([*blocks[-1], *kept], 2) + 2 > room:
                        blocks.append([])
                    blocks[-1] += kept
        else:
            blocks[0] += grid[count:]
        return "\n\n".join(self._block(names, block) for block in blocks)

    def warnings(self, warnings: Sequence[InputWarning]) -> str:
        return "\n".join(printable(f"warning: {each}") for each in few_of_each(warnings, "the JSON output"))

    def _block(self, names: list[Column], values: list[Column]) -> str:
        """Where the names do not fit beside the values, the leading ones become headings over their rows."""
        leading, indent = 0, ""
        while leading < len(names) - 1 and _span([*names[leading:], *values], 1) + len(indent) > self.width:
            leading, indent = leading + 1, "  "
        header, *rows = self._rows(names[leading:], values, self.width - len(indent))
        headings = ["  ".join(map(_shown, cells)) for cells in rows_of(names[:leading])] or [""] * len(rows)
        lines = [indent + line for line in header]
        for heading, above, row in zip(headings, ["", *headings], rows, strict=False):
            if heading != above:
                lines += chop_cells(heading, self.width)
            lines += [indent + line for line in row]
        return "\n".join(lines)

    def _rows(self, names: list[Column], values: list[Column], width: int) -> list[list[str]]:
        """The lines of the header, and of each row."""
        columns = names + values
        cramped = _span(columns, 1) > width
        gap = 2 if (_span(values, 2) + 2 if cramped else _span(columns, 2)) <= width else 1
        widths = [_width(column) for column in columns]
        if cramped:
            widths[0] = width - _span(columns[1:], gap) - gap
        rows = []
        for cells in (tuple(Cell(column.title, bold=True) for column in columns), *rows_of(columns)):
            above = []
            if cell_len(_shown(cells[0])) > widths[0]:
                # A name too long for its column gets a line to itself, and is never cut short.
                above, cells = chop_cells(_shown(cells[0]), width), (Cell(""), *cells[1:])
            padded = [self._padded(*each) for each in zip(cells, columns, widths, strict=True)]
            rows.append([*above, (" " * gap).join(padded).rstrip()])
        if any(column.over for column in columns):
            rows[0].insert(0, _titles_over(columns, widths, gap))
        return rows

    def _padded(self, cell: Cell, column: Column, width: int) -> str:
        text = _shown(cell)
        padding = " " * (width - cell_len(text))
        text = self.bold(text.removesuffix(cell.aside)) + cell.aside if cell.bold else text
        return padding + text if column.numeric else text + padding


def _with_marks_aligned(column: Column) -> Column:
    width = max((len(cell.mark) for cell in column.cells), default=0)
    cells = [replace(cell, mark=cell.mark.ljust(width)) for cell in column.cells] if width else column.cells
    aside = max((len(cell.aside) for cell in cells), default=0)
    cells = [replace(cell, aside=cell.aside.ljust(aside)) for cell in cells] if aside else cells
    return replace(column, title=column.title + " " * (width + aside), cells=cells)


def _widened_for_spans(grid: Grid) -> list[Column]:
    widened = []
    for over, (first, *others) in spans(grid):
        lacking = cell_len(printable(over)) - _span([first, *others], 1)
        widened += [
            replace(first, title=first.title.rjust(_width(first) + lacking)) if lacking > 0 else first,
            *others,
        ]
    return widened


def _titles_over(columns: Grid, widths: Sequence[int], gap: int) -> str:
    """Each in the middle of a rule as wide as its columns."""
    titles, left = [], iter(widths)
    for over, spanned in spans(columns):
        width = sum(next(left) + gap for _ in spanned) - gap
        spare = width - cell_len(printable(over))
        before, after = f"{'-' * spare} "[-(spare // 2) :], f" {'-' * spare}"[: spare - spare // 2]
        titles.append((before if spare > 1 else "") + printable(over) + after if over else " " * width)
    return (" " * gap).join(titles).rstrip()


def _shown(cell: Cell) -> str:
    return printable(cell.text) + cell.mark + cell.aside


def _width(column: Column) -> int:
    return max(cell_len(_shown(cell)) for cell in (Cell(column.title), *column.cells))


def _span(columns: Grid, gap: int) -> int:
    return sum(map(_width, columns)) + gap * (len(columns) - 1)
