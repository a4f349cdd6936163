"""Applying a plan to one video: from its two sides to the views that metrics are given."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from trackscore.arrays import Ints
from trackscore.formats.benchmarks.clips import FRAMES
from trackscore.matching.assignment import EPSILON
from trackscore.matching.prepared import Prepared, View
from trackscore.protocols.benchmarks.declaration import Category
from trackscore.protocols.class_choice import ClassChoice
from trackscore.protocols.class_map import classes_in
from trackscore.protocols.classes import (
    ALL_CLASSES,
    categories_of,
    of_categories,
    of_each_category,
    of_labels,
    under_class_names,
    unscored,
)
from trackscore.protocols.filtering import kept_ground_truth, kept_predictions
from trackscore.protocols.identities import with_class_in_ids
from trackscore.protocols.options.classes import CLASSES
from trackscore.protocols.options.filters import MIN_VISIBILITY, covered_frames, frame_range, labelled_only
from trackscore.protocols.options.general import BY_CLASS
from trackscore.protocols.options.timing import MOST_LISTED_FRAMES
from trackscore.protocols.plan import Plan
from trackscore.protocols.rules.common import DontCare, SameName
from trackscore.protocols.rules.context import RowLog, Rule, RuleContext
from trackscore.protocols.without_ids import with_ids_if_unneeded
from trackscore.similarity.known_edges import KnownEdges
from trackscore.similarity.measure import Measure
from trackscore.tracks.labelled import labelled_frames
from trackscore.tracks.reasons import GT_PREFIX
from trackscore.tracks.rows import Rows, frames_of_either

_ON_AN_OBJECT = 0.5 - EPSILON


class VideoViews:
    """One video under a plan. `classes` is `View.ONE_CLASS` of each class; the other views are made on request."""

    def __init__(
        self,
        gt: Rows,
        pred: Rows,
        measure: Measure,
        plan: Plan,
        ids_restart: tuple[str | None, str | None],
        known: KnownEdges | None = None,
    ) -> None:
        """`ids_restart` is from `restarting_ids`; `known` holds this video's similarities from a lower cutoff."""
        gt, pred = with_ids_if_unneeded(gt, pred, plan)
        benchmark = plan.benchmark
        self.ids_restart, self._plan, self.measure, self._known = ids_restart, plan, measure, known
        self._whole_gt, self._span = gt, _span(gt, pred, plan)
        self.given = gt, pred  # of every class
        if benchmark.before_class_choice:
            gt, pred = benchmark.before_class_choice(gt, pred)
        choice = ClassChoice.of(plan)
        gt, pred = choice.of_gt(gt, bool(ids_restart[0])), choice.of_pred(pred, bool(ids_restart[1]))
        # Merging classes has put them into the ids already.
        self._ids_restart = [
            place and not (chosen and chosen.merges)
            for place, chosen in zip(ids_restart, (choice.gt, choice.pred), strict=True)
        ]
        self.chosen = gt, pred  # as the options for classes leave them
        if benchmark.prepare:
            gt, pred = benchmark.prepare(gt, pred)
        self.regions: Rows | None = None
        if "region" in gt.flags:
            gt, self.regions = gt.where(~gt.flags["region"]), gt.where(gt.flags["region"])
        self._gt, self._pred = gt, pred
        self.classes_apart = bool(benchmark.categories or plan[BY_CLASS])
        self.classes: dict[str, Prepared] = {}
        self.class_blind: dict[str, Prepared] = {}  # further rows, which overlap the classes
        self.set_aside: dict[str, Counter[str]] = {}  # for both
        # Rows that were never read or that have no class are borne by the first class.
        set_aside: Counter[str] = Counter()
        for prefix, rows in (("", pred), (GT_PREFIX, gt)):
            for why, count in rows.origin.skipped:
                set_aside[prefix + why] = count
        # They rest on every class, and so are left out where some are chosen.
        blind = benchmark.class_blind(gt) if benchmark.class_blind and not plan[CLASSES] else ()
        self._blind = {each.name: each for each in blind}
        for name, each in self._blind.items():
            sides = self._with_identities(of_labels(gt, each.labels), pred)
            self.class_blind[name] = self._prepared(name, *sides, each.rules, Counter())
        if not self.classes_apart:
            label = benchmark.label or ALL_CLASSES
            self.classes[label] = self._prepared(label, *self._with_identities(gt, pred), (), set_aside)
            return
        self._categories = choice.among(categories_of(gt, pred, benchmark))
        set_aside.update(unscored(gt, pred, self._categories))
        for category, sides in zip(
            self._categories, of_each_category(gt, pred, self._categories), strict=True
        ):
            self.classes[category.name] = self._prepared(category.name, *sides, category.rules, set_aside)
            set_aside = Counter()
        if benchmark.vocabulary and any(family.view is View.ALL_CLASSES for family in plan.families):
            [no_rows] = of_each_category(gt, pred, [Category("", frozenset())])
            for category in choice.among(self._mistaken_for(benchmark.vocabulary(gt))):
                self.classes[category.name] = self._prepared(category.name, *no_rows, (), Counter())

    def view(self, view: View, label: str) -> Prepared:
        if view is View.ALL_CLASSES and self.classes_apart and label not in self._blind:
            if self._unchosen:
                return self._unchosen.view(view, label)
            return replace(self._all_classes, label=label, classes=tuple(self.classes))
        if view is View.UNFILTERED and self._unfiltered:
            gt, pred = self._unfiltered
            if label in self._blind:
                gt = of_labels(gt, self._blind[label].labels)
            elif self.classes_apart:
                gt, pred = (of_labels(rows, frozenset({label})) for rows in (gt, pred))
            context = self._ruled((view, label), gt, pred, (), Counter())
            return context.prepared(context.frames, label=label)
        return self.classes[label] if label in self.classes else self.class_blind[label]

    def all_set_aside(self) -> Counter[str]:
        """Over the classes."""
        first, *others = self.set_aside.values() or [Counter[str]()]
        return sum(others, first)

    def predictions_given(self, label: str) -> Rows:
        """Those of a class, before any is set aside."""
        if not self.classes_apart:
            return self._pred
        return of_categories(self._gt, self._pred, [each for each in self._categories if each.name == label])[
            1
        ]

    def rows_set_aside(self, label: str) -> RowLog:
        """By the filters and the rules. They are applied again, so that scoring need not hold on to such rows."""
        log: RowLog = []
        if not self.set_aside[label]:
            return log
        rules = list(self._plan.benchmark.rules)
        if self.classes_apart:
            own = [each for each in self._categories if each.name == label]
            sides = of_categories(self._gt, self._pred, own)
            rules[:0] = (rule for each in own for rule in each.rules)
        else:
            sides = self._with_identities(self._gt, self._pred)
        self._ruled(label, *sides, rules, Counter(), log)
        return log

    @cached_property
    def _unchosen(self) -> "VideoViews | None":
        """This video with all of a benchmark's classes, on which a chosen one's share in `View.ALL_CLASSES` depends."""
        plan, chosen = self._plan, self._plan[CLASSES]
        if not (chosen and plan.benchmark.categories) or chosen.renames:
            return None
        if any(len(rows) and not classes_in(rows) for rows in self.given):
            return None  # such a side is taken to be of the chosen class
        return VideoViews(*self.given, self.measure, plan.with_values(classes=None), self.ids_restart)

    @cached_property
    def _all_classes(self) -> Prepared:
        benchmark = self._plan.benchmark
        if benchmark.vocabulary:
            gt, pred, rules = self._gt, self.chosen[1], list(benchmark.rules)
        else:
            gt, pred = of_categories(self._gt, self._pred, self._categories)
            rules = [*(rule for each in self._categories for rule in each.rules), *benchmark.rules]
        context = self._ruled(View.ALL_CLASSES, *self._with_identities(gt, pred), rules, Counter())
        whole = context.prepared(self._span)
        gt, pred = (under_class_names(rows, self._categories) for rows in (whole.gt, whole.pred))
        return replace(whole, gt=gt, pred=pred)

    def _mistaken_for(self, vocabulary: frozenset[str]) -> list[Category]:
        """Classes that this video lacks, but that a prediction which overlaps an object bears."""
        whole = self._all_classes
        labels = whole.pred.labels
        on_objects = whole.graph.edges.pred_row[whole.graph.edges.similarity >= _ON_AN_OBJECT]
        borne = labels.take(on_objects).used() if labels else []
        return [
            Category(name, frozenset({name}))
            for name in borne
            if name in vocabulary and name not in self.classes
        ]

    @cached_property
    def _unfiltered(self) -> tuple[Rows, Rows] | None:
        unfiltered = self._plan.benchmark.unfiltered
        return unfiltered(self._gt, self._pred) if unfiltered else None

    def _prepared(
        self, label: str, gt: Rows, pred: Rows, rules: Iterable[Rule], set_aside: Counter[str]
    ) -> Prepared:
        benchmark = self._plan.benchmark
        context = self._ruled(label, gt, pred, (*rules, *benchmark.rules), set_aside)
        self.set_aside[label] = set_aside
        return context.prepared(self._span, benchmark.column_major, label)

    def _ruled(
        self,
        key: Hashable,
        gt: Rows,
        pred: Rows,
        rules: Iterable[Rule],
        set_aside: Counter[str],
        log: RowLog | None = None,
    ) -> RuleContext:
        """After the user's filters, these rules, and then the user's own."""
        plan = self._plan
        gt = kept_ground_truth(gt, self._whole_gt, plan, set_aside, log)
        pred = kept_predictions(pred, self._whole_gt, plan, set_aside, log)
        find_edges = partial(self._known.edges, key, self.measure) if self._known else None
        context = RuleContext(gt, pred, self.measure, set_aside, self.regions, find_edges, log)
        for rule in (*rules, DontCare(plan.threshold, plan[MIN_VISIBILITY])):
            rule.apply(context)
        if plan.identities.names_must_agree:
            SameName().apply(context)
        return context

    def _with_identities(self, gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
        """Where ids restart in each class, an identity is a class and an id together."""
        of_gt, of_pred = self._ids_restart
        return with_class_in_ids(gt) if of_gt else gt, with_class_in_ids(pred) if of_pred else pred


def _span(gt: Rows, pred: Rows, plan: Plan) -> range | Ints:
    """The frames that count: the declared ones if they cover those seen, or else the span of those."""
    crop = frame_range(plan)
    if labelled_only(plan):
        return crop.among(labelled_frames(gt))
    if (covered := covered_frames(gt, plan)) is not None:
        pred = pred.where(np.isin(pred.frame, covered))
    if FRAMES in gt.origin.facts:
        return crop.among(frames_of_either(gt.origin.facts[FRAMES], pred.frames()))
    ends = [*gt.ends(), *pred.ends()]
    first, last = min(ends, default=1), max(ends, default=0)
    declared = gt.origin.length or 0
    start = int(first != 0) if gt.origin.first_frame is None else gt.origin.first_frame
    if declared and start <= first and last < start + declared:
        first, last = start, start + declared - 1
    span = crop.between(first, last)
    if span.step == 1:
        return span
    # Frame numbers that are times would make too long a list.
    too_long = len(span) > MOST_LISTED_FRAMES
    return (
        crop.among(frames_of_either(gt.frames(), pred.frames()))
        if too_long
        else np.arange(span.start, span.stop, span.step)
    )
