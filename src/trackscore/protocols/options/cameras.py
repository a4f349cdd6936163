"""The option that says where CityFlow's regions of interest are."""

import os
from typing import TYPE_CHECKING, Any

from trackscore.errors import InputError
from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import HOW_TO_READ, Option
from trackscore.tracks.rows import Rows

if TYPE_CHECKING:
    from trackscore.protocols.plan import Plan

WHOLE_IMAGES = "none"


def _folder(given: Any) -> str:
    if not isinstance(given, str | os.PathLike) or not os.fspath(given):
        raise values.BadValueError(f"a folder, or {WHOLE_IMAGES}", given)
    return WHOLE_IMAGES if str(given).strip().lower() == WHOLE_IMAGES else os.fspath(given)


def _refuse_idle(gt: Rows, pred: Rows, plan: "Plan") -> tuple[Rows, Rows]:
    if plan[ROIS] is not None and not plan.benchmark.across_cameras:
        raise InputError(
            f"--rois is for --protocol cityflow, not {plan.benchmark.name}. For your own area use --region."
        )
    return gt, pred


ROIS: Option[str | None] = Option(
    "rois",
    "FOLDER",
    f"The folder of CityFlow's regions of interest, or '{WHOLE_IMAGES}' to score whole images. "
    "Default: those with the ground truth.",
    parse=_folder,
    default=None,
    heading=HOW_TO_READ,
    in_files=False,
    key="rois",
    # The images themselves are in the ground truth's digest.
    signed=lambda plan: WHOLE_IMAGES if plan[ROIS] == WHOLE_IMAGES else None,
    adjust=_refuse_idle,
)
