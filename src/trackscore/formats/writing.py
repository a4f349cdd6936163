"""Writing: MOTChallenge text, and any output file in one atomic step."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from trackscore.errors import InputError
from trackscore.tracks.rows import Rows


def mot_text(rows: Rows) -> str:
    """Ten columns, with every number in the fewest digits that read back exactly."""
    import polars as pl

    if rows.geometry.kind != "boxes":
        raise InputError(
            f"MOTChallenge text holds only boxes, but {rows.origin.name} holds {rows.geometry.kind}."
        )
    ignored = rows.attributes.get("ignore")
    if ignored is not None and ignored.any():
        raise InputError(
            "MOTChallenge text has no column for ignore=, so those rows would lose their meaning."
        )
    absent = np.full(len(rows), -1)
    score = np.ones(len(rows)) if rows.score is None else rows.score
    columns = [
        rows.frame,
        rows.ids.column(),
        *rows.boxes.xywh.T,
        score,
        absent if rows.labels is None else rows.labels.column(),
        rows.attributes.get("visibility", absent),
        absent,
    ]
    series = [
        pl.Series(str(at), list(map(str, c)) if c.dtype == object else c) for at, c in enumerate(columns)
    ]
    whole = pl.col(pl.Float64).fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return pl.DataFrame(series).with_columns(whole).write_csv(include_header=False)


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, a path that cannot be written or that would replace an input."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder; give the name of a file to write.")
        if path.is_file() and any(os.path.exists(given) and path.samefile(given) for given in inputs):
            raise InputError(f"{path} is one of the inputs; write to another file.")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the whole new one, whenever we are stopped."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, must not be replaced.
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
