"""Files that are recognised but not read, each with the way to turn it into one that is."""

from trackscore.formats.declaration import HDF5_FILE, Claim, FileType, Format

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
    file_types=(FileType((".pkl", ".pickle", ".pt", ".mat", ".feather")),),
    remedy="save it as CSV or Parquet",
)
NWB = Format(
    "nwb",
    "an NWB file, which gives times and not frame numbers",
    file_types=(FileType((".nwb",)), HDF5_FILE),
    claim=lambda glance: (
        Claim.CERTAIN if glance.suffix == ".nwb" or "session_start_time" in glance.hdf_names else Claim.NONE
    ),
    remedy="give the SLEAP or DeepLabCut file that it was made from, or save its positions with numpy.save, "
    "as frames x animals x nodes x 2",
)
PICTURES = Format(
    "pictures",
    "a video or an image",
    file_types=(FileType((".mp4", ".avi", ".mov", ".mkv", ".jpg", ".png")),),
    remedy="give the boxes that a tracker found in it",
)
