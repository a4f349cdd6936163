"""`convert`: writing any input in another format."""

import os
import warnings
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.converted_protocol import on_protocol
from trackscore.evaluation.lone_input import (
    given_paths,
    in_one_shape,
    read_alone,
    refuse_unused_options,
    unsilenced,
)
from trackscore.evaluation.packing.archive import packed
from trackscore.evaluation.pairing import chosen_sequences
from trackscore.formats.discovery.sequences import find_sequences, is_path
from trackscore.formats.writing.declaration import Losses, Target
from trackscore.formats.writing.fitting import fitted
from trackscore.formats.writing.numbering import on_image_ids, refuse_negative_frames, renumbered
from trackscore.formats.writing.places import files_for
from trackscore.formats.writing.targets import target_for
from trackscore.immutable import immutable_value
from trackscore.output_files import write_together
from trackscore.protocols.one_input import applied_alone, choices_for_one_input
from trackscore.protocols.options.general import SEQUENCES
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET, for_tracker, for_video
from trackscore.protocols.plan import Plan
from trackscore.tracks.reasons import reason_words
from trackscore.tracks.rows import Rows
from trackscore.wording import UNNAMED_SEQUENCE

STANDARD_OUTPUT = Path("-")


def convert(
    source: Any,
    output: str | os.PathLike[str],
    *,
    to: str | None = None,
    benchmark: str | None = None,
    **options: Any,
) -> list[Path]:
    """Write anything that `evaluate` reads as MOTChallenge text, CSV, Parquet, CVAT's XML or a SLEAP project.

    The suffix of `output` chooses the format, or else `to`: "mot", "csv", "parquet", "cvat" or "sleap". A folder
    gets a file for each sequence. The options are those of `evaluate` that say how to read, such as `columns`,
    `classes` and `min_score`, with or without `gt_` or `pred_`. An `InputWarning` names any shift of the frame
    numbers, and all that the format cannot hold. Returns the files that were written.

    With a `benchmark`, such as "mot17", `output` is the zip that its test server wants. If the server would refuse
    the results, nothing is written, and an `InputError` says why.

    >>> import tempfile, trackscore as ts
    >>> tracks = ts.Tracks(frame=[1], id=["ant"], points=[[4, 8.5]])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     print(convert(tracks, f"{folder}/ant.csv")[0].read_text(), end="")
    frame,id,x,y
    1,ant,4,8.5
    """
    if Path(output) == STANDARD_OUTPUT:
        raise InputError("convert needs the name of a file or a folder to write, not '-'.")
    conversion = (
        converted(source, os.fspath(output), to, options)
        if benchmark is None
        else packed(source, os.fspath(output), benchmark, to, options)
    )
    # These come first, so that a warning which is made an error leaves no output.
    for warning in conversion.warnings:
        warnings.warn(warning, stacklevel=2)
    write_together(conversion.files)
    return list(conversion.files)


@immutable_value
class Conversion:
    """Ready to be written."""

    target: Target
    files: dict[Path, bytes]
    sequences: dict[str, Rows]  # as they are in those files
    set_aside: Counter[str]  # by the options
    warnings: list[InputWarning]


def converted(source: Any, output: str, to: str | None, options: Mapping[str, Any]) -> Conversion:
    if options.get("missing") is not None:
        raise InputError(
            "--missing says how to score, or with --for what to pack. Give it to eval, or add --for."
        )
    choices = choices_for_one_input(options)
    plan, target = choices.plan(), target_for(output, to)
    everything = find_sequences(source, plan.lone_read_options, "input")
    found = chosen_sequences(everything, plan[SEQUENCES])
    inputs = [*everything.paths(), *choices.files, *given_paths(source)]
    files = files_for(found, output, target, inputs, f" --to {target.name}")
    read = {name: read_alone(each, plan) for name, each in found.sources.items()}
    refuse_unused_options(read, plan, choices)
    losses = Losses()
    shaped = {name: in_one_shape(rows, plan, target, losses) for name, rows in read.items()}
    numbered, set_aside, on_numbering = _chosen_and_numbered(shaped, plan, target)
    for rows in shaped.values():
        for why, count in rows.origin.skipped:
            losses.add(f"Rows {reason_words(why)} are left out", count)
    sequences = fitted(numbered, target, losses)
    is_nameless = found.lone and not is_path(source) and list(sequences) == [UNNAMED_SEQUENCE]
    contents = {
        file: target.write({"" if is_nameless else name: sequences[name] for name in names}, losses)
        for file, names in files.items()
    }
    names = [name if target.several else file.stem for file, held in files.items() for name in held]
    on_losses = [*losses.sentences(), *on_protocol(shaped, sequences, names, target)]
    said = [InputWarning("frame-numbers", each) for each in [*on_image_ids(read.values()), *on_numbering]]
    said += [InputWarning("not-kept", each) for each in on_losses]
    return Conversion(target, contents, sequences, set_aside, unsilenced(said, plan))


def _chosen_and_numbered(
    read: Mapping[str, Rows], plan: Plan, target: Target
) -> tuple[dict[str, Rows], Counter[str], list[str]]:
    """The rows that the options leave, the count of the others, and what is to be said of frame numbers."""
    plan = for_tracker(plan, "", (), list(read))
    has_zero = any(len(rows) and rows.frame[0] < 1 for rows in read.values())
    numbered, set_aside, said = {}, Counter[str](), []
    for name, given in read.items():
        own_plan = for_video(plan, name)
        rows = applied_alone(given, own_plan)
        for why, count in rows.origin.skipped[len(given.origin.skipped) :]:
            set_aside[why] += count
        if own_plan[PRED_FRAME_OFFSET] is None:
            rows, sentence = renumbered(rows, target, has_zero)
            said.append(sentence)
        refuse_negative_frames(rows, target)
        numbered[name] = rows
    return numbered, set_aside, [sentence for sentence in dict.fromkeys(said) if sentence]
