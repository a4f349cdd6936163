"""A side in which no row has an id: it serves for metrics that need none, and is refused by the rest."""

from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.metrics.sizes import WITHOUT_IDS
from trackscore.protocols.plan import Plan
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows

_NO_ID = "has an id (all are -1, or there is no id column)"


def with_ids_if_unneeded(gt: Rows, pred: Rows, plan: Plan) -> tuple[Rows, Rows]:
    if not _lacks_ids(gt) and not _lacks_ids(pred):
        return gt, pred
    if needs_ids(plan):
        raise _refusal(gt, pred, plan)
    return _numbered(gt), _numbered(pred)


def needs_ids(plan: Plan) -> bool:
    return plan.identities.names_must_agree or any(family.needs_ids for family in plan.families)


def _lacks_ids(rows: Rows) -> bool:
    return bool(len(rows)) and not len(rows.ids.values) and not np.all(rows.flags.get("region", False))


def _numbered(rows: Rows) -> Rows:
    if not _lacks_ids(rows):
        return rows
    origin = replace(rows.origin, facts={**rows.origin.facts, WITHOUT_IDS: True})
    return replace(rows, ids=Names.of_integers(np.arange(len(rows))), origin=origin)


def _refusal(gt: Rows, pred: Rows, plan: Plan) -> InputError:
    unnamed = ", without --identities named" if plan.identities.names_must_agree else ""
    remedies = (
        f"To score the {(gt if _lacks_ids(gt) else pred).geometry.kind} alone, use eval with --metrics detection"
        f"{unnamed}. If a column holds the ids, name it with --columns id=NAME."
    )
    if _lacks_ids(gt):
        return InputError(
            f"{gt.at(0)}: no row of the ground truth {_NO_ID}, so it cannot tell whether a tracker follows an "
            f"object. {remedies}"
        )
    return InputError(
        f"{pred.at(0)}: no row {_NO_ID}, so these are raw detections, not tracks. Run a tracker on them "
        f"(trackscore track, or sweep --method). {remedies}"
    )
