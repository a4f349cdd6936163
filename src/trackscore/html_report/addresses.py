"""Places in the report, by name, as the part of a link after "#". scripts/addresses.js reads them."""

from functools import lru_cache
from urllib.parse import quote

from trackscore.html_report.budget import short_name


def address(
    sequence: str,
    *,
    label: str | None = None,
    tracker: str | None = None,
    beside: str | None = None,
    video: str | None = None,
    frame: int | None = None,
    gt: str | None = None,
    pred: str | None = None,
    tab: str | None = None,
    kind: str | None = None,
    within: tuple[str, str] | None = None,
) -> str:
    """A sequence, and whatever else is given of a place in it.

    `label` is the class, and `beside` a second tracker, or "" for none. `gt` selects an object and `pred` a track;
    without a `frame`, the player goes to where it is first seen. `tab` is a table's title. `kind` filters the table,
    as "miss", "miss:gap" or "introduced" do, and `within` filters the events to a condition's bin.

    >>> address("MOT17-04", tracker="run 2", frame=320, gt="94")
    '#sequence=MOT17-04&tracker=run%202&frame=320&object=94'
    >>> address("yard", kind="miss", within=("size", "under 20"))
    '#sequence=yard&kind=miss&by=size&bin=under%2020'
    """
    condition, bin_label = within or (None, None)
    parts = {
        "sequence": sequence,
        "class": label,
        "tracker": tracker,
        "beside": beside,
        "video": video,
        "frame": None if frame is None else str(frame),
        "object": gt,
        "track": pred,
        "tab": tab,
        "kind": kind,
        "by": condition,
        "bin": bin_label,
    }
    return "#" + "&".join(f"{key}={_spelled(name)}" for key, name in parts.items() if name is not None)


@lru_cache(maxsize=4096)
def _spelled(name: str) -> str:
    return quote(short_name(name), safe=":")
