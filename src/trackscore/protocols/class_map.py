"""`ClassMap`: which classes to keep, and what to call them; and applying one to the rows of a side."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Self

import numpy as np

from trackscore.arrays import Mask
from trackscore.formats.coco.index import LISTED, NEVER_SEEN
from trackscore.immutable import immutable_value
from trackscore.protocols.identities import with_class_in_ids
from trackscore.tracks.names import Names
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows, first_repeat
from trackscore.wording import natural_key

UNCHOSEN = reason("unchosen-class", "of classes that were not chosen")


@immutable_value
class ClassMap:
    """
    >>> chosen = ClassMap.of({"7": "vehicle", "2": "vehicle", "dog": "dog"})
    >>> str(chosen), chosen.name_of("7"), chosen.name_of("Dog"), chosen.name_of("3")
    ('2=vehicle,7=vehicle,dog', 'vehicle', 'dog', None)
    """

    pairs: tuple[tuple[str, str], ...]  # each class as the input has it, and its new name

    @classmethod
    def of(cls, names: Mapping[str, str]) -> Self:
        return cls(tuple((label, names[label]) for label in sorted(names, key=natural_key)))

    def __str__(self) -> str:
        return ",".join(label if label == name else f"{label}={name}" for label, name in self.pairs)

    @property
    def merges(self) -> bool:
        names = [name for _, name in self.pairs]
        return len(set(names)) < len(names)

    @property
    def renames(self) -> bool:
        return any(label != name for label, name in self.pairs)

    def name_of(self, label: str) -> str | None:
        return self.names_of([label])[0]

    def names_of(self, labels: Iterable[str]) -> list[str | None]:
        """None for a class that is not kept. The exact spelling comes before one in other capitals."""
        # With 0=person, a "person" is kept too. With 0=1 a 1 is not, since it is some other class's number.
        loose = {name.casefold(): name for _, name in self.pairs if not name.isdigit()}
        loose |= {label.casefold(): name for label, name in self.pairs}
        exact = dict(self.pairs)
        return [exact.get(label) or loose.get(label.casefold()) for label in labels]

    def absent_from(self, classes: Collection[str]) -> list[str]:
        there = {label.casefold() for label in classes}
        return [label for label, _ in self.pairs if label.casefold() not in there]


def with_classes(rows: Rows, chosen: ClassMap | None, spared: frozenset[str] = frozenset()) -> Rows:
    """Only the chosen classes, under their new names. The rows that go are counted in `origin.skipped`.

    The `spared` classes stay even if they are not chosen. So do ignore regions, and a side that has no classes.
    """
    if chosen is None or rows.labels is None or not len(rows.labels.values):
        return rows
    labels = rows.labels.texts()
    names = chosen.names_of(labels)
    keep = is_kept(rows, chosen, spared)
    renamed = Names.of(np.array([name or label for label, name in zip(labels, names, strict=True)], object))
    kept = rows.where(keep)
    result = replace(kept, labels=_relabelled(rows.labels, renamed).take(np.flatnonzero(keep)))
    if first_repeat(kept.frame, kept.ids) and first_repeat(kept.frame, with_class_in_ids(result).ids):
        # Car 1 and truck 1 are two vehicles.
        result = replace(result, ids=with_class_in_ids(kept).ids)
    origin = rows.origin
    if dropped := len(rows) - len(kept):
        origin = replace(origin, skipped=(*origin.skipped, (UNCHOSEN, dropped)))
    if (unseen := origin.facts.get(NEVER_SEEN)) is not None:
        origin = replace(origin, facts={**origin.facts, NEVER_SEEN: with_classes(unseen, chosen, spared)})
    return replace(result, origin=origin)


def is_kept(rows: Rows, chosen: ClassMap | None, spared: frozenset[str] = frozenset()) -> Mask:
    if chosen is None or rows.labels is None or not len(rows.labels.values):
        return np.ones(len(rows), dtype=np.bool_)
    labels = rows.labels.texts()
    named = (label for label, name in zip(labels, chosen.names_of(labels), strict=True) if name)
    return rows.labels.among(spared.union(named)) | _for_every_class(rows, rows.labels)


def classes_in(rows: Rows) -> frozenset[str]:
    """Those that some row has, or that the file lists."""
    return frozenset(rows.labels.texts() if rows.labels else ()) | rows.origin.facts.get(LISTED, frozenset())


def _for_every_class(rows: Rows, labels: Names) -> Mask:
    dont_care = rows.flags.get("ignore", False) | (rows.ids.codes < 0)
    return rows.flags.get("region", False) | (dont_care & (labels.codes < 0))


def _relabelled(labels: Names, renamed: Names) -> Names:
    """`renamed` has a row for each of the labels' names."""
    return Names(np.append(renamed.codes, np.int32(-1)).take(labels.codes), renamed.values)
