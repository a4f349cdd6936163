"""The trackers and classes that the reader picks from, and the numbers by which the page knows them."""

from typing import TypeAlias

from trackscore.html_report.overview.sheets import RowTags
from trackscore.result import CLASS_MEAN, GROUP, POOLED, Result, Row, all_rows

ClassKey: TypeAlias = tuple[str, str]  # a label and its kind, since a user's class may be called "pooled"
_COMBINATIONS = {POOLED: "All classes, pooled", CLASS_MEAN: "Mean of the classes"}


class Roster:
    """Class 0 is the whole: the pooled classes, or the only one."""

    def __init__(self, result: Result) -> None:
        self.trackers = {name: at for at, name in enumerate(result.trackers)}
        keys = dict.fromkeys(class_key(row) for row in all_rows(result))
        kinds = [POOLED, CLASS_MEAN, "all", "class", GROUP]
        self.classes = {key: at for at, key in enumerate(sorted(keys, key=lambda key: kinds.index(key[1])))}

    def tags(self, row: Row) -> RowTags:
        return RowTags(self.trackers[row.tracker], self.classes[class_key(row)], not has_objects(row))


def class_key(row: Row) -> ClassKey:
    return row.label, row.class_kind


def class_title(key: ClassKey) -> str:
    label, kind = key
    return _COMBINATIONS.get(kind, label)


def has_objects(row: Row) -> bool:
    """A benchmark's final score is made of other rows, and has no counts."""
    return (row.fields["CLR_TP"], row.fields["CLR_FN"]) != (0, 0)
