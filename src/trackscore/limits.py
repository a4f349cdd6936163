"""The sizes past which input is refused, before it can exhaust memory. docs/reference/limits.md lists them."""

from trackscore.errors import InputError

ROWS = 50_000_000  # in one file or table
TABLE_CELLS = 600_000_000  # rows times columns, of a text file
CELLS = 200_000_000  # that cost more than a number does: cells kept as text, values of JSON, nodes of poses
# JSON, XML and label files take several times the memory for each row.
LOOSE_ROWS = 5_000_000
RAGGED_CELLS = 50_000_000  # in one block of text, were each row as wide as the widest
JSON_BRACKETS_PER_ROW = 4  # objects and lists in a document, for each of LOOSE_ROWS
OVERLAPPING_PAIRS = 100_000_000  # in one sequence
FILE_BYTES = 2**31  # of a file that is held whole
STREAMED_BYTES = 2**33  # of one that is read in blocks
UNPACKED_BYTES = 2**30  # of a pipe, one member of a zip, or one column of a Parquet file
ZIP_GROWTH = 2**32  # bytes gained by unpacking a whole zip; images and videos gain none
LINE_BYTES = 2**17
PREAMBLE_LINES = 100_000  # blank lines and comments above the first row
DEPTH = 32  # of XML elements, and of folders in a zip
SEQUENCES = 100_000  # in one file
COLUMNS = 1_000
MASK_SIDE, MASK_PIXELS = 2**16, 2**28
OUTLINE_PIXELS = 2**20  # of one mask's polygons; pycocotools holds five points for each
CUTOFFS = 1_000  # in one sweep
TGOSPA_PAIRS = 5_000_000  # of close rows, in one sequence
TGOSPA_VARIABLES = 300_000  # in one connected group of tracks
COORDINATE = 1e15  # keeps areas finite
FRAME = 2**62  # holds nanosecond timestamps, and leaves room to add an offset

# Remedies that several refusals share.
SPLIT_THE_SEQUENCE = "Cut the recording into shorter sequences, a file for each, and score their folder."
SPLIT_THE_FILE = (
    "Split it by video, score each part with --sequences and -o PART.json, and pool those results with "
    "trackscore.merge in Python."
)


def refuse_past(limit: int, size: int, what: str, where: str, advice: str = "") -> None:
    """Raise if `size`, counted in `what`, exceeds the limit."""
    if size > limit:
        raise InputError(f"{where}: {size:,} {what} is past the limit of {limit:,}. {advice}".rstrip())
