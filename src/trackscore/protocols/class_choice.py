"""What --classes, --gt-classes and --pred-classes come to under a benchmark, whose rules read classes too."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from trackscore.arrays import Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.benchmarks.mot_challenge import PEDESTRIAN
from trackscore.protocols.class_map import ClassMap, classes_in, is_kept, with_classes
from trackscore.protocols.identities import with_class_in_ids
from trackscore.protocols.options.classes import CLASSES, GT_CLASSES, PRED_CLASSES
from trackscore.protocols.plan import Plan
from trackscore.protocols.rules.common import KnownClasses
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows
from trackscore.wording import flag, listed, natural_key, quoted

_OWN_CLASSES = "To score classes of your own, add --protocol plain --by-class."


@immutable_value
class ClassChoice:
    """The maps lead to the labels that the benchmark's rules know."""

    benchmark: Benchmark
    gt: ClassMap | None
    pred: ClassMap | None
    # The labels that --classes leaves of the benchmark's own classes, with the name that each is reported under.
    reported: ClassMap | None = None

    @classmethod
    def of(cls, plan: Plan) -> "ClassChoice":
        benchmark, both = plan.benchmark, plan[CLASSES]
        of_gt, of_pred = (_in_labels(plan[option], benchmark) for option in (GT_CLASSES, PRED_CLASSES))
        if benchmark.label and benchmark.class_blind:
            _refuse_in_open_world(plan)
        if both is None:
            return cls(benchmark, of_gt, of_pred)
        if callable(benchmark.categories):
            # Its rules read every class's rows, if only to tell which frames are labelled.
            _refuse_renaming(both, benchmark)
            names = (benchmark.class_names.get(name, name) for _, name in both.pairs)
            return cls(benchmark, of_gt, of_pred, ClassMap.of({name: name for name in names}))
        reported = None
        if benchmark.categories:
            both, reported = _onto_categories(both, benchmark)
        elif benchmark.label:
            for_gt, for_pred = _onto_only_class(both, benchmark, benchmark.label)
            return cls(benchmark, _in_turn(of_gt, for_gt), _in_turn(of_pred, for_pred))
        return cls(benchmark, _in_turn(of_gt, both), _in_turn(of_pred, both), reported)

    def of_gt(self, gt: Rows, ids_restart: bool) -> Rows:
        return _chosen(gt, self.gt, ids_restart, self._read_by_rules(gt)) if self.gt else gt

    def of_pred(self, pred: Rows, ids_restart: bool) -> Rows:
        read = self.benchmark.pred_distractors if self.reported else frozenset()
        return _chosen(pred, self.pred, ids_restart, read) if self.pred else pred

    def keeps(self, pred: Rows) -> Mask:
        return is_kept(pred, self.pred)

    def among(self, categories: Sequence[Category]) -> Sequence[Category]:
        if self.reported is None:
            return categories
        if callable(self.benchmark.categories):
            names = self.reported.names_of(each.name for each in categories)
            return [each for each, name in zip(categories, names, strict=True) if name]
        names = self.reported.names_of(min(each.labels) for each in categories)
        return [replace(each, name=name) for each, name in zip(categories, names, strict=True) if name]

    def _read_by_rules(self, gt: Rows) -> frozenset[str]:
        """Classes that are never scored but may excuse a prediction, such as distractors."""
        benchmark, categories = self.benchmark, _fixed_categories(self.benchmark)
        read = _known_classes(benchmark).union(*(each.distractors for each in categories))
        if categories and gt.origin.format in benchmark.formats:
            read |= classes_in(gt)
        if categories and benchmark.evidence:
            read |= benchmark.evidence.classes
        return read.difference(_labels(benchmark))


def refuse_absent_classes(plan: Plan, of_gt: Collection[str], of_pred: Collection[str] | None) -> None:
    """Given the classes of all sequences and trackers; None for the predictions' if nothing was predicted."""
    builtin = list(_labels(plan.benchmark))
    given = [name for own in (plan[GT_CLASSES], plan[PRED_CLASSES]) if own for _, name in own.pairs]
    truth, predictions = (
        f"The ground truth has {_named(of_gt)}",
        f"The predictions have {_named(of_pred or ())}",
    )
    for option, classes, there in (
        (GT_CLASSES, [*of_gt, *builtin], truth),
        (PRED_CLASSES, of_pred, predictions),
        (CLASSES, [*of_gt, *(of_pred or ()), *builtin, *given], f"{truth}. {predictions}"),
    ):
        if not (chosen := plan[option]) or classes is None:
            continue
        if absent := _mistaken(chosen, classes) if option is PRED_CLASSES else chosen.absent_from(classes):
            raise InputError(
                f"{flag(option.name)}: there is no class {listed(map(quoted, absent), last='or')}. {there}."
            )


def reported_name(label: str, plan: Plan) -> str:
    """What the benchmark calls the class that its files label so."""
    return next((each.name for each in _fixed_categories(plan.benchmark) if label in each.labels), label)


def is_scored(label: str, plan: Plan) -> bool:
    """False for a class that the benchmark only reads, or does not know."""
    categories = _fixed_categories(plan.benchmark)
    return not categories or any(label in each.labels for each in categories)


def _mistaken(chosen: ClassMap, predicted: Collection[str]) -> list[str]:
    """A tracker need not find every class in every run. So one that is absent passes, unless it looks wrong."""
    absent = chosen.absent_from(predicted)
    if not absent or len(absent) == len(chosen.pairs):
        return absent
    from difflib import get_close_matches

    by_number = {label.isdecimal() for label in predicted}
    unlisted = [label.casefold() for label in predicted if not (label.isdecimal() or chosen.name_of(label))]
    return [
        label
        for label in absent
        if label.isdecimal() not in by_number or get_close_matches(label.casefold(), unlisted)
    ]


def _named(classes: Collection[str]) -> str:
    if not classes:
        return "no classes (in MOT text, column 8; in a table, name the column with --columns class=NAME)"
    return f"the class{'es' if len(classes) > 1 else ''} {listed(sorted(classes, key=natural_key), most=30)}"


def _chosen(rows: Rows, chosen: ClassMap, ids_restart: bool, spared: frozenset[str]) -> Rows:
    names = {name for _, name in chosen.pairs}
    if len(names) == 1 and (rows.labels is None or not len(rows.labels.values)):
        # A tracker of one class seldom writes it.
        only = Names.of(np.array(list(names), dtype=object))
        return replace(rows, labels=only.take(np.zeros(len(rows), dtype=np.int64)))
    return with_classes(with_class_in_ids(rows) if ids_restart and chosen.merges else rows, chosen, spared)


def _in_turn(own: ClassMap | None, both: ClassMap | None) -> ClassMap | None:
    """--classes chooses among the names that a side's own option gives, unless it has none of them."""
    if own is None or both is None:
        return own or both
    names = both.names_of(name for _, name in own.pairs)
    kept = {label: name for (label, _), name in zip(own.pairs, names, strict=True) if name}
    return ClassMap.of(kept) if kept else own


def _in_labels(chosen: ClassMap | None, benchmark: Benchmark) -> ClassMap | None:
    """Such as 0=2 for 0=pedestrian under kitti-mots, whose files number their classes."""
    if chosen is None:
        return None
    labels = _labels(benchmark)
    implied = {labels[each.casefold()]: name for each, name in chosen.pairs if each.casefold() in labels}
    return ClassMap.of(
        {label: labels.get(name.casefold(), name) for label, name in (implied | dict(chosen.pairs)).items()}
    )


def _onto_categories(chosen: ClassMap, benchmark: Benchmark) -> tuple[ClassMap, ClassMap]:
    """Classes that are merged are scored by the rules of one of them."""
    labels, categories = _labels(benchmark), _fixed_categories(benchmark)
    own_name = {min(each.labels): each.name for each in categories}
    onto: dict[str, str] = {}
    reported: dict[str, str] = {}
    for name in dict.fromkeys(name for _, name in chosen.pairs):
        members = [label for label, new in chosen.pairs if new == name]
        host = next((labels[each.casefold()] for each in (name, *members) if each.casefold() in labels), None)
        if host is None or host in reported:
            raise InputError(
                f"--classes: the {benchmark.name} protocol scores only {listed(own_name.values(), most=12)}, "
                f"each once, and so not {quoted(name)}. {_OWN_CLASSES}"
            )
        reported[host] = own_name[host] if name.casefold() in labels else name
        onto |= dict.fromkeys(members, host)
        # A class comes with all its spellings, save those that are given a name of their own.
        named = {each.casefold() for each in (name, *members)}
        joined = {host, *(label for label, own in own_name.items() if named & {label, own})}
        onto = {spelling: host for spelling, label in labels.items() if label in joined} | onto
    return ClassMap.of(onto), ClassMap.of(reported)


def _onto_only_class(chosen: ClassMap, benchmark: Benchmark, only: str) -> tuple[ClassMap | None, ClassMap]:
    """For each side. With --classes 0, the true pedestrians stay, but a detector's class 1 does not."""
    known, labels = _known_classes(benchmark), _labels(benchmark)
    if others := [name for _, name in chosen.pairs if name in known.difference(labels)]:
        raise InputError(
            f"--classes: the {benchmark.name} protocol scores one class only, {only}, and so not "
            f"{listed(others, last='or')}. To choose among the tracker's classes, use --pred-classes."
        )
    kept = [label for label, _ in chosen.pairs]
    if any(label.casefold() in labels for label in kept):
        kept += labels
    of_pred = ClassMap.of(dict.fromkeys(kept, labels[only]))
    # Under such a protocol, all the ground truth that counts is of the class that it names.
    return None if known or any(name.casefold() == only for _, name in chosen.pairs) else of_pred, of_pred


def _refuse_renaming(chosen: ClassMap, benchmark: Benchmark) -> None:
    if chosen.renames:
        raise InputError(
            f"--classes: the {benchmark.name} protocol takes its classes from the ground truth's lists, so they "
            f"can be chosen but not renamed. Rename the tracker's with --pred-classes. {_OWN_CLASSES}"
        )


def _refuse_in_open_world(plan: Plan) -> None:
    """Its further rows go by the ground truth's own classes, and a prediction's class means nothing."""
    name, of_gt = plan.benchmark.name, plan[GT_CLASSES]
    if plan[CLASSES]:
        raise InputError(
            f"--classes: the {name} protocol scores every prediction, whatever its class, and always gives the rows "
            "known and unknown. Leave the option out, or choose among one side's classes with --gt-classes or "
            "--pred-classes."
        )
    if of_gt and of_gt.renames:
        raise InputError(
            f"--gt-classes: the {name} protocol tells known from unknown objects by their classes, so those can be "
            "chosen but not renamed."
        )


def _labels(benchmark: Benchmark) -> dict[str, str]:
    """The label of each class that it scores, by that label and by the class's name."""
    if benchmark.class_names:
        return {each: label for label, name in benchmark.class_names.items() for each in (label, name)}
    if benchmark.label == "pedestrian":
        return {benchmark.label: PEDESTRIAN, PEDESTRIAN: PEDESTRIAN}
    if benchmark.label:
        return {benchmark.label: benchmark.label}
    return {
        spelling.casefold(): min(each.labels)
        for each in _fixed_categories(benchmark)
        for spelling in (each.name, *each.labels)
    }


def _fixed_categories(benchmark: Benchmark) -> Sequence[Category]:
    return () if callable(benchmark.categories) else benchmark.categories


def _known_classes(benchmark: Benchmark) -> frozenset[str]:
    return frozenset[str]().union(
        *(rule.classes for rule in benchmark.rules if isinstance(rule, KnownClasses))
    )
