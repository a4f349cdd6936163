"""Tiny tracks written by hand."""

import trackscore as ts


def tracks(*rows, **columns) -> ts.Tracks:
    """Each row is (frame, id, left) of a 10 by 10 box at the top of the image."""
    frame, ids, lefts = zip(*rows, strict=True) if rows else ((), (), ())
    return ts.Tracks(frame=frame, id=ids, xywh=[[left, 0, 10, 10] for left in lefts], **columns)


def lanes(*lanes: str) -> ts.Tracks:
    """A string for each lane, 100 pixels apart, with a character for each frame: an id, or "." for no box."""
    return tracks(
        *(
            (frame, name, 100 * lane)
            for lane, names in enumerate(lanes)
            for frame, name in enumerate(names, start=1)
            if name != "."
        )
    )


def codes(result) -> list[str]:
    return [warning.code for warning in result.warnings]
