"""BDD100K's JSON, which is Scalabel's: a list of frames, each with its labels. Keys have two spellings."""

from dataclasses import replace

from trackscore import limits
from trackscore.formats.benchmarks.clips import Table, with_frames
from trackscore.formats.declaration import JSON_FILE, FolderLayout, Format, always, marked_by
from trackscore.formats.files.json_document import (
    FLAG,
    LIST,
    NAME,
    NUMBER,
    OBJECT,
    TEXT,
    WHOLE,
    Objects,
    read_document,
)
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import storable


def read_bdd(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    document, file = read_document(path), str(path)
    frames = Objects.numbered(
        document.get("frames") if isinstance(document, dict) else document, file, "image"
    )
    videos = [storable(name or "") for name in frames.column("videoName video_name", TEXT, optional=True)]
    numbers = frames.column("frameIndex index", WHOLE)
    frames.index_by(zip(videos, numbers, strict=True), "frame index")
    listed: dict[str, list[int]] = {}
    for video, number in zip(videos, numbers, strict=True):
        listed.setdefault(video, []).append(number)
    limits.refuse_past(limits.SEQUENCES, len(listed), "videos", file)
    listed = listed or {"": []}
    code_of = {name: code for code, name in enumerate(listed)}
    table = _labels(frames, numbers, [code_of[video] for video in videos], file)
    origin = Origin(file, "image number", "bdd100k")
    origins = [with_frames(replace(origin, title=name), held) for name, held in listed.items()]
    return dict(zip(listed, table.split(origins, options), strict=True))


def _labels(frames: Objects, numbers: list[int], videos: list[int], file: str) -> Table:
    held = [each or () for each in frames.column("labels", LIST, optional=True)]
    limits.refuse_past(limits.LOOSE_ROWS, sum(map(len, held)), "labels", file)
    owner = [index for index, each in enumerate(held) for _ in each]

    def at(row: int) -> str:
        return f"{frames.at(owner[row])}, label number {row - owner.index(owner[row]) + 1}"

    labels = Objects([label for each in held for label in each], at)
    boxes = Objects(labels.column("box2d", OBJECT), at)
    attributes = Objects([each or {} for each in labels.column("attributes", OBJECT, optional=True)], at)
    columns = {
        "frame": [numbers[index] for index in owner],
        "ids": labels.column("id", NAME),
        "shapes": list(zip(*(boxes.column(key, NUMBER) for key in ("x1", "y1", "x2", "y2")), strict=True)),
        "label": labels.column("category", NAME),
    }
    if labels.has("score"):
        columns["score"] = labels.column("score", NUMBER, optional=True)
    crowd = attributes.column("Crowd crowd", FLAG, optional=True)
    return Table(
        [videos[index] for index in owner],
        [index + 1 for index in owner],
        "xyxy",
        columns,
        flags={"region": crowd} if any(crowd) else {},
    )


BDD100K = Format(
    "bdd100k",
    "BDD100K's JSON",
    file_types=(JSON_FILE,),
    claim=marked_by(
        rb'(?s)\A(?=.*"(?:frameIndex|index|box2d)"\s*:)(?=.*"(?:labels|videoName)"\s*:)'
        rb'[^\[{]*(?:\[|\{.*?"frames"\s*:\s*\[)'
    ),
    read=read_bdd,
    may_name_sequences=always,
    layout=FolderLayout(one_file_for_all=True),
)
