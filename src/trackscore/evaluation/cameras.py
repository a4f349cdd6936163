"""Both sides' sequences under a benchmark whose rules look across cameras, and knowing such a benchmark's files."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from trackscore.arrays import Mask
from trackscore.errors import InputError
from trackscore.formats.cameras.regions import CAMERA, FOLDER, REGIONS, camera_number, find_regions
from trackscore.formats.cameras.text import WILDTRACK
from trackscore.formats.declaration import Glance
from trackscore.formats.discovery.sequences import SequenceSources, is_path
from trackscore.formats.discovery.sources import File, Loaded, Source
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.benchmarks.declaration import CameraRows
from trackscore.protocols.options.cameras import ROIS, WHOLE_IMAGES
from trackscore.protocols.options.matching import RADIUS, SIMILARITY
from trackscore.protocols.plan import Plan
from trackscore.tracks.rows import Rows
from trackscore.wording import listed, quoted

_ALL_CAMERAS = "all-cameras"  # a key of `Origin.facts`: the sources of a tracker's cameras, scored or not


@immutable
class _WithFacts(Source):
    source: Source
    facts: Mapping[str, Any]

    def load(self, options: ReadOptions) -> Rows:
        rows = self.source.load(options)
        return replace(rows, origin=replace(rows.origin, facts={**rows.origin.facts, **self.facts}))

    def paths(self) -> list[Path]:
        return [*self.source.paths(), *(image.path.path for image in self.facts.get(REGIONS, {}).values())]


def benchmark_of_text(gt: SequenceSources, plan: Plan) -> str | None:
    """For `auto`: a benchmark that must be known before the predictions are read, since it gives their columns."""
    first = next(iter(gt.sources.values()))
    format = first.rows.origin.format if isinstance(first, Loaded) else None
    is_named = isinstance(first, File) and first.path.stem == "mota_gt" and WILDTRACK.fits(Glance(first.path))
    if (is_named or format == WILDTRACK.name) and plan[RADIUS] is None and plan[SIMILARITY] is None:
        raise InputError(
            f"{gt.where} holds positions, but does not say in what unit. For cells of 2.5 cm that match within "
            "1 m, pass --protocol wildtrack or --protocol multiviewx; for your own data, --radius in its unit."
        )
    return next(
        (name for name, each in BENCHMARKS.items() if each.text_format and format in each.formats), None
    )


def with_regions(gt: SequenceSources, given: Any, plan: Plan) -> SequenceSources:
    """The cameras in the order of their numbers, each with the regions of interest of all."""
    numbers = _numbered(gt)
    if plan[ROIS] == WHOLE_IMAGES:
        return replace(gt, sources={name: gt.sources[name] for name in _in_order(gt, numbers)})
    remedy = f"Give their folder with --rois, or score whole images with --rois {WHOLE_IMAGES}."
    if unnamed := [name for name in gt.sources if name not in numbers]:
        raise InputError(
            f"{gt.where}: CityFlow's cameras are named as 6 or c006, but it has {listed(map(quoted, unnamed))}. "
            "Its text is: camera id frame left top width height. Other cameras have no region of interest; score "
            f"them with --rois {WHOLE_IMAGES}."
        )
    path = InputPath.at(given) if is_path(given) else None
    if named := plan[ROIS]:
        folder = InputPath.at(named)
        if not folder.is_folder:
            raise InputError(
                f"--rois: {folder} is a file. Give the folder that holds c001/roi.jpg and the others."
            )
    elif path is None:
        raise InputError(
            f"The ground truth is in memory, so its regions of interest are not beside it. {remedy}"
        )
    else:
        folder = path if path.is_folder else path.parent
        if FOLDER in (children := folder.children()):
            folder = children[FOLDER]
        elif not path.is_folder:
            raise InputError(
                f"{path}: CityFlow needs its regions of interest, but no folder {FOLDER} lies beside it. {remedy}"
            )
    truth = " ".join(file.stem for file in gt.paths()[:1])
    regions = find_regions(folder, numbers.values(), truth)
    facts = {name: {REGIONS: regions, CAMERA: numbers[name]} for name in _in_order(gt, numbers)}
    return replace(gt, sources={name: _WithFacts(gt.sources[name], each) for name, each in facts.items()})


def on_same_cameras(gt: SequenceSources, pred: SequenceSources) -> SequenceSources:
    """The predictions under the ground truth's names for the cameras. Each carries all, for `marked_across_cameras`."""
    names = {number: name for name, number in _numbered(gt).items()}
    numbers = _numbered(pred)
    sources = {names.get(numbers.get(name, -1), name): source for name, source in pred.sources.items()}
    carrying: dict[str, Source] = {
        name: _WithFacts(each, {_ALL_CAMERAS: sources}) for name, each in sources.items()
    }
    return replace(pred, sources=carrying, lone=pred.lone and not numbers)


def marked_across_cameras(
    sides: Mapping[str, tuple[Rows, Rows]],
    plan: Plan,
    adjusted: Callable[[str, Rows, Rows], tuple[Rows, Rows]],
) -> dict[str, tuple[Rows, Rows]]:
    """Cameras that are not scored with these, or have no ground truth, still count in the benchmark's filters."""
    assert plan.benchmark.across_cameras is not None
    some_gt = next(iter(sides.values()))[0]
    regions = some_gt.origin.facts.get(REGIONS, {})
    every = dict(sides)
    carried = (pred.origin.facts.get(_ALL_CAMERAS) for _, pred in sides.values())
    # Detections have no ids to count.
    for name, source in ({} if plan.retrack else next(filter(None, carried), {})).items():
        if name not in every:
            no_gt = some_gt.take(np.empty(0, dtype=np.int64))
            every[name] = adjusted(name, no_gt, source.load(plan.pred_read_options))
    marked = plan.benchmark.across_cameras(
        {
            name: CameraRows(pred, _counted(pred, gt, plan), regions.get(camera_number(name)))
            for name, (gt, pred) in every.items()
        }
    )
    return {name: (gt, marked[name]) for name, (gt, _) in sides.items()}


def _counted(pred: Rows, gt: Rows, plan: Plan) -> Mask:
    counted = pred.ids.codes >= 0
    for each in plan.filters:
        if (dropped := each.drops(pred, gt, plan)) is not None:
            counted &= ~dropped
    return counted


def _numbered(side: SequenceSources) -> dict[str, int]:
    names: dict[int, str] = {}
    for name in side.sources:
        if (number := camera_number(name)) is not None and names.setdefault(number, name) != name:
            raise InputError(
                f"{side.where}: {names[number]} and {name} are both camera {number}. Name it one way."
            )
    return {name: number for number, name in names.items()}


def _in_order(gt: SequenceSources, numbers: Mapping[str, int]) -> list[str]:
    return sorted(gt.sources, key=lambda name: numbers.get(name, -1))
