"""Benchmarks' side files: `seqinfo.ini`, which describes a sequence, and seqmaps, which list sequences."""

import configparser
import math
import re
from collections.abc import Iterator
from dataclasses import replace

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.files.paths import InputPath
from trackscore.tracks.origin import Origin
from trackscore.wording import listed, quoted

# The name, the word "empty", the first frame and the number of frames.
_KITTI_ROW = re.compile(r"(\S+)\s+[A-Za-z]\S*\s+[0-9]+\s+([0-9]{1,15})")
SEQINFO = "seqinfo.ini"
KITTI_FOLDERS = ("label_02", "instances_txt")  # of boxes or masks, and of masks
_KITTI_SPLITS = ("", ".training", ".train", ".val")


def with_seqinfo(origin: Origin, seqinfo: InputPath) -> Origin:
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=(";", "#"))
    try:
        parser.read_file((line.strip() for line in seqinfo.text().splitlines()), str(seqinfo))
    except configparser.Error as error:
        raise InputError(f"{seqinfo}: this is not an INI file: {' '.join(str(error).split())}") from None
    facts = {key: value for section in parser.values() for key, value in section.items() if value}

    def number(key: str) -> float | None:
        if key.lower() not in facts:
            return None
        try:
            value = float(facts[key.lower()].strip("\"'"))
        except ValueError:
            value = math.nan
        if not abs(value) < limits.FRAME:
            raise InputError(f"{seqinfo}: {key} must be a number; found {quoted(facts[key.lower()])}.")
        return value if value > 0 else None

    length, width, height = number("seqLength"), number("imWidth"), number("imHeight")
    return replace(
        origin,
        length=int(length) if length else origin.length,
        frame_rate=number("frameRate"),
        image_size=(width, height) if width and height else origin.image_size,
        title=facts.get("name", ""),
    )


def read_seqmap(seqmap: InputPath) -> list[str]:
    """The names in a seqmap. Its first line is passed over only if it is the heading "name"."""
    lines = [line.strip() for line in seqmap.text().splitlines()]
    lines = [kitti[1] if (kitti := _KITTI_ROW.fullmatch(line)) else line for line in lines]
    names = [line.split(",")[0].strip("\"'; \t") for line in lines if not line.startswith("#")]
    names = [name for name in names if name]
    names = names[1:] if names and names[0].lower() == "name" else names
    if not names:
        raise InputError(f"{seqmap}: the seqmap names no sequences.")
    return names


def seqmap_length(labels: InputPath, stem: str) -> int | None:
    """The frames of a KITTI sequence, by a seqmap called `stem`.SPLIT beside its labels or their folder."""
    folder = labels.parent
    seqmaps = [seqmap for split in _KITTI_SPLITS if (seqmap := folder.child(stem + split))]
    if folder.name in KITTI_FOLDERS or labels.member:
        # The test set uses the same names for other sequences, and its labels are withheld.
        beside = folder.parent.children()
        seqmaps += [beside[name] for name in beside if name.startswith(stem) and not name.endswith(".test")]
    lengths = {length: seqmap for seqmap in seqmaps for length in _lengths(seqmap, labels.stem)}
    if len(lengths) > 1:
        said = listed(f"{seqmap} gives {length:,}" for length, seqmap in lengths.items())
        raise InputError(f"{labels}: the seqmaps differ on its number of frames: {said}. Move one away.")
    return next(iter(lengths), None)


def _lengths(seqmap: InputPath, sequence: str) -> Iterator[int]:
    for number, line in enumerate(seqmap.text().splitlines(), start=1):
        if [name.zfill(4) for name in line.split()[:1]] == [sequence.zfill(4)]:
            if not (row := _KITTI_ROW.fullmatch(line.strip())):
                raise InputError(
                    f"{seqmap}, line {number}: expected a row such as '0000 empty 000000 000154'; found {quoted(line)}."
                )
            yield int(row[2])
