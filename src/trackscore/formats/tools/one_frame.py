"""One file out of a folder that has a file for each frame. Read alone, it could pass for a table."""

from trackscore.formats.declaration import Claim, FileType, Format, Glance
from trackscore.formats.frame_files import FRAME_FILE, first_row
from trackscore.formats.tools.deepstream import is_deepstream
from trackscore.formats.tools.labels_with_ids import is_labels_with_ids
from trackscore.formats.tools.ultralytics import is_label


def _claim(glance: Glance) -> Claim:
    path = glance.path
    if b"," in glance.start or not FRAME_FILE.fullmatch(path.name) or not (cells := first_row(glance.start)):
        return Claim.NONE
    # Rows of numbers alone may be a table, unless their folder's name says otherwise.
    folder = path.parent
    is_one_frame = (
        is_deepstream(path, cells)
        or (folder.name == "labels" and is_label(path, cells))
        or ("labels_with_ids" in str(folder) and is_labels_with_ids(path, cells))
    )
    return Claim.LIKELY if is_one_frame else Claim.NONE


ONE_FRAME = Format(
    "one-frame",
    "one file of labels that come as a file for each frame",
    file_types=(FileType((".txt",)),),
    claim=_claim,
    remedy="give the folder that holds it",
)
