"""`trackscore track`."""

import os
from pathlib import Path
from typing import Any

import click

from trackscore.baselines.association import Baseline
from trackscore.cli import options as shared
from trackscore.cli.messages import show, tell
from trackscore.cli.options import OUTPUT, TRACKING, option
from trackscore.errors import InputError
from trackscore.evaluation.tracking import OPTIONS, Tracking
from trackscore.formats.declaration import TEXT_FILE
from trackscore.formats.discovery.detection import readable_suffixes
from trackscore.formats.discovery.sequences import SequenceSources
from trackscore.output_files import check_output, write_together
from trackscore.protocols.options.declaration import HOW_TO_READ
from trackscore.render.scores import reasons_set_aside
from trackscore.wording import counted, quoted

_OUTPUT = "A file for one sequence; a folder for several. Default: standard output."


@shared.command
@click.argument("detections")
@option("--method", "NAME", "last-box, or motion (default).", TRACKING, default="motion")
@shared.iou_threshold_option
@shared.max_misses_option
@option("--boxes", "LAYOUT", "xywh (default), xyxy or cxcywh.", HOW_TO_READ)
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
    targets = _targets(tracking.found, output)
    for target in targets.values():
        check_output(target, tracking.paths)
        if target.suffix.lower() in readable_suffixes() - set(TEXT_FILE.suffixes):
            raise InputError(f"{target}: the output is MOTChallenge text, so name it .txt or .csv.")
    tracked, set_aside = tracking.run()
    if targets:
        write_together({targets[name]: tracks.to_mot() for name, tracks in tracked.items()})
    else:
        show("".join(tracks.to_mot() for tracks in tracked.values()), end="")
    made = counted(sum(int(tracks.id.max(initial=0)) for tracks in tracked.values()), "track")
    used = counted(sum(map(len, tracked.values())), "detection")
    unused = f" Set aside: {reasons_set_aside(set_aside, gt=False)}." if set_aside else ""
    tell(f"Made {made} from {used} in {counted(len(tracked), 'sequence')}.{unused}")


def _targets(found: SequenceSources, output: str | None) -> dict[str, Path]:
    several = len(found.sources) > 1
    if output in (None, "-"):
        if several:
            raise InputError(f"{found.where} holds several sequences; name a folder for them with -o.")
        return {}
    is_folder = (
        os.path.isdir(output) or output.endswith(("/", os.sep)) or not (found.lone or Path(output).suffix)
    )
    if not (several or is_folder):
        return dict.fromkeys(found.sources, Path(output))
    for name in found.sources:
        if Path(name).name != name:
            raise InputError(f"{found.where}: the sequence {quoted(name)} cannot be the name of a file.")
    return {name: Path(output, f"{name}.txt") for name in found.sources}
