"""`trackscore clip`."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from trackscore.cli import options as shared
from trackscore.cli.destination import show_warnings
from trackscore.cli.film import FRAMES, explained, film_options, taken_choices
from trackscore.cli.messages import tell
from trackscore.cli.options import FILE, OUTPUT, option
from trackscore.cli.running import evaluation_of
from trackscore.errors import needing_extra
from trackscore.output_files import check_output, write_atomically


@shared.command
@shared.gt_argument
@shared.preds_argument
@option("-o --output", "FILE", "An .mp4 file.", OUTPUT, type=FILE, required=True)
@film_options
@option("--speed", "X", "Play faster or slower, such as 0.25. Default: 1.", FRAMES, default="1")
@shared.scoring_options()
def run(gt: str, preds: tuple[str, ...], output: Path, speed: str, **options: Any) -> None:
    """Write an MP4 of the trackers side by side, around the costliest switch.

    GT is the ground truth, and each PRED a tracker's output: a file, a folder or a zip.
    """
    # Asked for first, since its extra also brings what the figures need.
    with needing_extra("video", "Writing a clip"):
        import_module("av")
    from trackscore.render.figures.film.clip import Clip, check_clip
    from trackscore.render.figures.film.excerpt import Choice, Excerpt

    factor, choice = check_clip(output, speed), Choice.of(**taken_choices(options))
    check_output(output, choice.paths)
    with evaluation_of(gt, preds, options) as evaluation:
        check_output(output, evaluation.paths())
        explanations, result = explained(evaluation)
    excerpt = Excerpt.of(explanations, choice)
    clip = Clip(excerpt, factor)
    with click.progressbar(
        clip.pictures(), len(clip.frames), "Drawing", hidden=not sys.stderr.isatty(), file=sys.stderr
    ) as pictures:
        content = clip.encoded(iter(pictures))
    write_atomically(output, content)
    show_warnings(result.warnings)
    tell(f"Wrote {output}: {excerpt.summary(clip.frames)}")
