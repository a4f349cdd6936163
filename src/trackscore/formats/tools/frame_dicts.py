"""One frame as a dict of arrays or tensors, under the names that `Tracks` takes."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.errors import InputError
from trackscore.formats.tools.frame_rows import ABSENT, Frame, copied
from trackscore.tracks.columns import Columns, as_array
from trackscore.tracks.geometry.catalogue import geometries_by_form
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.poses import Skeleton
from trackscore.tracks.origin import Origin
from trackscore.wording import listed, quoted, suggestion

_OF_POSES = ("nodes", "skeleton", "node_scores")
_KEYS = (*ABSENT, "nodes", "skeleton", "attributes")
# As torchvision, supervision and most trackers call them.
_SPELLINGS = {
    **dict.fromkeys(("ids", "track_id", "track_ids", "tracker_id"), "id"),
    **dict.fromkeys(("scores", "confidence"), "score"),
    **dict.fromkeys(("labels", "class", "class_id"), "label"),
}


def names_shapes(given: Any) -> bool:
    return isinstance(given, Mapping) and not geometries_by_form().keys().isdisjoint(given)


def frame_of_dict(given: Mapping[Any, Any], origin: Origin) -> Frame | None:
    """None if it has no rows."""
    held, form = _by_key(given, origin.name)
    columns = {name: copied(held[name], name, origin) for name in ABSENT if name in held}
    shapes = np.empty(0) if form is None else _shapes(held[form], form, origin)
    if form is None or not len(shapes) or shapes.shape == (1, 0):
        if filled := [name for name, column in columns.items() if column.size]:
            raise InputError(
                f"{origin.name}: there are no shapes for the values of {listed(filled)}. Give one for each row, "
                f"as {listed(geometries_by_form(), most=20, last='or')}."
            )
        return None
    skeleton = None
    if form == "keypoints":
        skeleton = Skeleton.of(held.get("nodes"), held.get("skeleton", ()), origin.name)
    elif idle := [name for name in _OF_POSES if name in held]:
        raise InputError(f"{origin.name}: {idle[0]} is for keypoints, but this frame has {form}.")
    if not isinstance(attributes := held.get("attributes", {}), Mapping):
        raise InputError(
            f"{origin.name}: attributes must be a dict of columns by name, as in {{'team': teams}}."
        )
    own = {str(name): copied(column, str(name), origin) for name, column in attributes.items()}
    return Frame(form, shapes, columns, own, skeleton)


def _by_key(given: Mapping[Any, Any], where: str) -> tuple[dict[str, Any], str | None]:
    """The values under their usual keys, and the key of the shapes."""
    forms = geometries_by_form()
    held: dict[str, Any] = {}
    form = None
    for spelling, value in given.items():
        if value is None:
            continue
        key = _SPELLINGS.get(spelling, spelling)
        if key in held or (form and key in forms):
            what = "shapes" if key in forms else key
            raise InputError(f"{where}: {quoted(spelling)} and another key both give the {what}. Keep one.")
        if key in forms:
            form = key
        elif key not in _KEYS:
            raise InputError(f"{where}: {_why_unknown(str(key), [*forms, *_KEYS])}")
        held[key] = value
    return held, form


def _why_unknown(key: str, known: list[str]) -> str:
    if key in ("box", "boxes", "bbox", "bboxes"):
        return f"{quoted(key)} does not say what its four numbers are. Call it xyxy, xywh or cxcywh."
    if key == "frame":
        return "a frame's dict does not hold its number. Give that as frame= to update, or as a key to from_frames."
    return f"a frame has no key {quoted(key)}. {suggestion(key, known)} Columns of your own go under 'attributes'."


def _shapes(given: Any, form: str, origin: Origin) -> NDArray[Any]:
    if form in Masks.forms:
        return _encoded(given, origin)
    shapes = copied(given, form, origin)
    if shapes.ndim < 2 and shapes.size:
        raise InputError(
            f"{origin.name}: {form} must have a row for each object, even a lone one, but has shape {shapes.shape}."
        )
    return shapes


def _encoded(given: Any, origin: Origin) -> NDArray[Any]:
    """Masks are kept as run lengths, since an epoch's images would not fit in memory."""

    def plain(item: Any) -> Any:
        return as_array(item, "masks", origin) if hasattr(item, "detach") else item

    masks = plain(given)
    if isinstance(masks, Iterable) and not isinstance(masks, np.ndarray | Mapping | str | bytes):
        masks = list(map(plain, masks))
    rows = len(masks) if isinstance(masks, list) or (isinstance(masks, np.ndarray) and masks.ndim) else 1
    return Masks.checked(masks, "masks", Columns(origin, np.arange(rows, dtype=np.int32))).given()
