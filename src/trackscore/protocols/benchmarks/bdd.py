"""BDD100K's box tracking."""

from trackscore.errors import InputError
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.rules.common import InIgnoreRegion
from trackscore.protocols.rules.marking import as_regions
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted, suggestion

_GROUPS = {
    "HUMAN": ("pedestrian", "rider"),
    "VEHICLE": ("car", "truck", "bus", "train"),
    "BIKE": ("motorcycle", "bicycle"),
}
_SCORED = [name for members in _GROUPS.values() for name in members]
_IGNORED = frozenset({"other person", "other vehicle", "trailer"})
# The last two are classes of its detection task.
_KNOWN = _IGNORED.union(_SCORED, ("traffic light", "traffic sign"))


def _prepare(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    for rows in (gt, pred):
        # A "person" or a "bike" would otherwise vanish from the score.
        if (
            rows.labels is not None
            and (unknown := ~rows.labels.among(_KNOWN) & (rows.labels.codes >= 0)).any()
        ):
            name = rows.labels.text(row := int(unknown.argmax()))
            raise InputError(
                f"{rows.at(row)}: {quoted(name)} is not a class of BDD100K. {suggestion(name, _SCORED)} "
                "For your own classes use --protocol plain --by-class."
            )
    return as_regions(gt, _IGNORED), pred


BENCHMARKS = (
    Benchmark(
        "bdd100k",
        "Eight classes, also pooled as HUMAN, VEHICLE and BIKE. Unmatched predictions more than half inside a "
        "crowd, a trailer, an other person or an other vehicle are set aside.",
        (InIgnoreRegion(),),
        categories=tuple(Category(name, frozenset({name})) for name in _SCORED),
        groups=_GROUPS,
        formats=("bdd100k",),
        column_major=True,
        prepare=_prepare,
    ),
)
