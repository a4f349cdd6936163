"""Writing output files, in one step that happens whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from trackscore.errors import InputError

_WRITE_BITS = 0o222


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, a path that cannot be written or that is or lies in an input."""
    inputs = list(inputs)
    with _naming(path):
        for folder in filter(os.path.isdir, inputs):
            if any(each.exists() and each.samefile(folder) for each in Path(os.path.realpath(path)).parents):
                raise InputError(
                    f"{path} lies in the input {folder}, and would be read as part of it; write elsewhere."
                )
        if path.is_dir():
            raise InputError(f"{path} is a folder; give the name of a file to write.")
        if path.is_file():
            if any(os.path.exists(given) and path.samefile(given) for given in inputs):
                raise InputError(f"{path} is one of the inputs; write to another file.")
            # A rename would replace it regardless, and os.access lets root write anything.
            if not (path.stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK)):
                raise InputError(f"{path} is read-only; write to another file, or make this one writable.")
        if not _is_stream(path):
            folder = next(each for each in Path(os.path.realpath(path)).parents if each.exists())
            if not folder.is_dir():
                raise InputError(f"{path}: cannot be written: {folder} is not a folder.")
            if not os.access(folder, os.W_OK):
                raise InputError(f"{path}: cannot be written: the folder {folder} is read-only.")


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the whole new one, whenever we are stopped."""
    write_together({path: content})


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """After an error or an interruption, none of the new files is left, and the old ones are as they were."""
    for path in files:
        check_output(path, ())
    # Each step's undoing is noted before the step, since an interruption can come between any two lines.
    with ExitStack() as tidy, ExitStack() as undo:
        drafts = {}
        for path, content in files.items():
            data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
            with _naming(path):
                if _is_stream(path):
                    path.write_bytes(data)
                else:
                    drafts[path] = _draft(Path(os.path.realpath(path)), data, undo)
        for path, draft in drafts.items():
            with _naming(path):
                target = Path(os.path.realpath(path))
                if len(drafts) > 1:
                    _prepare_to_restore(target, undo, tidy)
                draft.replace(target)
        undo.pop_all()


def _is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, which must not be replaced."""
    return path.exists() and not path.is_file()


def _draft(target: Path, data: bytes, undo: ExitStack) -> Path:
    for folder in reversed(target.parents):
        if not folder.exists():
            undo.callback(_remove_if_empty, folder)
            folder.mkdir(exist_ok=True)
    draft = _hidden_beside(target)
    undo.callback(draft.unlink, missing_ok=True)
    draft.write_bytes(data)
    if target.exists():
        draft.chmod(target.stat().st_mode)
    return draft


def _prepare_to_restore(target: Path, undo: ExitStack, tidy: ExitStack) -> None:
    if not target.exists():
        undo.callback(target.unlink, missing_ok=True)
        return
    backup = _hidden_beside(target)
    tidy.callback(backup.unlink, missing_ok=True)
    try:
        os.link(target, backup)
    except OSError:
        # FAT and many network drives have no links.
        shutil.copy2(target, backup)
    undo.callback(os.replace, backup, target)


def _hidden_beside(target: Path) -> Path:
    return target.with_name(f".{os.urandom(8).hex()}.tmp")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
