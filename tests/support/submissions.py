"""Made-up results for a whole test set, which break no rule and earn no warning."""

import json
import zipfile

from trackscore.checks.submission.servers import KITTI_ROWS, SERVERS

META = dict.fromkeys(("use_camera", "use_lidar", "use_radar", "use_map", "use_external"), False)


def rows_of(video, server):
    first = server.rows.first_frame
    frames = (first, first + 1, first + video.frames - 1)
    if server.rows is KITTI_ROWS:
        tail = "-1 -1 -1 -1000 -1000 -1000 -10 0.9"
        return "".join(f"{frame} 1 Car -1 -1 -10 300.5 100 360 150 {tail}\n" for frame in frames)
    return "".join(f"{frame},1,300.5,200,40,{90 + video.frames % 50},0.9,-1,-1,-1\n" for frame in frames)


def results(benchmark):
    """Each file's text, by its name."""
    server = SERVERS[benchmark]
    return {f"{name}.txt": rows_of(video, server) for name, video in server.sequences.items()}


def as_folder(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def as_zip(path, files, prefix=""):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(prefix + name, text)
    return path


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def token(number):
    return f"{number:032x}"


def box(number, **changes):
    return {
        "sample_token": token(number),
        "translation": [600.0, 1600.0, 1.0],
        "size": [2, 4, 1.5],
        "rotation": [1, 0, 0, 0],
        "velocity": [0, 0],
        "tracking_id": "1",
        "tracking_name": "car",
        "tracking_score": 0.5 + number / 1000,
    } | changes


def nuscenes_results(**changes):
    """The first 30 samples have a box."""
    samples = {token(number): [box(number, **changes)] if number < 30 else [] for number in range(6008)}
    return {"meta": META, "results": samples}


def as_json(path, document):
    path.write_text(json.dumps(document))
    return path
