import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.scenes import walking_scene, write_benchmark

import trackscore as ts
from trackscore.evaluation import cached_source as kept
from trackscore.evaluation.rescoring import Rescorer


class Restarting(ThreadPoolExecutor):
    """Each task arrives at a worker that has kept nothing."""

    def submit(self, work):
        kept._RECENT.clear()
        return super().submit(pickle.loads(pickle.dumps(work)))


@pytest.fixture
def files(tmp_path):
    return write_benchmark(tmp_path, {"a": walking_scene(0, frames=20)})


def assert_refused_until_put_back(gt, pred, path, old, new):
    with Restarting(1) as executor:
        scorer, original = ts.Scorer(gt, executor=executor), path.read_text()
        first = scorer(pred)
        path.write_text(original.replace(old, new, 1))
        with pytest.raises(ts.InputError, match=path.name):
            scorer(pred)
        path.write_text(original)
        assert scorer(pred) == first


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("gt/gt.txt", "\n", "\n1,999,0,0,9,9,1,1,1\n"), ("gt/gt.txt", ",", ",x"), ("seqinfo.ini", "20", "21")],
)
def test_changed_ground_truth_is_refused(files, name, old, new):
    assert_refused_until_put_back(*files, files[0] / "a" / name, old, new)


def test_a_changed_kitti_seqmap_is_refused(tmp_path):
    labels, seqmap = tmp_path / "label_02" / "0000.txt", tmp_path / "evaluate_tracking.seqmap.training"
    labels.parent.mkdir()
    labels.write_text("0 1 Car 0 0 -1 10 10 90 90 1 1 1 0 0 9 0\n")
    seqmap.write_text("0000 empty 000000 000010\n")
    assert_refused_until_put_back(labels, labels, seqmap, "000010", "000020")


def test_a_change_midway_is_not_taken_for_a_fix_that_does_not_apply(files, monkeypatch):
    gt, pred = files
    (pred / "a.txt").write_text("".join(f"{int(row[0]) - 1},{row[2]}\n" for row in rows_of(pred / "a.txt")))
    rescore = Rescorer.__call__

    def after_a_change(*arguments):
        (gt / "a" / "gt" / "gt.txt").write_text("1,1,0,0,9,9\n")
        return rescore(*arguments)

    monkeypatch.setattr(Rescorer, "__call__", after_a_change)
    with Restarting(1) as executor, pytest.raises(ts.InputError, match="has changed"):
        ts.evaluate(gt, pred, executor=executor)


def rows_of(path):
    return [line.partition(",") for line in path.read_text().splitlines()]


def test_a_pickled_scorer_keeps_what_it_read(files):
    gt, pred = files
    scorer = ts.Scorer(gt)
    sent = pickle.dumps(scorer)
    (gt / "a" / "gt" / "gt.txt").write_text("1,1,0,0,9,9\n")
    assert pickle.loads(sent)(pred) == scorer(pred)
