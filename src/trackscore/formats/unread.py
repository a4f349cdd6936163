"""Files that are recognised but not read, each with the way to turn it into one that is."""

from trackscore.formats.declaration import FileType, Format

SPREADSHEET = Format(
    "spreadsheet",
    "a spreadsheet",
    file_types=(FileType((".xlsx", ".xls", ".ods", ".numbers")),),
    remedy="save it as CSV",
)
ARCHIVE = Format(
    "archive",
    "an archive that we do not open",
    file_types=(FileType((".gz", ".tgz", ".tar", ".bz2", ".xz", ".7z", ".rar", ".zip"), (b"PK\3",)),),
    remedy="unpack it",
)
BINARY = Format(
    "binary",
    "a binary format that we do not read",
    file_types=(FileType((".npy", ".npz", ".pkl", ".pickle", ".pt", ".mat", ".feather")),),
    remedy="save it as CSV or Parquet",
)
PICTURES = Format(
    "pictures",
    "a video or an image",
    file_types=(FileType((".mp4", ".avi", ".mov", ".mkv", ".jpg", ".png")),),
    remedy="give the boxes that a tracker found in it",
)
