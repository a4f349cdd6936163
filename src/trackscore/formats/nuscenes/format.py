"""How nuScenes' files are recognised. The table of annotations stands for its folder."""

from trackscore.formats.declaration import JSON_FILE, Claim, FolderLayout, Format, InMemory, always, marked_by
from trackscore.formats.nuscenes.facts import FORMAT
from trackscore.formats.nuscenes.results import is_submission, read_results, read_submission
from trackscore.formats.nuscenes.tables import ANNOTATIONS, is_side_table, read_tables

_MARKS_OF_RESULTS = (
    rb'\s*"meta"\s*:\s*\{[^{}]*"use_lidar"',
    rb'.*"results"\s*:\s*\{\s*"[0-9a-f]{32}"\s*:',
    rb'(?=.*"(?:tracking|detection)_name"\s*:).*"translation"\s*:',
)

NUSCENES = Format(
    FORMAT,
    "nuScenes' tables",
    file_types=(JSON_FILE,),
    claim=lambda glance: Claim.CERTAIN if glance.path.name == ANNOTATIONS else Claim.NONE,
    read=read_tables,
    may_name_sequences=always,
    # v1.0-trainval holds the scenes of v1.0-mini too.
    layout=FolderLayout(
        gt_folders=("v1.0-trainval", "v1.0-mini", "v1.0-test"),
        gt_files=(ANNOTATIONS,),
        passes_over=is_side_table,
        one_file_for_all=True,
    ),
)
NUSCENES_RESULTS = Format(
    "nuscenes-results",
    "results for nuScenes",
    file_types=(JSON_FILE,),
    claim=marked_by(rb"(?s)\A[^\[{]*\{(?:%s)" % b"|".join(_MARKS_OF_RESULTS)),
    read=read_results,
    may_name_sequences=always,
    layout=FolderLayout(one_file_for_all=True),
    in_memory=InMemory(lambda given: Claim.CERTAIN if is_submission(given) else Claim.NONE, read_submission),
)
