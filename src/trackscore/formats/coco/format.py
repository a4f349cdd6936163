"""How COCO-style files are recognised. TAO and YouTube-VIS keep all their videos in one, alone in its folder."""

from functools import partial

from trackscore.formats.declaration import JSON_FILE, Claim, FolderLayout, Format, always, marked_by
from trackscore.formats.files.json_document import read_document
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.rows import Rows


def _read_annotations(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    """BURST's files look like COCO's for as long as their categories last, if those come first."""
    from trackscore.formats.coco.burst import burst_videos
    from trackscore.formats.coco.reader import coco_videos

    document = read_document(path)
    is_burst = isinstance(document, dict) and "sequences" in document and "annotations" not in document
    return (burst_videos if is_burst else coco_videos)(document, path, options)


def _read_results(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    from trackscore.formats.coco.reader import read_results

    return read_results(path, options)


def _read_mmtracking(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    from trackscore.formats.coco.mmtracking import read_mmtracking

    return read_mmtracking(path, options)


def _read_burst(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    from trackscore.formats.coco.burst import read_burst

    return read_burst(path, options)


_many_videos = partial(
    Format, file_types=(JSON_FILE,), may_name_sequences=always, layout=FolderLayout(one_file_for_all=True)
)

COCO = _many_videos(
    "coco",
    "COCO-style annotations",
    claim=marked_by(
        rb'(?s)\A[^\[{]*\{.*"(?:videos|images|annotations|categories)"\s*:\s*\[\s*[{\]]', Claim.LIKELY
    ),
    read=_read_annotations,
)
COCO_RESULTS = _many_videos(
    "coco-results",
    "COCO-style results",
    claim=marked_by(rb'(?s)\A[^\[{]*\[\s*(?:\]|\{.*"(?:image_id|segmentations?|bboxes)"\s*:)', Claim.LIKELY),
    read=_read_results,
)
MMTRACKING = _many_videos(
    "mmtracking",
    "MMTracking's results",
    claim=marked_by(rb'\A[^\[{]*\{\s*"track_(?:bboxes|masks)"'),
    read=_read_mmtracking,
)
BURST = _many_videos(
    "burst",
    "BURST's JSON",
    claim=marked_by(
        rb'(?s)\A[^\[{]*\{(?=.*"sequences"\s*:\s*\[).*'
        rb'"(?:seq_name|all_image_paths|annotated_image_paths|track_category_ids|segmentations)"\s*:'
    ),
    read=_read_burst,
)
