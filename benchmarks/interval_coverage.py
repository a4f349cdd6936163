"""How often `compare`'s 95% interval holds the true change, and how often its test cries wolf.

Run with `python -m benchmarks.interval_coverage`. A population of generated videos stands for "all videos", so the
true change is known: it is the change over the whole population. Each trial draws a small benchmark from it.
"""

import numpy as np

import trackscore as ts
from benchmarks.workloads.scene import Side
from benchmarks.workloads.synthetic import walkers
from trackscore.analysis import significance, units
from trackscore.analysis.ledger import Ledger

POPULATION, TRIALS, SIZES = 400, 1000, (3, 7, 15, 40)


def main() -> None:
    random = np.random.default_rng(0)
    before, after = _population(random)
    true_change = (after.total().scores() - before.total().scores())[0]
    print("| Videos | HOTA | MOTA | IDF1 | False alarms in HOTA |\n|---:|---:|---:|---:|---:|")
    for size in SIZES:
        held, alarms = np.zeros(3), 0
        for _ in range(TRIALS):
            drawn = random.integers(POPULATION, size=size)
            low, high = significance.interval(_rows(before, drawn), _rows(after, drawn))
            held += (low <= true_change) & (true_change <= high)
            # With the two runs exchanged at random on each video, neither is truly better.
            both, exchanged = Ledger.stacked([before, after]), random.integers(2, size=size)
            mixed = (_rows(both, drawn + POPULATION * side) for side in (exchanged, 1 - exchanged))
            alarms += significance.p_values(*mixed)[0] < significance.LEVEL
        print(f"| {size} | {' | '.join(f'{share:.1%}' for share in (*(held / TRIALS), alarms / TRIALS))} |")


def _population(random: np.random.Generator) -> tuple[Ledger, Ledger]:
    """Videos of 100 to 600 frames and 5 to 30 people, on each of which two runs lose up to a fifth of their boxes."""
    gt, runs = {}, {"old": {}, "new": {}}
    for name in map(str, range(POPULATION)):
        scene = walkers(frames=int(random.integers(100, 600)), boxes=int(random.integers(5, 30)))
        gt[name] = _tracks(scene.gt, slice(None))
        for run, most_lost in zip(runs.values(), (0.2, 0.15), strict=True):
            run[name] = _tracks(scene.pred, random.random(len(scene.pred.id)) > random.uniform(0, most_lost))
    before, after = (units.by_sequence(parts)[1] for parts in ts.compare(gt, runs)._parts.values())
    return before, after


def _tracks(side: Side, kept: np.ndarray | slice) -> ts.Tracks:
    return ts.Tracks(frame=side.frame[kept], id=side.id[kept], xywh=side.xywh[kept])


def _rows(ledger: Ledger, rows: np.ndarray) -> Ledger:
    return Ledger(ledger.earned[rows], ledger.possible[rows])


if __name__ == "__main__":
    main()
