"""MOTChallenge text, and any other delimited text."""

from trackscore.formats.declaration import TEXT_FILE, Children, FolderLayout, Format, Sequences
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.table import may_have_sequence_column


def _read(path: InputPath, options: ReadOptions) -> Sequences:
    from trackscore.formats.text.reader import read_text

    return read_text(path, options)


def _named_like_its_folder(folder_name: str, children: Children) -> list[InputPath]:
    file = children.get(f"{folder_name}.txt")
    return [file] if file and not file.is_folder else []


MOT = Format(
    "mot",
    "MOTChallenge text or a table with named columns",
    file_types=(TEXT_FILE,),
    read=_read,
    may_name_sequences=may_have_sequence_column,
    layout=FolderLayout(run_folders=("data",), sequence_files=_named_like_its_folder),
)
