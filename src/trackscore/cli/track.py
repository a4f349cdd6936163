"""`trackscore track`."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from trackscore.baselines.association import Baseline
from trackscore.cli.options import IouThreshold, MaxMisses, own_option, with_scoring_options
from trackscore.cli.streams import option_files, show, tell
from trackscore.errors import InputError
from trackscore.evaluation.tracking import OPTIONS, Tracking
from trackscore.formats.catalogue import SUFFIXES, TEXT
from trackscore.formats.discovery import Found
from trackscore.formats.writing import check_output, write_together
from trackscore.render.scores import reasons_set_aside
from trackscore.wording import counted, quoted

_OUTPUT = "A file for one sequence; a folder for several. Default: standard output."


@partial(with_scoring_options, only=OPTIONS)
def track(
    detections: Annotated[str, typer.Argument(metavar="DETECTIONS", help="A file, a folder or a zip.")],
    method: Annotated[str, own_option("NAME", "last-box or motion.", panel="Tracking")] = "motion",
    iou_threshold: IouThreshold = "0.3",
    max_misses: MaxMisses = 3,
    boxes: Annotated[
        str | None, own_option("LAYOUT", "xywh (default), xyxy or cxcywh.", panel="How to read the input")
    ] = None,
    output: Annotated[str | None, own_option("OUT", _OUTPUT, "--output", "-o", panel="Output")] = None,
    **options: Any,
) -> None:
    """Give ids to detections with a simple baseline tracker, and write MOTChallenge text."""
    tracking = Tracking.of(detections, Baseline.of(method, iou_threshold, max_misses), boxes, options)
    targets = _targets(tracking.found, output)
    for target in targets.values():
        check_output(target, [*tracking.paths, *option_files(options)])
        if target.suffix.lower() in set(SUFFIXES) - set(TEXT.suffixes.split()):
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


def _targets(found: Found, output: str | None) -> dict[str, Path]:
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
