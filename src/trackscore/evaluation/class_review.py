"""What can be said of the classes only once every sequence has been read."""

from collections.abc import Mapping
from dataclasses import replace

from trackscore.checks.content.class_tally import ClassTally
from trackscore.checks.content.classes import class_warning, one_sided_choices
from trackscore.checks.finding import Finding
from trackscore.checks.review import Rescore
from trackscore.errors import InputWarning
from trackscore.evaluation.sequence import SequenceCounts
from trackscore.matching.prepared import View
from trackscore.protocols.class_choice import refuse_absent_classes
from trackscore.protocols.options.general import BY_CLASS
from trackscore.protocols.plan import Plan
from trackscore.wording import listed


def refuse_unknown_classes(
    counts: Mapping[str, Mapping[str, SequenceCounts]], plan: Plan, of_whole: frozenset[str] | None
) -> None:
    """A class that is chosen is mistaken only if no sequence of any tracker has it. `of_whole` is for a shard."""
    tally = ClassTally.total(each.class_tally for of_run in counts.values() for each in of_run.values())
    if of_whole is None:
        refuse_absent_classes(plan, tally.in_gt, tally.in_pred)
    else:
        # What is predicted in the other shards is not known.
        refuse_absent_classes(plan, of_whole | tally.in_gt, None)


def review_classes(
    run: str, counts: Mapping[str, SequenceCounts], plan: Plan, rescore: Rescore, is_alone: bool
) -> tuple[list[InputWarning], dict[str, list[Finding]]]:
    """Any warning about one tracker's classes, and each video's findings that it does not explain."""
    findings = {video: found for each in counts.values() for video, found in each.findings.items()}
    tally = ClassTally.total(each.class_tally for each in counts.values())
    warning = class_warning(run, tally, plan, lambda fix: rescore(fix, tuple(findings)))
    if warning is None:
        return [*_on_unjudged_classes(run, tally, plan), *one_sided_choices(run, tally, plan)], findings
    if not is_alone:
        caution = "That acts on every tracker, so score separately any whose classes differ."
        warning = replace(warning, message=f"{warning.message} {caution}")
    return [warning], {
        video: [each for each in found if each.about_gt or not (each.symptom or each.code == "other-classes")]
        for video, found in findings.items()
    }


def _on_unjudged_classes(run: str, tally: ClassTally, plan: Plan) -> list[InputWarning]:
    judging = [family.name for family in plan.families if family.view is View.ALL_CLASSES]
    is_settled = plan[BY_CLASS] or plan.benchmark.categories or plan.benchmark.label
    if not judging or is_settled or len(tally.true) < 2 or not tally.predicted:
        return []
    message = (
        f"{listed(judging)} judges the predicted classes, but the ground truth's {len(tally.true)} classes are scored "
        "as one, so every label counts as right. Add --by-class."
    )
    return [InputWarning("classes-not-judged", message, run, None)]
