"""Saying which matching an analysis explains, where a result also holds scores that rest on another."""

from dataclasses import replace

from trackscore.evaluation.scoring import Run
from trackscore.metrics.catalogue import ANALYSED_METRICS
from trackscore.metrics.clear import Clear
from trackscore.wording import listed


def with_matching_note(run: Run) -> Run:
    families, protocol = run.plan.families, run.result.protocol
    others = [
        each.headline[0] + each.suffix
        for each in families
        if each.headline and each.name not in ANALYSED_METRICS
    ]
    if not others:
        return run
    [clear] = (family for family in families if isinstance(family, Clear))
    note = (
        f"Errors and causes follow the matchings of HOTA, CLEAR{' (as in py-motmetrics)' if clear.matching else ''} "
        f"and Identity on all scored predictions, not {'those' if others[1:] else 'that'} of {listed(others)}."
    )
    means = [each.headline[0] + each.suffix for each in families if each.averages_classes]
    if means and run.plan.benchmark.categories and len(run.result.classes) > 1:
        are = "are means" if means[1:] else "is the mean"
        note += f" Where other scores are pooled, {listed(means)} {are} over the classes."
    return replace(
        run, result=replace(run.result, protocol=protocol | {"notes": [*protocol.get("notes", ()), note]})
    )
