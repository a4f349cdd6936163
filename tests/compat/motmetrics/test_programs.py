"""Programs in the shape of those that trackers ship, each run with both imports."""

import importlib
import pickle
import subprocess
import sys

import numpy as np
import pytest
from support.both_motmetrics import tied_frames, with_each, write_grid_scene
from support.shared import TUD_SEQUENCES, tud_files

from trackscore import InputError
from trackscore.compat import motmetrics as stand_in


def ask_for_lap(mm):
    """py-motmetrics can do so only where that package is installed."""
    if mm is stand_in or "lap" in mm.lap.available_solvers:
        mm.lap.default_solver = "lap"


def test_whole_files_with_an_edited_summary_as_in_bytetrack_and_oc_sort():
    def program(mm):
        ask_for_lap(mm)
        accumulators = [
            mm.utils.compare_to_groundtruth(
                mm.io.loadtxt(gt, fmt="mot15-2D", min_confidence=1),
                mm.io.loadtxt(pred, fmt="mot15-2D", min_confidence=-1.0),
                "iou",
                distth=0.5,
            )
            for gt, pred in map(tud_files, TUD_SEQUENCES)
        ]
        host, metrics = mm.metrics.create(), [*mm.metrics.motchallenge_metrics, "num_objects"]
        summary = host.compute_many(accumulators, names=TUD_SEQUENCES, metrics=metrics, generate_overall=True)
        names = mm.io.motchallenge_metric_names
        counts = mm.io.render_summary(summary, formatters=host.formatters, namemap=names)
        formatters = host.formatters
        for name in ("num_misses", "num_switches", "num_fragmentations"):
            summary[name] = summary[name] / summary["num_objects"]
            formatters[name] = formatters["mota"]
        shares = mm.io.render_summary(summary, formatters=formatters, namemap=names)
        return counts, shares, mm.io.render_summary(summary), host.formatters["num_misses"](3)

    assert "OVERALL        62.4%" in with_each(program)[0]


def test_frame_by_frame_with_ignored_boxes_as_in_fairmot_and_motr(tmp_path):
    gt, pred = (np.loadtxt(path, delimiter=",") for path in write_grid_scene(tmp_path, 0)[:2])

    def program(mm):
        ask_for_lap(mm)
        accumulator = mm.MOTAccumulator(auto_id=True)
        for frame in np.unique(pred[:, 0]):
            true, found = gt[gt[:, 0] == frame], pred[pred[:, 0] == frame]
            to_ignored = mm.distances.iou_matrix(true[true[:, 7] == 7, 2:6], found[:, 2:6], max_iou=0.5)
            found = np.delete(found, mm.lap.linear_sum_assignment(to_ignored)[1], axis=0)
            true = true[true[:, 7] == 1]
            distances = mm.distances.iou_matrix(true[:, 2:6], found[:, 2:6], max_iou=0.5)
            accumulator.update(tuple(true[:, 1].astype(int)), found[:, 1], distances)
            assert not hasattr(accumulator, "last_mot_events")
        metrics = ("mota", "num_switches", "idp", "idr", "idf1", "precision", "recall")
        return mm.metrics.create().compute_many(
            [accumulator], metrics=metrics, names=["a"], generate_overall=True
        )

    with_each(program)


def test_classes_from_worker_processes_as_in_mmtracking():
    def program(mm):
        divide = importlib.import_module(f"{mm.__name__}.math_util").quiet_divide
        accumulators = [mm.MOTAccumulator(auto_id=True) for _ in range(3)]
        for gt, pred, distances in tied_frames(0):
            accumulators[0].update(gt, pred, distances.astype(np.float32))
            accumulators[1].update(gt, [], distances[:, :0])
        used = [each for each in pickle.loads(pickle.dumps(accumulators)) if len(each._events["Type"])]
        names = {"motp": "MOTP", "num_detections": "TP", "num_fragmentations": "FM", "mostly_lost": "ML"}
        summary = mm.metrics.create().compute_many(
            used, names=["car", "bus"], metrics=names.keys(), generate_overall=True
        )
        overall = [column["OVERALL"] for column in summary.to_dict().values()]
        text = mm.io.render_summary(summary, formatters=mm.metrics.create().formatters, namemap=names)
        return overall, [type(each).__name__ for each in overall], divide(summary["motp"].sum(), 0), text

    assert np.isnan(with_each(program)[0][0])


def test_a_class_that_never_occurs_as_in_mmtracking():
    def program(mm):
        metrics = dict.fromkeys(
            ["idf1", "mota", "motp", "num_misses", "mostly_lost", "num_fragmentations"]
        ).keys()
        summary = mm.metrics.create().compute_many([], names=[], metrics=metrics, generate_overall=True)
        return summary, [type(column["OVERALL"]).__name__ for column in summary.to_dict().values()]

    assert with_each(program)[1] == ["float"] * 3 + ["int"] * 3


def test_a_subclass_and_metrics_of_ones_own_as_in_nuscenes():
    def program(mm):
        class Own(mm.mot.MOTAccumulator):
            @property
            def events(self):
                if self.dirty_events:
                    self.cached_events_df = self.new_event_dataframe_with_data(self._indices, self._events)
                    self.dirty_events = False
                return self.cached_events_df

        def worst(df: mm.metrics.DataFrameMap, num_matches):
            return df.noraw.D.max() + len(df.raw) + len(df.extra) + len(df.full) / num_matches

        accumulator, host = Own(), mm.metrics.MetricsHost()
        for number, frame in enumerate(tied_frames(1)):
            accumulator.update(*frame, frameid=number)
        host.register(mm.metrics.num_matches, formatter="{:d}".format)
        host.register(worst, fnc_m=lambda partials: max(each["worst"] for each in partials))
        host.register(lambda df, count: 2 * count, ["num_matches"], name="double")
        plain = mm.MOTAccumulator(auto_id=True)
        plain.update([1], [2], [[0.5]])
        return (
            accumulator.events,
            Own.new_event_dataframe(),
            host.compute(accumulator, metrics=host.names),
            host.compute_many([accumulator, plain], metrics=["worst", "num_matches"], generate_overall=True),
        )

    with_each(program)


@pytest.mark.parametrize(
    ("program", "error", "message"),
    [
        ("acc.update([1], [2], [[0]], vf=sys.stdout)", InputError, "log file"),
        ("acc.update([1], [2], [[0]], frameid=3)", AssertionError, "Leave out frameid"),
        ("mm.MOTAccumulator().update([1], [2], [[0]])", AssertionError, "Give update a frameid"),
        ("acc.update([1], [2, 3], [[0]])", InputError, r"Frame 1: .* shape \(1, 2\)"),
        ("acc.update([[1]], [2], [[0]])", InputError, "flat lists"),
        ("acc.update(['a'], [2], [[0]]); acc.events", InputError, "Frame 1 has the id 'a'"),
        ("acc.update([1], [float('nan')], [[0]]); acc.events", InputError, "only numbers"),
        ("acc.m = {}", AttributeError, "mot_events"),
        ("acc.max_switch_time = 2", InputError, "before the first update"),
        ("acc.merge_event_dataframes([acc])", InputError, "generate_overall"),
        ("mm.lap.linear_sum_assignment([[1]], 'munkres')", InputError, "no solver 'munkres'"),
        ("host.compute(acc, metrics=['hota_alpha'])", AssertionError, "no metric 'hota_alpha'"),
        ("host.compute([acc])", InputError, "Give a MOTAccumulator"),
        ("host.compute_many([acc], names='ab')", AssertionError, "a name for each"),
        ("host.compute_many([acc], metrics='track_ratios', generate_overall=True)", InputError, "no overall"),
        ("mm.io.loadtxt(path, min_score=1)", TypeError, "min_score"),
        ("mm.utils.compare_to_groundtruth(boxes, boxes, 'giou')", InputError, "no distance 'giou'"),
        ("mm.utils.compare_to_groundtruth(boxes, boxes.reset_index())", InputError, "index FrameId, Id"),
        ("mm.utils.compare_to_groundtruth(boxes, boxes, distfields=['Z'])", InputError, "column Z"),
        ("mm.utils.compare_to_groundtruth(boxes, boxes, vflag='log.txt')", InputError, "open for writing"),
        ("mm.utils.CLEAR_MOT_M(boxes, boxes, 'seqinfo.ini', vflag=sys.stdout)", InputError, "log file"),
        ("mm.utils.CLEAR_MOT_M(boxes, boxes, 'absent.ini')", InputError, "seqLength"),
    ],
)
def test_refusals(program, error, message):
    accumulator, path = stand_in.MOTAccumulator(auto_id=True), tud_files("TUD-Campus")[0]
    accumulator.update([1], [2], [[0.5]])
    names = {"mm": stand_in, "acc": accumulator, "host": stand_in.metrics.create(), "sys": sys}
    with pytest.raises(error, match=message):
        exec(program, names | {"path": path, "boxes": stand_in.io.loadtxt(path)})


def test_without_pandas_the_error_says_what_to_install():
    program = "import sys; sys.modules['pandas'] = None; from trackscore.compat import motmetrics"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert 'For trackscore[motmetrics], run: pip install "pandas' in run.stderr
