"""`Shard`: some sequences of a ground truth that has been read."""

from collections.abc import Iterable

from trackscore.evaluation.ground_truth import GroundTruth
from trackscore.evaluation.pairing import chosen_sequences
from trackscore.protocols.auto import pick_benchmark
from trackscore.protocols.options.general import SEQUENCES
from trackscore.wording import flag


class Shard(GroundTruth):
    """`auto` picks its benchmark from the whole, so that all shards are scored under one."""

    def __init__(self, whole: GroundTruth, sequences: Iterable[str] | str) -> None:
        choices = whole.choices.with_given({SEQUENCES.name: sequences}, flag)
        names, profiles = choices.values[SEQUENCES.name], whole.profiles(list(whole.sources))
        plan = whole._plan  # noqa: SLF001
        if not whole._is_settled:  # noqa: SLF001
            plan = whole.choices.plan(*pick_benchmark(profiles, list(profiles.values())))
        reads_alike = whole._reads_alike(plan, list(profiles.values()))  # noqa: SLF001
        given = whole.everything if reads_alike else whole._given  # noqa: SLF001
        super().__init__(given, choices, whole.workers, plan.with_values(sequences=names))
        self.classes_of_whole = frozenset[str]().union(*(each.classes for each in profiles.values())) - {""}
        # This refuses a sequence that the whole leaves out.
        chosen_sequences(whole.chosen, tuple(self.sources))
        if reads_alike:
            self.sources, self._profiles = {name: whole.sources[name] for name in self.sources}, profiles
