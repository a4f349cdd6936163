"""YouTube-VIS."""

from dataclasses import replace

import numpy as np

from trackscore.formats.coco.index import LISTED, NEVER_SEEN, UNANNOTATED
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.rules.marking import with_id_quirk
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows


def _categories(gt: Rows, pred: Rows) -> list[Category]:
    """A class with nothing in this video would add nothing. Yet each must appear once, for the class mean."""
    # The names of a column include those of tracks that are never seen.
    present = {name for rows in (gt, pred) if rows.labels for name in rows.labels.texts()}
    facts = gt.origin.facts
    names = present & facts.get(LISTED, present) | set(facts.get(UNANNOTATED, ()))
    return [Category(name, frozenset({name})) for name in sorted(names)]


def _whole_tracks(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    return _with_never_seen(gt), with_id_quirk(_with_never_seen(pred))


def _with_never_seen(rows: Rows) -> Rows:
    """A track without a mask is still missed, or false. Its stand-in shares the columns of names."""
    unseen: Rows | None = rows.origin.facts.get(NEVER_SEEN)
    if unseen is None:
        return rows

    def names(ours: Names, theirs: Names) -> Names:
        return Names(np.append(ours.codes, theirs.codes), ours.values)

    return replace(
        rows,
        frame=np.append(rows.frame, np.full(len(unseen), rows.frame.max(initial=0))),
        ids=names(rows.ids, unseen.ids),
        geometry=rows.geometry.joined(unseen.geometry),
        source_line=np.append(rows.source_line, unseen.source_line),
        score=None if rows.score is None or unseen.score is None else np.append(rows.score, unseen.score),
        labels=rows.labels and unseen.labels and names(rows.labels, unseen.labels),
        flags={name: np.append(rows.flags[name], held) for name, held in unseen.flags.items()},
    )


BENCHMARKS = (
    Benchmark(
        "youtube-vis",
        "Every class that the ground truth lists, by mask IoU. Crowds are ignored only in Track mAP.",
        categories=_categories,
        formats=("youtube-vis",),
        defaults={"metrics": "hota,clear,identity,track-map"},
        digest_parts=("listed-classes", "tracks-in-no-frame"),
        column_major=True,
        unfiltered=_whole_tracks,
    ),
)
