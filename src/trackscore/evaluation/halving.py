"""Both sides' sequences under a half-val protocol, and the refusal that names one under any other."""

from dataclasses import replace
from pathlib import Path

from trackscore.checks.half_val import half_val_results
from trackscore.errors import InputError
from trackscore.formats.discovery.sequences import SequenceSources
from trackscore.formats.discovery.sources import Source
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable_value
from trackscore.protocols.half_val import copies_to_score, second_half, video_of
from trackscore.protocols.plan import Plan
from trackscore.tracks.rows import Rows


@immutable_value
class SecondHalf(Source):
    """It is cut as it is read, so that its digests are those of ground truth that was cut beforehand."""

    whole: Source

    def load(self, options: ReadOptions) -> Rows:
        return second_half(self.whole.load(options))

    def paths(self) -> list[Path]:
        return self.whole.paths()


def with_their_copies(names: tuple[str, ...], gt: SequenceSources) -> tuple[str, ...]:
    """A chosen name that the ground truth lacks stands for its copies of that video."""
    chosen = []
    for name in names:
        copies = [copy for copy in gt.sources if video_of(copy) == video_of(name)]
        chosen += copies if copies and name not in copies else [name]
    return tuple(chosen)


def on_shared_copies(gt: SequenceSources, pred: SequenceSources) -> tuple[SequenceSources, SequenceSources]:
    """Only the detector copies that the tracker has, with its sequences under the ground truth's names."""
    copies = copies_to_score(gt.sources, pred.sources)
    renamed = {own_name: name for name, own_name in copies.items()}
    return (
        replace(gt, sources={name: source for name, source in gt.sources.items() if name in copies}),
        replace(pred, sources={renamed.get(name, name): source for name, source in pred.sources.items()}),
    )


def refuse_half_val_results(gt: SequenceSources, pred: SequenceSources, plan: Plan) -> None:
    """For sides that do not pair: name the protocol under which they would, if the results are half-val."""
    copies, pred = on_shared_copies(gt, pred)
    name = next((name for name in copies.sources if name in pred.sources), None)
    if name is None or all(video_of(each) == each for each in (*gt.sources, *pred.sources)):
        return
    truth, results = gt.sources[name].load(plan.read_options), pred.sources[name].load(plan.pred_read_options)
    truth = replace(truth, origin=replace(truth.origin, title=name))
    for finding in half_val_results(truth, results, plan):
        raise InputError(f"{results.origin.name}: {finding.evidence}") from None
