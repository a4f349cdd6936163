"""Annotation tools' exports that are recognised but not read, each with the way to one that is."""

from trackscore.formats.declaration import JSON_FILE, TEXT_FILE, XML_FILE, FileType, Format, marked_by

_AS_A_TABLE = "write its boxes as a CSV with the columns frame,id,left,top,width,height"
_NDJSON_FILE = FileType((".ndjson", ".jsonl"))


def _recognised(name: str, described: str, types: tuple[FileType, ...], marks: bytes, remedy: str) -> Format:
    return Format(name, described, file_types=types, claim=marked_by(marks), remedy=remedy)


FORMATS = (
    _recognised(
        "via",
        "an export of VIA, the VGG Image Annotator",
        (TEXT_FILE, JSON_FILE),
        rb'region_shape_attributes|"shape_attributes"|"_via_\w+"|VGG Image Annotator|__VIA_PROJECT_ID__',
        f"{_AS_A_TABLE}, taking the frame from each region's file name or time, and the id from its attributes",
    ),
    _recognised(
        "label-studio-csv",
        "Label Studio's CSV export",
        (TEXT_FILE,),
        rb"\A(?=[^\n]*\bannotation_id\b)(?=[^\n]*\bannotator\b)[^\n]*\blead_time\b",
        "export the project as JSON",
    ),
    _recognised(
        "cvat-backup",
        "the annotations of a CVAT backup or of CVAT's API",
        (JSON_FILE,),
        rb'"version"\s*:\s*\d+\s*,\s*"tags"\s*:\s*\[[^\]]*\]\s*,\s*"shapes"',
        'export the task as "CVAT for video"',
    ),
    _recognised(
        "datumaro",
        "Datumaro's JSON",
        (JSON_FILE,),
        rb'"dm_format_version"|"categories"\s*:\s*\{\s*"label"\s*:\s*\{',
        'export the task from CVAT as "CVAT for video"',
    ),
    _recognised(
        "pascal-voc",
        "Pascal VOC or LabelMe XML",
        (XML_FILE,),
        rb"(?s)<annotation[\s>].*<(?:filename|bndbox)>",
        f'it describes one image, so export the whole task as "CVAT for video", or {_AS_A_TABLE}',
    ),
    _recognised(
        "labelme",
        "LabelMe's or AnyLabeling's JSON",
        (JSON_FILE,),
        rb'(?s)"flags"\s*:\s*\{.*"shapes"\s*:\s*\[.*"(?:shape_type|imagePath)"',
        f"it describes one image, so {_AS_A_TABLE}, with group_id as the id",
    ),
    _recognised(
        "supervisely",
        "Supervisely's video JSON",
        (JSON_FILE,),
        rb'(?s)"objects"\s*:\s*\[.*"classTitle"',
        f"export the project in MOT format, or {_AS_A_TABLE}",
    ),
    _recognised("darwin", "V7's Darwin JSON", (JSON_FILE,), rb'"schema_ref"\s*:\s*"[^"]*darwin', _AS_A_TABLE),
    _recognised(
        "labelbox", "a Labelbox export", (JSON_FILE, _NDJSON_FILE), rb'\{\s*"data_row"\s*:\s*\{', _AS_A_TABLE
    ),
)
