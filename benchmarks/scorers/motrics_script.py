"""Score folders with motrics, which has no command of its own: `motrics_script.py GT PRED BENCHMARK`."""

import sys
from pathlib import Path

import motrics


def main(gt_folder: Path, pred_folder: Path, benchmark: str) -> None:
    for path in sorted(pred_folder.glob("*.txt")):
        gt = motrics.load_motchallenge_gt(gt_folder / path.stem / "gt/gt.txt")
        pred = motrics.load_motchallenge(path)
        # Preprocessing costs a matching per frame, which TrackEval also skips under MOT15's rules.
        columns = (
            motrics.align_frames({frame: rows[:2] for frame, rows in gt.items()}, pred)
            if benchmark == "MOT15"
            else motrics.preprocess_motchallenge(gt, pred, benchmark=benchmark)
        )
        print(path.stem, motrics.evaluate(motrics.Frames(*columns[:2]), motrics.Frames(*columns[2:])))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
