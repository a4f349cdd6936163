"""`trackscore explain`."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from trackscore.cli import options as shared
from trackscore.cli.destination import Destination
from trackscore.cli.options import option
from trackscore.cli.running import evaluation_of
from trackscore.errors import InputError
from trackscore.protocols.options.filters import FrameRange, parse_frames
from trackscore.protocols.options.values import BadValueError
from trackscore.wording import listed, quoted, suggestion

if TYPE_CHECKING:
    from trackscore.analysis.explanation.data import ExplanationData
    from trackscore.render.explanation.selection import Selection

_SHOW = (
    "Sections: summary, causes, error-types, confusion, swaps, nodes, track-timeline, timeline, detection, pairing, "
    "associations, arithmetic, events, matches, checklist, objects, windows, repairs; or all."
)


@shared.command
@shared.gt_argument
@click.argument("pred")
@option("--show", "LIST", _SHOW, multiple=True)
@shared.by_option
@shared.groups_option
@option("--object", "ID", "Show only this object of the ground truth.")
@option("--track", "ID", "Show only this predicted track.")
@shared.class_option
@option("--pair", "OBJECT,TRACK", "Show HOTA's association score for one pair, frame by frame.")
@option("--kind", "LIST", "Show only these events: miss, false-positive, switch, fragment.", multiple=True)
@option("--between", "RANGE", "Show only these frames. All frames are still scored.")
@option("--alpha", "X", "HOTA's threshold for the associations. Default: 0.5.", default="0.5")
@shared.window_option
@shared.top_option
@shared.format_option
@shared.output_option
@shared.digits_option
@shared.scoring_options()
def run(
    gt: str,
    pred: str,
    show: tuple[str, ...],
    by: tuple[str, ...],
    groups: Path | None,
    object: str | None,
    track: str | None,
    label: str | None,
    pair: str | None,
    kind: tuple[str, ...],
    between: str | None,
    alpha: str,
    window: int | None,
    top: int | None,
    format: str | None,
    output: tuple[Path, ...],
    digits: int,
    **options: Any,
) -> None:
    """Say why a tracker loses points: by cause, kind of error, condition, object and frame.

    GT is the ground truth, and PRED a tracker's output: a file, a folder or a zip. With -o FILE.csv or
    -o FILE.parquet, export the table that --show or --by names.
    """
    # Polars is slow to load, and --help should not wait for it.
    from trackscore.analysis.explanation.data import explain_tracker
    from trackscore.analysis.shared.request import AnalysisRequest
    from trackscore.analysis.shared.tables import KINDS
    from trackscore.formats.tables.sequence_table import table_files
    from trackscore.render.explanation import export
    from trackscore.render.explanation.sections import SECTIONS, explanation_document
    from trackscore.render.explanation.selection import Selection

    sections, kinds = _chosen("--show", show, [*SECTIONS, "all"]), _chosen("--kind", kind, KINDS)
    selection = Selection(sections, object, track, label, kinds, _range(between), _pair(pair), top, by)
    if by and selection.picks_rows:
        raise InputError(
            "--by splits all the errors, so it cannot go with --object, --track or --between. To slice only some "
            "frames, score only those, with --frames."
        )
    destination = Destination(format, output, takes_parquet=True, digits=digits)
    request = AnalysisRequest.of(alpha, window, repairs=True)
    with evaluation_of(gt, [pred], options) as evaluation:
        destination.protect([*evaluation.paths(), *table_files(groups)])
        explanation = explain_tracker(evaluation, request, label, groups)
    _refuse_unknown(explanation, selection)
    destination.deliver(
        explanation.result.warnings,
        as_json=lambda: export.as_json(explanation, selection),
        as_csv=lambda: export.as_csv(explanation, selection),
        as_blocks=lambda: explanation_document(explanation, selection),
        as_parquet=lambda: export.as_parquet(explanation, selection),
    )


def _refuse_unknown(explanation: "ExplanationData", selection: "Selection") -> None:
    """A mistyped id must not pass for an object without errors."""
    for flag, name, side in (("--object", selection.gt, "gt"), ("--track", selection.pred, "pred")):
        if name is None:
            continue
        known = (explanation.gt_rows if side == "gt" else explanation.pred_rows)[side]
        if name not in known:
            choices = listed(known.unique(maintain_order=True), most=12) or "none"
            raise InputError(
                f"{flag}: there is no {quoted(name)} among the scored {explanation.nouns.many}; there are {choices}."
            )


def _chosen(flag: str, given: Sequence[str], choices: Collection[str]) -> tuple[str, ...]:
    names = ",".join(given).lower().replace("_", "-").replace(",", " ").split()
    for name in names:
        if name not in choices:
            raise InputError(f"{flag}: there is no {quoted(name)}. {suggestion(name, choices)}")
    return tuple(dict.fromkeys(names))


def _range(given: str | None) -> FrameRange | None:
    try:
        frames = None if given is None else parse_frames(given)
    except BadValueError:
        frames = "labelled"
    if isinstance(frames, str) or (frames and frames.step > 1):
        raise InputError(f"--between must be FIRST-LAST, such as 50-100, not {quoted(given)}.")
    return frames


def _pair(given: str | None) -> tuple[str, str] | None:
    if given is None:
        return None
    gt, comma, pred = given.partition(",")
    if not comma:
        raise InputError(f"--pair must be an object's id and a track's, as in 3,17, not {quoted(given)}.")
    return gt.strip(), pred.strip()
