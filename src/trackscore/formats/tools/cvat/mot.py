"""CVAT's MOT export: MOTChallenge text whose classes are the lines of a labels.txt, counted from 1."""

import re
from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.declaration import TEXT_FILE, Claim, Format, Glance, Sequences
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.text.dialect import NUMBER
from trackscore.formats.text.format import MOT
from trackscore.tracks.columns import Columns
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

_COLUMNS = 9


def _claim(glance: Glance) -> Claim:
    labels = _labels_file(glance.path) if glance.path.name == "gt.txt" else None
    if labels is None or not _has_nine_columns(glance.start):
        return Claim.NONE
    # A labels.txt is also added to MOTChallenge's own sequences, to import them. Their rules need the numbers.
    by_name = re.search(r"MOT[0-9]{2}-[0-9]{2}", glance.path.parent.parent.name, re.IGNORECASE)
    return Claim.NONE if by_name or re.search(rb"(?i)person.on.vehicle", labels.read()) else Claim.LIKELY


def _has_nine_columns(start: bytes) -> bool:
    """In the first row of numbers, however a spreadsheet has saved it again."""
    for line in start.decode("utf-8-sig", errors="replace").splitlines():
        cells = re.findall(r'[^\s;"]+' if re.search("[;\t]", line) else r'[^\s,"]+', line)
        if cells and all(map(NUMBER.fullmatch, cells)):
            return len(cells) == _COLUMNS
    return False


def _labels_file(path: InputPath) -> InputPath | None:
    """It lies beside gt.txt or, in older exports, beside the folder gt."""
    folder = path.parent
    return folder.child("labels.txt") or (folder.parent.child("labels.txt") if folder.name == "gt" else None)


def _read(path: InputPath, options: ReadOptions) -> Sequences:
    labels = _labels_file(path)
    if labels is None:
        raise InputError(f"{path}: there is no labels.txt beside it to name its classes.")
    assert MOT.read is not None
    return {name: _with_class_names(rows, labels) for name, rows in MOT.read(path, options).items()}


def _with_class_names(rows: Rows, labels: InputPath) -> Rows:
    names = [name for line in labels.text().splitlines() if (name := line.strip())]
    numbered = {str(number): name for number, name in enumerate(names, start=1)}
    # A list that lacks one of the classes is not this export's own.
    if rows.labels is None or not numbered.keys() >= set(rows.labels.texts()):
        return rows
    of_codes = [*(numbered[text] for text in rows.labels.texts()), ""]
    lines = np.array([*map(int, rows.labels.texts()), 0], dtype=np.int32)
    classes = Columns(Origin(str(labels), "line"), lines).names(of_codes, "class")
    rows = replace(rows, labels=classes.take(rows.labels.codes.astype(np.int64)))
    if rows.score is None or not np.isin(rows.score, (0, 1)).all() or rows.score.all():
        return rows
    # The flag is 0 for a box whose attribute "ignored" is set, which the XML of the same task marks don't-care.
    return replace(rows, score=None, flags={**rows.flags, "ignore": rows.score == 0})


CVAT_MOT = Format("cvat-mot", "CVAT's MOT export", file_types=(TEXT_FILE,), claim=_claim, read=_read)
