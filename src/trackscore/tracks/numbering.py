"""Which number one side gives to a video's first picture."""

from trackscore.tracks.rows import Rows

# These list their frames, and `Origin.first_frame` is the lowest one listed: a 1 there may be the second picture.
_LISTING_FORMATS = ("bdd100k", "coco", "tao")


def declared_first_frame(rows: Rows) -> int | None:
    """0 or 1, where the format defines it."""
    origin = rows.origin
    if origin.format == "cvat" or origin.pictures_from_zero or origin.first_frame == 0:
        return 0
    # Only seqinfo.ini gives a text table a length, which makes it a sequence of MOTChallenge.
    from_one = origin.first_frame == 1 or (origin.format == "text" and origin.length)
    if from_one and not origin.format.startswith(_LISTING_FORMATS) and not holds_frame_zero(rows):
        return 1
    return None


def counts_from_zero(rows: Rows) -> bool:
    return declared_first_frame(rows) == 0 or holds_frame_zero(rows)


def holds_frame_zero(rows: Rows) -> bool:
    return bool(len(rows)) and bool(rows.frame[0] == 0)


def declared_last_frame(rows: Rows) -> int | None:
    """Where the side states how long its video is, and its own rows bear that out."""
    origin = rows.origin
    if not origin.length:
        return None
    first = int(not counts_from_zero(rows)) if origin.first_frame is None else origin.first_frame
    last = first + origin.length - 1
    return None if len(rows) and rows.frame[-1] > last else last
