"""MOTChallenge's side files: `seqinfo.ini`, which describes a sequence, and seqmaps, which list sequences."""

import configparser
import math
from dataclasses import replace

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.files import Entry
from trackscore.tracks.origin import Origin
from trackscore.wording import quoted


def with_seqinfo(origin: Origin, seqinfo: Entry) -> Origin:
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


def read_seqmap(seqmap: Entry) -> list[str]:
    """The names in a seqmap. Its first line is passed over only if it is the heading "name"."""
    lines = [line.strip() for line in seqmap.text().splitlines()]
    names = [line.split(",")[0].strip("\"'; \t") for line in lines if not line.startswith("#")]
    names = [name for name in names if name]
    names = names[1:] if names and names[0].lower() == "name" else names
    if not names:
        raise InputError(f"{seqmap}: the seqmap names no sequences.")
    return names
