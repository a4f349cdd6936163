"""The flags of the commands that read one input and score nothing."""

from collections.abc import Callable, Mapping

from trackscore.cli.options import Decorator, option
from trackscore.protocols.one_input import options_for_one_input, without_side
from trackscore.protocols.options import OPTIONS
from trackscore.protocols.options.declaration import HOW_TO_READ, WHAT_TO_SCORE
from trackscore.wording import flag

_WHAT_TO_KEEP = "What to keep"
# In place of help that speaks of two sides, or of scoring.
_HELP = {
    "format": "The input's format, if it is not detected. The names are those of eval's --gt-format.",
    "boxes": "The box format: 'xywh' (default), 'xyxy' (corners) or 'cxcywh' (centre and size).",
    "scale": "Scale the shapes: one factor (1.5), one for each axis (1.5,2), or 'image' for boxes given as fractions.",
    "min_score": "Drop the rows whose confidence is below this minimum.",
    "frames": "Keep only these frames: 1-300 (inclusive), or 50- (to the end).",
    "sequences": "Keep only these sequences: names joined by commas, or a seqmap file.",
    "similarity": "Which shapes to take if a file has several: iou (boxes), iou3d, oks (poses) or mask-iou.",
}


def reading_options(own_help: Mapping[str, str], without: str = "") -> Decorator:
    """Help lists each under its plain name. Those that only `eval` can honour are taken, to be refused by name.

    `without` is a name whose flag the command gives a meaning of its own. Any that has `own_help` is listed.
    """
    usable, texts = options_for_one_input(), {**_HELP, **own_help}
    plain = {without_side(name): usable.get(without_side(name), each) for name, each in usable.items()}
    plain.pop(without, None)
    refused = {name: each for name, each in OPTIONS.items() if name not in (*plain, without)}

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for name, each in reversed({**plain, **refused}.items()):
            heading = (
                HOW_TO_READ if name == "similarity" else each.heading.replace(WHAT_TO_SCORE, _WHAT_TO_KEEP)
            )
            settings = {
                "multiple": each.repeatable,
                "default": None,
                "hidden": name not in (*plain, *own_help),
            }
            function = option(flag(name), each.metavar, texts.get(name, each.help), heading, **settings)(
                function
            )
        return function

    return decorate
