"""`trackscore track`."""

from typing import Any

import click

from trackscore.baselines.association import Baseline
from trackscore.cli import options as shared
from trackscore.cli.messages import show, tell
from trackscore.cli.options import OUTPUT, TRACKING, option
from trackscore.errors import InputError
from trackscore.evaluation.tracking import OPTIONS, Tracking
from trackscore.formats.writing.mot import MOT
from trackscore.formats.writing.places import files_for
from trackscore.formats.writing.targets import refuse_misleading_suffix
from trackscore.output_files import write_together
from trackscore.protocols.options.declaration import HOW_TO_READ
from trackscore.render.scores import reasons_set_aside
from trackscore.wording import counted

_OUTPUT = "A file for one sequence; a folder for several. Default: standard output."


@shared.command
@click.argument("detections")
@option(
    "--method",
    "NAME",
    "Where a track is expected next: 'last-box' or 'motion' (default).",
    TRACKING,
    default="motion",
)
@shared.iou_threshold_option
@shared.max_misses_option
@option("--boxes", "LAYOUT", "The box format: xywh (default), xyxy or cxcywh.", HOW_TO_READ)
@option("-o --output", "OUT", _OUTPUT, OUTPUT)
@shared.scoring_options(only=OPTIONS)
def run(
    detections: str,
    method: str,
    iou_threshold: str,
    max_misses: str,
    boxes: str | None,
    output: str | None,
    **options: Any,
) -> None:
    """Give ids to detections with a simple baseline tracker.

    DETECTIONS is a file, a folder or a zip. The output is MOTChallenge text.
    """
    baseline = Baseline.of(method, iou_threshold, max_misses)
    tracking = Tracking.of(detections, baseline, boxes, shared.typed(options))
    files = {}
    if output and output != "-":
        files = files_for(tracking.found, output, MOT, tracking.paths)
        refuse_misleading_suffix(output, MOT)
    elif len(tracking.found.sources) > 1:
        raise InputError(f"{tracking.found.where} holds several sequences; name a folder for them with -o.")
    tracked, set_aside = tracking.run()
    if files:
        write_together({file: tracked[name].to_mot() for file, (name,) in files.items()})
    else:
        show("".join(tracks.to_mot() for tracks in tracked.values()), end="")
    made = counted(sum(int(tracks.id.max(initial=0)) for tracks in tracked.values()), "track")
    used = counted(sum(map(len, tracked.values())), "detection")
    unused = f" Set aside: {reasons_set_aside(set_aside, gt=False)}." if set_aside else ""
    tell(f"Made {made} from {used} in {counted(len(tracked), 'sequence')}.{unused}")
