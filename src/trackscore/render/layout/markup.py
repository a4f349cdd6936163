"""Tables as Markdown, LaTeX, HTML and CSV. In each, a user's text stays text."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from trackscore.render.layout.grid import Cell, Column, Grid, rows_of, spans, with_one_header_row
from trackscore.wording import printable

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        # After the \\ that ends a row, these would be read as its arguments.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)
_ARROWS = {"higher": r" $\uparrow$", "lower": r" $\downarrow$", None: ""}
# An underscore between letters is plain text.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")


def markdown_text(text: str) -> str:
    r"""
    >>> print(markdown_text("a|b <i> *c* my_run"))
    a\|b &lt;i&gt; \*c\* my_run
    """
    return _MARKDOWN.sub(r"\\\g<0>", html.escape(printable(text), quote=False))


def markdown_table(grid: Grid) -> str:
    def cell(each: Cell) -> str:
        text = markdown_text(each.text)
        return (f"**{text}**" if each.bold else text) + markdown_text(each.mark + each.aside)

    lines = [
        [markdown_text(column.title) for column in with_one_header_row(grid)],
        ["---:" if column.numeric else ":---" for column in grid],
        *([cell(each) for each in row] for row in rows_of(grid)),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def latex_table(grid: Grid) -> str:
    def cell(each: Cell, column: Column) -> str:
        text, aside = _latex_text(each.text), _latex_text(each.aside).replace("-", "$-$")
        text = text.replace("-", "$-$") if column.numeric and each.text != "-" else text
        mark = f"$^{{{each.mark}}}$" if each.mark else ""
        return (f"\\textbf{{{text}}}" if each.bold else text) + mark + aside

    header = " & ".join(_latex_text(column.title) + _ARROWS[column.better] for column in grid)
    body = [" & ".join(map(cell, row, grid)) + r" \\" for row in rows_of(grid)]
    lines = [
        r"% Needs \usepackage{booktabs}.",
        f"\\begin{{tabular}}{{{''.join('r' if column.numeric else 'l' for column in grid)}}}",
        r"\toprule",
        *_latex_spans(grid),
        header + r" \\",
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines)


def html_table(grid: Grid) -> str:
    def cell(tag: str, each: Cell, column: Column) -> str:
        text = html_text(each.text + each.mark)
        text = (f"<b>{text}</b>" if each.bold else text) + html_text(each.aside)
        side = "right" if column.numeric else "left"
        return f'<{tag} style="text-align:{side}">{text}</{tag}>'

    header = "".join(cell("th", Cell(column.title), column) for column in with_one_header_row(grid))
    rows = ["".join(cell("td", *each) for each in zip(row, grid, strict=True)) for row in rows_of(grid)]
    return f"<table><thead><tr>{header}</tr></thead><tbody>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbody></table>"


def html_text(text: str) -> str:
    return html.escape(printable(text))


def csv_table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_no_formula, row) for row in chain([header], rows))
    return out.getvalue().removesuffix("\n")


def _latex_spans(grid: Grid) -> list[str]:
    titles, rules, before = [], [], 0
    for over, columns in spans(grid):
        if over:
            titles.append(f"\\multicolumn{{{len(columns)}}}{{c}}{{{_latex_text(over)}}}")
            rules.append(f"\\cmidrule(lr){{{before + 1}-{before + len(columns)}}}")
        else:
            titles += [""] * len(columns)
        before += len(columns)
    return [" & ".join(titles) + r" \\", " ".join(rules)] if rules else []


def _latex_text(text: str) -> str:
    return printable(text).translate(_LATEX).replace("--", "-{}-")


def _no_formula(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return (
        f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text) else text
    )
