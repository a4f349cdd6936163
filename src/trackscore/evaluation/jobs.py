"""A job reads one tracker's predictions for one sequence, and scores them. Jobs and what they return pickle."""

from collections.abc import Iterable, Mapping

from trackscore.evaluation.cached_source import CachedSource
from trackscore.evaluation.sequence import SequenceCounts, Study, score_sequence
from trackscore.formats.discovery.sources import Source
from trackscore.immutable import immutable
from trackscore.protocols.identities import JOINED
from trackscore.protocols.plan import Plan
from trackscore.similarity.known_edges import KnownEdges


@immutable
class Job:
    gt: Mapping[str, CachedSource]  # by video
    pred: Mapping[str, Source]
    plans: tuple[Plan, ...]  # several in a sweep, from the lowest cutoff up
    study: Study | None = None
    checked: bool = False  # whether to look for faults in the input, under the first plan

    def run(self) -> list[SequenceCounts]:
        gt = {name: source.rows() for name, source in self.gt.items()}
        pred = {name: source.load(self.plans[0].pred_read_options) for name, source in self.pred.items()}
        known = {name: KnownEdges() for name in gt} if len(self.plans) > 1 else None
        return [
            score_sequence(gt, pred, plan, study=self.study, checked=self.checked and not at, known=known)
            for at, plan in enumerate(self.plans)
        ]


def jobs_for(
    gt: Mapping[str, CachedSource],
    pred: Mapping[str, Source],
    videos: Iterable[str],
    plans: tuple[Plan, ...],
    study: Study | None = None,
    checked: bool = False,
) -> dict[str, Job]:
    """By the name of each sequence that these videos form."""
    sequences = (
        {JOINED: list(videos)} if plans[0].identities.joins_videos else {name: [name] for name in videos}
    )
    return {
        sequence: Job(
            {name: gt[name] for name in held}, {name: pred[name] for name in held}, plans, study, checked
        )
        for sequence, held in sequences.items()
    }
