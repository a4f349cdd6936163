"""Which format a file or an object has: the one that the user names, or else the one with the strongest claim."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from trackscore.errors import InputError
from trackscore.formats import catalogue
from trackscore.formats.declaration import Claim, Format, Glance, Sequences
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.written_columns import as_before_writing
from trackscore.wording import listed


def read_file(path: InputPath, options: ReadOptions) -> Sequences:
    glance = Glance(path)
    format = format_of(glance, options)
    if format.read is None:
        if format.remedy:
            raise InputError(f"{path}: this is {format.described}; {format.remedy}.")
        raise InputError(f"{path}: this is one file, but {options.format_as_typed} reads a folder.")
    try:
        return as_before_writing(format.read(path, options))
    except InputError as error:
        if options.format is None:
            raise
        message = f"{error} It was read as {format.described} because of {options.format_as_typed}."
        if (likeliest := strongest(file_claims(glance))) and format not in likeliest:
            kinds = listed((each.described for each in likeliest), last="or")
            message += f" Without that option it is taken for {kinds}."
        raise InputError(message) from None


def format_of(glance: Glance, options: ReadOptions) -> Format:
    # A tracker that found nothing leaves an empty file, whatever its format.
    if options.format and _opening(glance):
        return readable_formats()[options.format]
    claims = file_claims(glance)
    if options.column_order:
        # The user's columns outrank those of a format that is known by little more than its file's name.
        claims = {format: claim for format, claim in claims.items() if not (claim and format.fits(glance))}
    elif options.text_format and not is_recognised(claims):
        own = readable_formats()[options.text_format]
        if own in claims and own.fits(glance):
            return own
    return only_strongest(claims, glance.path, options)


def format_of_object(given: Any, options: ReadOptions, where: str) -> Format:
    claims = object_claims(given)
    if options.format is None:
        return only_strongest(claims, where, options)
    named = readable_formats()[options.format]
    if not claims.get(named):
        raise not_a_file(where, options)
    return named


def not_a_file(where: str, options: ReadOptions) -> InputError:
    return InputError(
        f"{options.format_as_typed} says how to read files, but the {where} is already in memory. Leave it out."
    )


def file_claims(glance: Glance) -> dict[Format, Claim]:
    """Formats are asked if they have the file's suffix; or, where none has, the way in which it opens."""
    asked = _by_suffix(catalogue.FORMATS).get(glance.suffix) or _by_opening(_opening(glance))
    return {format: format.claim(glance) for format in asked}


def object_claims(given: Any) -> dict[Format, Claim]:
    return {format: format.in_memory.claim(given) for format in catalogue.FORMATS if format.in_memory}


def is_recognised(claims: Mapping[Format, Claim]) -> bool:
    return any(claim > Claim.GENERAL for claim in claims.values())


def unread_format(path: InputPath) -> Format | None:
    """That of a file which is recognised, but only to say how to export it."""
    formats = strongest(file_claims(Glance(path)))
    return formats[0] if len(formats) == 1 and formats[0].remedy else None


def strongest(claims: Mapping[Format, Claim]) -> list[Format]:
    best = max(claims.values(), default=Claim.NONE)
    return sorted((f for f, claim in claims.items() if claim and claim == best), key=lambda f: f.name)


def only_strongest(claims: Mapping[Format, Claim], where: object, options: ReadOptions) -> Format:
    formats = strongest(claims)
    if len(formats) == 1:
        return formats[0]
    candidates = formats or sorted(claims, key=lambda format: format.name)
    kinds = listed((format.described for format in candidates), last="or")
    names = listed((format.name for format in candidates if not format.remedy), last="or")
    raise InputError(
        f"{where}: this {'could be' if formats else 'does not look like'} {kinds}."
        + (f" Name its format with {options.format_option}: {names}." if names else "")
    )


def readable_formats() -> dict[str, Format]:
    """Those that read files or folders, by name."""
    return dict(sorted((f.name, f) for f in catalogue.FORMATS if f.read or f.layout.groups))


def readable_suffixes() -> set[str]:
    return {suffix for format in catalogue.FORMATS if format.read for suffix in format.suffixes}


@lru_cache(maxsize=1)
def _by_suffix(formats: tuple[Format, ...]) -> dict[str, list[Format]]:
    by_suffix: dict[str, list[Format]] = {}
    for format in formats:
        for suffix in format.suffixes:
            by_suffix.setdefault(suffix, []).append(format)
    return by_suffix


def _by_opening(start: bytes) -> list[Format]:
    matches = [
        (len(opening), format)
        for format in catalogue.FORMATS
        for file_type in format.file_types
        for opening in file_type.openings
        if start.startswith(opening)
    ]
    longest = max(length for length, _ in matches)
    return [format for length, format in matches if length == longest]


def _opening(glance: Glance) -> bytes:
    return glance.start.removeprefix(b"\xef\xbb\xbf").lstrip()
