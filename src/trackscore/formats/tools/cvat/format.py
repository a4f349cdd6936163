"""How CVAT's XML is recognised."""

from trackscore.formats.declaration import XML_FILE, FolderLayout, Format, Sequences
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions


def _read(path: InputPath, options: ReadOptions) -> Sequences:
    from trackscore.formats.tools.cvat.reader import read_cvat

    return read_cvat(path, options)


CVAT = Format(
    "cvat",
    "CVAT's XML",
    file_types=(XML_FILE,),
    read=_read,
    may_name_sequences=lambda glance, options: b"<project>" in glance.start,
    layout=FolderLayout(gt_files=("annotations.xml",), one_file_for_all=True),
)
