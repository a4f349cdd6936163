"""Taking the flags out of a message, as a user does who pastes them in a shell."""

import re
import shlex
from dataclasses import dataclass

from support.command import trackscore

_VALUE = r"""(?:'[^']*'|"[^"]*"|[^\s'"])+"""
_FLAGS = rf"--[a-z-]+ {_VALUE}(?: --[a-z-]+ {_VALUE})*"
_OFFER = re.compile(rf"(?:[Ww]ith|[Gg]ive|Try|[Uu]se|[Pp]ass|[Aa]dd|;) ({_FLAGS})")
_PROMISE = re.compile(r" (?:(?:this sequence's )?HOTA would be|\(HOTA(?: there)?) ([0-9]+\.[0-9]+)")
_PLACEHOLDER = re.compile(r"\b(?:NAME|ROLE|FILE|FOLDER|LIST|WxH|[A-Z])\b")
# What a shell would act on, outside quotes.
_UNSAFE = re.compile(r"[^\w@%+=:,./ -]")


@dataclass(frozen=True)
class Remedy:
    flags: tuple[str, ...]
    hota: float | None  # that the message promises, as a fraction


def remedies(message):
    """Those that are complete: a flag with a placeholder for its value is not."""
    found = []
    # Only the user knows a fitting radius.
    message = re.sub(r"--radius (?:R |X )?and --", "--radius 20 --", message)
    for offer in _OFFER.finditer(message):
        text, promise = offer[1].rstrip(".,;:"), _PROMISE.match(message, offer.end())
        if not _PLACEHOLDER.search(text):
            assert not _UNSAFE.search(re.sub(r"""'[^']*'|"'\"""", "", text)), f"unsafe in a shell: {text}"
            found.append(Remedy(tuple(shlex.split(text)), promise and float(promise[1]) / 100))
    return found


def evaluated(*arguments):
    return trackscore("eval", *arguments, "--format", "json")


def messages(finished):
    """What was said, by code; a refusal has none."""
    if finished.status:
        return [(None, line) for line in finished.err.splitlines()]
    return [(each["code"], each["message"]) for each in finished.json()["warnings"]]


def hotas(finished):
    """Over all classes, by tracker and sequence. The sequence None stands for all."""
    rows = [row for row in finished.json()["results"] if row["class_kind"] not in ("class-mean", "group")]
    return {(row["tracker"], row["sequence"]): row["fields"].get("HOTA") for row in rows}
