"""TrackEval's two files of scores for each class."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from trackscore.output_files import write_atomically

# The summary starts with these, in this order, whatever the order of the metrics.
_LEADING = (
    "HOTA DetA AssA DetRe DetPr AssRe AssPr LocA OWTA HOTA(0) LocA(0) HOTALocA(0) "
    "MOTA MOTP MODA CLR_Re CLR_Pr MTR PTR MLR CLR_TP CLR_FN CLR_FP IDSW MT PT ML Frag sMOTA "
    "IDF1 IDR IDP IDTP IDFN IDFP Dets GT_Dets IDs GT_IDs"
)
COMBINED = "COMBINED_SEQ"


def write_summary_results(summaries: Sequence[Mapping[str, str]], cls: str, output_folder: str) -> None:
    cells = _merged(summaries)
    cells = {name: cells[name] for name in _LEADING.split() if name in cells} | cells
    write_rows(class_file(output_folder, cls, "summary.txt"), [cells, cells.values()], " ")


def write_detailed_results(
    details: Sequence[Mapping[str, Mapping[str, Any]]], cls: str, output_folder: str
) -> None:
    table = {sequence: _merged(each[sequence] for each in details) for sequence in details[0]}
    rows = [["seq", *table[COMBINED]], *([name, *cells.values()] for name, cells in in_order(table))]
    write_rows(class_file(output_folder, cls, "detailed.csv"), rows, ",")


def load_detail(file: str | Path) -> dict[str, dict[str, float]]:
    """A detailed file, by sequence and column."""
    with Path(file).open(newline="", encoding="utf-8") as text:
        rows = {row.pop("seq"): row for row in csv.DictReader(text)}
    return {
        COMBINED if name == "COMBINED" else name: {column: float(cell) for column, cell in row.items()}
        for name, row in rows.items()
    }


def in_order(table: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """The rows as they are printed and written."""
    return [
        *((name, table[name]) for name in sorted(table) if name != COMBINED),
        ("COMBINED", table[COMBINED]),
    ]


def class_file(folder: str, cls: str, ending: str) -> Path:
    # A class is named by the ground truth's file, which must not choose where we write.
    return Path(folder, re.sub(r"[/\\\0]", "_", f"{cls}_{ending}"))


def _merged(parts: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {name: cell for part in parts for name, cell in part.items()}


def write_rows(path: Path, rows: Iterable[Iterable[Any]], delimiter: str) -> None:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    write_atomically(path, text.getvalue())
