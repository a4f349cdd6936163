"""How often `compare`'s 95% interval holds the true change, and how often its test cries wolf.

Run with `python -m benchmarks.interval_coverage`. A population of generated videos stands for "all videos", so the
true change is known: it is the change over the whole population. Each trial draws a small benchmark from it.
"""

import numpy as np

import trackscore as ts
from benchmarks.workloads.scene import Side
from benchmarks.workloads.synthetic import walkers
from trackscore.analysis.comparison import significance
from trackscore.analysis.comparison.data import compared
from trackscore.analysis.shared.request import AnalysisRequest
from trackscore.analysis.shared.score_terms import ScoreTerms
from trackscore.evaluation.scoring import Evaluation, ground_truth

POPULATION, TRIALS, SIZES = 400, 1000, (3, 4, 5, 6, 7, 15, 40)
RIVALS = 5


def main() -> None:
    random = np.random.default_rng(0)
    runs = _population(random)
    before, after = runs[:2]
    true_change = (after.total().scores() - before.total().scores())[0]
    print(
        f"| VideoGroups | HOTA | MOTA | IDF1 | False alarms | With {RIVALS} rivals |\n|---:|---:|---:|---:|---:|---:|"
    )
    for size in SIZES:
        held, alarms = np.zeros(3), np.zeros(2)
        for _ in range(TRIALS):
            drawn = random.integers(POPULATION, size=size)
            low, high = significance.interval(_rows(before, drawn), _rows(after, drawn))
            held += (low <= true_change) & (true_change <= high)
            alarms += [_false_alarm(runs, drawn, rivals, random) for rivals in (1, RIVALS)]
        print(f"| {size} | {' | '.join(f'{times / TRIALS:.1%}' for times in (*held, *alarms))} |")


def _false_alarm(runs: list[ScoreTerms], drawn: np.ndarray, rivals: int, random: np.random.Generator) -> bool:
    """Whether any rival's HOTA is significant. The runs are dealt out at random on each video, so none is better."""
    dealt = random.permuted(np.tile(np.arange(len(runs)), (len(drawn), 1)), axis=1).T[: rivals + 1]
    stacked = ScoreTerms.stacked(runs)
    baseline, *others = (_rows(stacked, drawn + POPULATION * run) for run in dealt)
    return bool((significance.permutation_test(baseline, others).p[:, 0] < significance.LEVEL).any())


def _population(random: np.random.Generator) -> list[ScoreTerms]:
    """Videos of 100 to 600 frames and 5 to 30 people, on each of which the runs lose up to a fifth of their boxes."""
    gt, runs = {}, {f"run{at}": {} for at in range(RIVALS + 1)}
    for name in map(str, range(POPULATION)):
        scene = walkers(frames=int(random.integers(100, 600)), boxes=int(random.integers(5, 30)))
        gt[name] = _tracks(scene.gt, slice(None))
        for run, most_lost in zip(runs.values(), (0.2, *[0.15] * RIVALS), strict=True):
            run[name] = _tracks(scene.pred, random.random(len(scene.pred.id)) > random.uniform(0, most_lost))
    evaluation = Evaluation.of(ground_truth(gt), [runs])
    return compared(evaluation, AnalysisRequest(abridged=True), groups=None).terms_by_video()


def _tracks(side: Side, kept: np.ndarray | slice) -> ts.Tracks:
    return ts.Tracks(frame=side.frame[kept], id=side.id[kept], xywh=side.xywh[kept])


def _rows(terms: ScoreTerms, rows: np.ndarray) -> ScoreTerms:
    return ScoreTerms(terms.earned[rows], terms.possible[rows])


if __name__ == "__main__":
    main()
