"""A format as a contributor would add one: sentences such as "frame 1: ant at 0 0 10 10".

A sequence is a file, or a folder that holds a `diary.toy`. Ground truth lies under `observed`, and a file's name may
end in the day on which it was written.
"""

import re

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.declaration import TEXT_FILE, FileType, FolderLayout, Format, marked_by
from trackscore.tracks.building import build_rows
from trackscore.tracks.origin import Origin

_SENTENCE = re.compile(r"frame (\d+): (\w+) at (\d+) (\d+) (\d+) (\d+)")


def read_diary(path, options):
    origin, rows = Origin(str(path), "line", "toy"), []
    for number, line in enumerate(path.text().splitlines(), start=1):
        if not (sentence := _SENTENCE.fullmatch(line)):
            raise InputError(f"{origin.at(number)}: expected a sentence such as 'frame 1: ant at 0 0 10 10'.")
        rows.append(sentence.groups())
    return {
        "": build_rows(
            origin,
            frame=[int(row[0]) for row in rows],
            ids=[row[1] for row in rows],
            shapes=np.array([row[2:] for row in rows], dtype=float),
            form="xywh",
            source_line=np.arange(1, len(rows) + 1, dtype=np.int32),
            duplicates=options.duplicates,
        )
    }


TOY = Format(
    "toy",
    "a toy diary",
    file_types=(FileType((".toy",)), TEXT_FILE),
    claim=marked_by(rb"\Aframe \d+: "),
    read=read_diary,
    layout=FolderLayout(
        gt_folders=("observed",),
        sequence_files=lambda _, children: [file for name, file in children.items() if name == "diary.toy"],
        passes_over=lambda file, _: file.stem.endswith("-draft"),
        name_in_stem=lambda stem: stem.removesuffix("-monday"),
    ),
)
