"""`check --for`: all that a server would refuse in a submission."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trackscore.checks.submission.contents import Contents, contents_of
from trackscore.checks.submission.problems import Problem
from trackscore.checks.submission.servers import Server, TextServer, server_named
from trackscore.errors import InputError, InputWarning
from trackscore.formats.files.paths import InputPath
from trackscore.immutable import immutable_value
from trackscore.protocols.options.running import ALLOW, STRICT
from trackscore.wording import flag, storable

if TYPE_CHECKING:
    import polars as pl


@immutable_value
class Verdict:
    server: Server
    where: str
    is_packed: bool
    size: str  # of what was read, in words
    problems: list[Problem]
    warnings: list[InputWarning]
    inputs: tuple[Path, ...] = ()

    @property
    def refused(self) -> bool:
        return bool(self.problems)

    def table(self) -> "pl.DataFrame":
        return problem_table(self.problems)


def problem_table(problems: list[Problem]) -> "pl.DataFrame":
    import polars as pl

    schema = dict.fromkeys(("code", "basis", "file", "sequence"), pl.String) | {
        "line": pl.Int64,
        "count": pl.Int64,
        "message": pl.String,
    }
    rows = [
        {
            name: storable(value) if isinstance(value, str) else value
            for name, value in each.document().items()
        }
        for each in problems
    ]
    return pl.DataFrame(rows, schema=schema)


def check_submission(source: Any, benchmark: str, options: Mapping[str, Any]) -> Verdict:
    """`source` is a folder, a zip or a file. Of the options, only `strict` and `allow` apply."""
    server = server_named(benchmark)
    given = {name: value for name, value in options.items() if value is not None}
    if others := [name for name in given if name not in (STRICT.name, ALLOW.name)]:
        raise InputError(
            f"{flag(others[0])} does not go with --for, which reads the files as the server would. To change them, "
            f"use trackscore convert --for {server.name}."
        )
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"A submission is a folder, a zip or a file. For tracks in memory, ts.convert(tracks, 'submission.zip', "
            f"benchmark={server.name!r}) packs and checks one."
        )
    allowed = ALLOW.parse(given.get(ALLOW.name, ()))
    path = InputPath.at(source)
    problems, warnings, size = check_contents(contents := contents_of(path), server)
    warnings = [each for each in warnings if each.code not in allowed]
    # Problems come first: they are what --strict would otherwise hide.
    if STRICT.parse(given.get(STRICT.name, False)) and warnings and not problems:
        raise InputError("\n".join(["--strict makes these warnings fatal:", *map(str, warnings)]))
    return Verdict(server, contents.where, bool(contents.zip_name), size, problems, warnings, (path.path,))


def check_contents(contents: Contents, server: Server) -> tuple[list[Problem], list[InputWarning], str]:
    """The problems, the warnings, and in words how much was read."""
    # Polars is slow to import, and every command's help lists the servers.
    from trackscore.checks.submission.nuscenes import check_results
    from trackscore.checks.submission.text_files import check_text_files

    if isinstance(server, TextServer):
        return check_text_files(contents, server)
    return check_results(contents, server)
