"""What an id stands for: in which videos, and whether its class is a part of it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.tracks.rows import Rows, first_repeat

JOINED = "global"  # the name of the one sequence that joined videos form


@immutable_value
class Scope:
    joins_videos: bool = False  # all videos form one sequence
    names_must_agree: bool = False  # a prediction can match only the object of its own name


SCOPES = {"sequence": Scope(), "global": Scope(joins_videos=True), "named": Scope(names_must_agree=True)}


def restarting_ids(videos: Sequence[tuple[Rows, Rows]], scope: Scope) -> tuple[str | None, str | None]:
    """For each side of a sequence, the place that shows that its ids restart in each class; or None if none does.

    One such place settles it for all the videos of a side and, where names must agree, for the other side too.
    """
    gt, pred = zip(*videos, strict=True)
    of_gt, of_pred = _first_repeat(gt), _first_repeat(pred)
    if not scope.names_must_agree or not (place := of_gt or of_pred):
        return of_gt, of_pred
    for rows in (*gt, *pred):
        if len(rows) and rows.labels is None:
            raise InputError(
                f"{place}: one id is on two classes in a frame, so an object's name is its class and its id. But "
                f"{rows.origin.name} has no classes, and --identities named needs them to tell who is who."
            )
    return of_gt or place, of_pred or place


def with_class_in_ids(rows: Rows) -> Rows:
    return rows if rows.labels is None else replace(rows, ids=rows.ids.within(rows.labels))


def _first_repeat(videos: Iterable[Rows]) -> str | None:
    for rows in videos:
        if rows.labels is not None and (repeat := first_repeat(rows.frame, rows.ids)):
            return rows.at(*repeat)
    return None
