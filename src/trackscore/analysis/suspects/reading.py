"""Reading one input under the user's options, down to the rows that can be followed."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from trackscore.analysis.pictures.numbering import PictureNumbering
from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.lone_input import given_paths, read_alone, refuse_unused_options, unsilenced
from trackscore.evaluation.pairing import chosen_sequences
from trackscore.evaluation.workers import Workers
from trackscore.formats.discovery.sequences import find_sequences
from trackscore.immutable import immutable
from trackscore.protocols.common_shapes import in_common_shapes
from trackscore.protocols.identities import with_class_in_ids
from trackscore.protocols.one_input import applied_alone, choices_for_one_input
from trackscore.protocols.options.general import SEQUENCES
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET, PRED_FRAME_SCALE, for_tracker, for_video
from trackscore.protocols.rules.common import UNTRACKED
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows, first_repeat
from trackscore.wording import counted

_REGION = reason("region-rows", "marking an ignored region")
_EMPTY_MASK = reason("empty-mask", "with an empty mask")


@immutable
class TrackInput:
    sequences: dict[str, Rows]  # every row has an id and a place, and no id is twice in a frame
    pictures: dict[str, PictureNumbering]
    set_aside: Counter[str]
    warnings: list[InputWarning]
    paths: list[Path]  # of all that was read

    @classmethod
    def of(cls, source: Any, options: Mapping[str, Any]) -> Self:
        choices = choices_for_one_input(options, "check")
        plan = choices.plan()
        everything = find_sequences(source, plan.lone_read_options, "input")
        sources = chosen_sequences(everything, plan[SEQUENCES]).sources
        loaded = Workers().map(lambda each: read_alone(each, plan), list(sources.values()), "Reading")
        read = dict(zip(sources, loaded, strict=True))
        refuse_unused_options(read, plan, choices)
        is_moved = any(plan[option] is not None for option in (PRED_FRAME_OFFSET, PRED_FRAME_SCALE))
        plan = for_tracker(plan, "", (), list(read))
        sequences, pictures, set_aside, warnings = {}, {}, Counter[str](), []
        for name, given in read.items():
            nothing = given.take(np.arange(0))
            rows = applied_alone(in_common_shapes(nothing, given, plan)[1], for_video(plan, name))
            # Fewer rows do not make a shorter video, but other frame numbers do make another numbering.
            whole = rows if is_moved else replace(given, origin=rows.origin)
            pictures[name] = PictureNumbering.of(whole, nothing)
            sequences[name], left_out = _followable(rows)
            for why, count in (*rows.origin.skipped, *left_out.items()):
                set_aside[why] += count
            if 2 * left_out[UNTRACKED] > len(rows):
                message = f"{left_out[UNTRACKED]:,} of {counted(len(rows), 'row')} have no id, and were not checked."
                warnings.append(InputWarning("untracked", message, sequence=name))
        if set_aside[UNTRACKED] and not any(map(len, sequences.values())):
            raise InputError(
                f"{loaded[0].origin.name}: no row has an id, so these are detections and there are no tracks to "
                "check. Name the column of ids with --columns id=NAME, or link boxes with trackscore track."
            )
        paths = [*everything.paths(), *choices.files, *given_paths(source)]
        return cls(sequences, pictures, +set_aside, unsilenced(warnings, plan), paths)


def _followable(rows: Rows) -> tuple[Rows, Counter[str]]:
    """And the count of the others, by reason."""
    if len(rows) and type(rows.geometry) is Geometry:
        raise InputError(f"{rows.origin.name} has no boxes, points, poses or masks, which check goes by.")
    unfit = {
        _REGION: rows.flags.get("region"),
        UNTRACKED: rows.ids.codes < 0,
        _EMPTY_MASK: rows.geometry.areas == 0 if isinstance(rows.geometry, Masks) else None,
    }
    keep, left_out = np.ones(len(rows), dtype=np.bool_), Counter[str]()
    for why, is_unfit in unfit.items():
        if is_unfit is not None:
            left_out[why] = int(np.count_nonzero(keep & is_unfit))
            keep &= ~is_unfit
    rows = rows.where(keep)
    ids_restart = rows.labels is not None and first_repeat(rows.frame, rows.ids)
    return with_class_in_ids(rows) if ids_restart else rows, left_out
