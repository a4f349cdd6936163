"""Predicted classes that the ground truth lacks, or calls otherwise.

One sequence may well lack a class, and a remedy must suit them all. So each is tallied, and the sum is judged.
"""

import shlex
from collections import Counter
from collections.abc import Callable, Iterator

from trackscore.checks.content.class_tally import NO_CLASS, PLENTY, ClassTally
from trackscore.checks.finding import Fix
from trackscore.checks.remedies import where_to_remove
from trackscore.errors import InputWarning
from trackscore.protocols.class_choice import is_scored, reported_name
from trackscore.protocols.class_map import ClassMap
from trackscore.protocols.options.classes import CLASSES, GT_CLASSES, PRED_CLASSES
from trackscore.protocols.options.general import BY_CLASS
from trackscore.protocols.plan import Plan
from trackscore.wording import counted, flag, listed, natural_key

_FEWEST_ROWS = 10
_HARDLY_ANY = 0.1  # of a class's rows match: it is of something that was not labelled
_WORTH_SAYING = 0.05  # of the predictions
_MOSTLY = 0.7
_LEAST_GAIN = 0.01
# The share of a tracker's only class that lies on other true classes than its main one. If the ground truth has
# that class, more is asked: a tracker of cars also takes vans for cars.
_ON_OTHERS, _ON_OTHERS_IF_KNOWN = 0.1, 0.4
_ONE_CLASS = "object"


def class_warning(
    tracker: str, tally: ClassTally, plan: Plan, rescore: Callable[[Fix], float | None]
) -> InputWarning | None:
    """`tally` is of all the tracker's sequences, and `rescore` gives the HOTA over them."""
    met: dict[str, Counter[str]] = {label: Counter() for label in sorted(tally.predicted, key=natural_key)}
    for (label, true), count in tally.matched.items():
        # A benchmark may have given a class its official name since it was counted.
        if label in met:
            met[label][true] = count
    apart = bool(plan.benchmark.categories or plan[BY_CLASS])
    if apart and len(met) == 1 and (warning := _classless(tracker, met, plan, rescore)):
        return warning
    renamed = _called_otherwise(met, tally, plan) if apart else {}
    foreign = _unlabelled(met, tally) if renamed or not plan.benchmark.categories else []
    if not renamed and sum(tally.predicted[label] for label in foreign) < _enough(tally):
        return None
    names = {label: reported_name(renamed[label], plan) if label in renamed else label for label in met}
    chosen = _after(plan, {label: name for label, name in names.items() if label not in foreign})
    now, fixed = rescore(()), rescore(((PRED_CLASSES.name, chosen),))
    remedy = f"--pred-classes {shlex.quote(str(chosen))}"
    if now is None or fixed is None:
        remedy = f"Try {remedy}."
    elif fixed - now > _LEAST_GAIN:
        remedy = f"With {remedy}, HOTA would be {100 * fixed:.3f}, not {100 * now:.3f}."
    else:
        return None
    if renamed:
        pairs = listed(f"{label} on {names[label]}" for label in renamed)
        evidence = (
            f"The two sides seem to name or number their classes differently. Predicted classes lie on true ones "
            f"of another name: {pairs}."
        )
        if foreign:
            evidence += f" Next to nothing matches {listed(foreign, last='or')}."
        return InputWarning("class-numbers", f"{evidence} {remedy}", tracker, None)
    rows = sum(tally.predicted[label] for label in foreign)
    evidence = (
        f"The ground truth does not seem to label the predicted class{'es' if len(foreign) > 1 else ''} "
        f"{listed(foreign)}: nearly all of these {counted(rows, 'row')} are false positives."
    )
    return InputWarning("other-classes", f"{evidence} {remedy}", tracker, None)


def one_sided_choices(tracker: str, tally: ClassTally, plan: Plan) -> Iterator[InputWarning]:
    """A class that is dropped from one side is still scored, since the other side has it."""
    if not (plan.benchmark.categories or plan[BY_CLASS]):
        return
    for option, as_read, own, other in (
        (GT_CLASSES, tally.in_gt, tally.true, tally.predicted),
        (PRED_CLASSES, tally.in_pred or (), tally.predicted, tally.true),
    ):
        if (chosen := plan[option]) is None:
            continue
        # The same number on both sides need not be the same class.
        words = sorted(label for label in as_read if not label.isdecimal() and is_scored(label, plan))
        if lost := [each for each in words if each in other and each not in own and not chosen.name_of(each)]:
            message = (
                f"{flag(option.name)} keeps only the classes that it lists, so one side has lost {listed(lost)}. The "
                "other side's rows still count, all as errors. List every class there, or choose among the classes "
                "of both sides with --classes."
            )
            yield InputWarning("other-classes", message, tracker, None)


def _classless(
    tracker: str, met: dict[str, Counter[str]], plan: Plan, rescore: Callable[[Fix], float | None]
) -> InputWarning | None:
    """A tracker that does not classify writes one filler, such as 0, in every row."""
    [(label, on_labels)], categories = met.items(), plan.benchmark.categories
    if callable(categories) or plan[CLASSES] or plan[GT_CLASSES] or plan[PRED_CLASSES]:
        return None
    scored, on = [each.name for each in categories], Counter[str]()
    for true, count in on_labels.items():
        if (name := reported_name(true, plan)) in scored or (not scored and true != NO_CLASS):
            on[name] += count
    own = reported_name(label, plan)
    elsewhere = on.total() - max(on.values(), default=0)
    if elsewhere < max(_FEWEST_ROWS, (_ON_OTHERS_IF_KNOWN if own in on else _ON_OTHERS) * on.total()):
        return None
    merged = ClassMap.of(dict.fromkeys([own, *scored], _ONE_CLASS))
    fix: Fix = ((CLASSES.name, merged),) if scored else ((BY_CLASS.name, False),)
    now, fixed = rescore(()), rescore(fix)
    if now is None or fixed is None or fixed - now <= _LEAST_GAIN:
        return None
    remedy = f"With --classes {shlex.quote(str(merged))}" if scored else "Without --by-class"
    message = (
        f"Every prediction has the class {label}, but they lie on true ones of {listed(sorted(on, key=natural_key))}, "
        f"which are scored separately. Have the tracker write each row's class, or score the classes as one. {remedy}, "
        f"HOTA would be {100 * fixed:.3f}, not {100 * now:.3f}.{where_to_remove(fix, plan)}"
    )
    return InputWarning("class-numbers", message, tracker, None)


def _called_otherwise(met: dict[str, Counter[str]], tally: ClassTally, plan: Plan) -> dict[str, str]:
    """The true class on which each predicted class lies, where the two have different names."""
    renamed = {
        label: true
        for label, on in met.items()
        for true, count in on.most_common(1)
        if true != NO_CLASS and reported_name(true, plan) != reported_name(label, plan)
        if count >= PLENTY * tally.predicted[label]
    }
    moved = {label: met[label][true] for label, true in renamed.items()}
    if sum(moved.values()) >= max(_FEWEST_ROWS, _MOSTLY * tally.matched.total()):
        return renamed
    # A classifier also takes a bus for a truck. But it knows the word for a bus, and is not always wrong.
    unknown = {
        label: true
        for label, true in renamed.items()
        if not (label in tally.true and is_scored(label, plan))
        if moved[label] >= _MOSTLY * met[label].total()
        if true not in met or true in renamed
    }
    return unknown if sum(moved[label] for label in unknown) >= _enough(tally) else {}


def _unlabelled(met: dict[str, Counter[str]], tally: ClassTally) -> list[str]:
    """The predicted classes that match next to nothing while others do, and that the ground truth does not have."""
    share = {label: on.total() / tally.predicted[label] for label, on in met.items()}
    good = [label for label in met if share[label] >= PLENTY]
    # Where the names do not agree, the ground truth's having a class of that name means nothing.
    agree = any(met[label].most_common(1)[0][0] == label for label in good)
    return [
        label for label in met if good and share[label] < _HARDLY_ANY and not (agree and label in tally.true)
    ]


def _enough(tally: ClassTally) -> float:
    return max(_FEWEST_ROWS, _WORTH_SAYING * tally.predicted.total())


def _after(plan: Plan, names: dict[str, str]) -> ClassMap:
    """The one value of --pred-classes that does what the user's does, and then gives these names."""
    if (given := plan[PRED_CLASSES]) is None:
        return ClassMap.of(names)
    # The user's names have become the benchmark's labels, which may be spelt otherwise.
    new = {reported_name(label, plan): reported_name(name, plan) for label, name in names.items()}
    pairs = ((label, reported_name(name, plan)) for label, name in given.pairs)
    return ClassMap.of({label: new[name] for label, name in pairs if name in new} or names)
