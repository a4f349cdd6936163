"""trackscore, through its public interface only."""

import compileall
import json
import sysconfig
from pathlib import Path

import trackscore as ts
from benchmarks.agreement import FIELDS
from benchmarks.workloads.folders import Folders
from benchmarks.workloads.scene import Scene, Side


def prepare(scene: Scene) -> Scene:
    """Flat columns are already its input form. Building `Tracks` checks the input, so that is timed."""
    return scene


def sides(scenes: list[Scene]) -> tuple[dict[str, ts.Tracks], dict[str, ts.Tracks]]:
    gt = {str(number): _tracks(scene.gt) for number, scene in enumerate(scenes)}
    return gt, {str(number): _tracks(scene.pred) for number, scene in enumerate(scenes)}


def score(scenes: list[Scene]) -> dict[str, float]:
    result = ts.evaluate(*sides(scenes), jobs=1)
    return {field: result[field] for field in FIELDS}


def command(files: Folders) -> list[str]:
    """No protocol is named, so picking one is timed too."""
    # pip byte-compiled the peers but not an editable install, which PYTHONDONTWRITEBYTECODE would then
    # leave to be compiled in every run.
    compileall.compile_dir(Path(ts.__file__).parent, quiet=1)
    program = Path(sysconfig.get_path("scripts"), "trackscore")
    return [str(program), "eval", str(files.gt), str(files.pred), "--format", "json"]


def parse(output: str) -> dict[str, float]:
    return next(row["fields"] for row in json.loads(output)["results"] if row["sequence"] is None)


def _tracks(side: Side) -> ts.Tracks:
    return ts.Tracks(frame=side.frame, id=side.id, xywh=side.xywh)
