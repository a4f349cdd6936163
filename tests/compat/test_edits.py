"""What a script assigns after construction has TrackEval's effect, or is refused."""

from copy import deepcopy

import pytest
import trackeval as original
from support.drop_in import GENERATED, QUIET, assert_same_results

from trackscore.compat import trackeval
from trackscore.compat.trackeval.utils import TrackEvalException

MOT = "MotChallenge2DBox"


def run(package, dataset, config, edit):
    data = getattr(package.datasets, dataset)(deepcopy(config) | {"OUTPUT_FOLDER": "out"})
    clear, hota = package.metrics.CLEAR(), package.metrics.HOTA()
    metrics = [clear, hota, package.metrics.TrackMAP()] if dataset == "TAO" else [clear, hota]
    evaluator = package.Evaluator(dict(QUIET))
    exec(edit, {"data": data, "clear": clear, "hota": hota, "track_map": metrics[-1], "evaluator": evaluator})
    return evaluator.evaluate([data], metrics)[0]


@pytest.mark.parametrize(
    ("dataset", "edit"),
    [
        (MOT, "data.do_preproc = False"),
        (MOT, "data.do_preproc = data.config['DO_PREPROC'] = False"),
        (MOT, "data.benchmark = 'MOT15'"),
        (MOT, "data.seq_list = ['ties']; data.seq_lengths = {'ties': data.seq_lengths['ties']}"),
        (MOT, "data.seq_list.remove('walk')"),
        (MOT, "clear.threshold = 0.8"),
        (MOT, "hota.array_labels = hota.array_labels[3:6]"),
        ("HeadTrackingChallenge", "data.do_preproc = False"),
        ("Kitti2DBox", "data.class_list = ['car']"),
    ],
)
def test_honoured(tmp_path, dataset, edit):
    config = GENERATED[dataset](tmp_path)
    ours = run(trackeval, dataset, config, edit)
    assert_same_results(ours, run(original, dataset, config, edit))
    with pytest.raises(AssertionError):
        assert_same_results(ours, run(trackeval, dataset, config, ""))


@pytest.mark.parametrize(
    ("dataset", "edit"),
    [
        (MOT, "data.note = clear.note = evaluator.note = data.config['MINE'] = data.min_height = 1"),
        (MOT, "data.gt_fol += '/'; data.tracker_sub_fol = data.tracker_sub_fol"),
        ("Kitti2DBox", "data.min_height = 25"),
        ("Kitti2DBox", "data.benchmark, data.do_preproc = 'mine', False"),
    ],
)
def test_harmless(tmp_path, dataset, edit):
    config = GENERATED[dataset](tmp_path)
    assert_same_results(run(trackeval, dataset, config, edit), run(original, dataset, config, edit))


@pytest.mark.parametrize(
    ("dataset", "edit", "message"),
    [
        (MOT, "data.gt_fol = 'other'", "gt_fol. Give GT_FOLDER"),
        (MOT, "data.tracker_fol = 'other'", "Give TRACKERS_FOLDER"),
        (MOT, "data.tracker_sub_fol = 'other'", "Give TRACKER_SUB_FOLDER"),
        (MOT, "data.data_is_zipped = True", "Give INPUT_AS_ZIP"),
        (MOT, "data.seq_lengths['walk'] += 1", "seq_lengths. Give SEQ_INFO"),
        (MOT, "data.seq_list.append('other')", "adds a sequence"),
        (MOT, "data.class_list = ['car']", "invalid class"),
        (MOT, "data.config['DO_PREPROC'] = False", "Give DO_PREPROC"),
        (MOT, "data.config['GT_LOC_FORMAT'] = '{seq}'", "Give GT_LOC_FORMAT"),
        (MOT, "data.valid_class_numbers = [1]", "valid_class_numbers"),
        (MOT, "data._calculate_similarities = print", "_calculate_similarities"),
        (MOT, "clear.config['THRESHOLD'] = 0.8", "Give THRESHOLD"),
        (MOT, "clear.fields = ['MOTA']", "fields"),
        ("Kitti2DBox", "data.min_height = 0", "min_height"),
        ("Kitti2DBox", "data.class_name_to_class_id['van'] = 1", "class_name_to_class_id"),
        ("BDD100K", "data.distractor_classes.pop()", "distractor_classes"),
        ("TAO", "data.seq_lengths[0] += 1", "seq_lengths"),
        ("TAO", "data.seq_name_to_seq_id.clear()", "seq_name_to_seq_id"),
        ("BDD100K", "data.distractor_classes = []", "distractor_classes"),
        ("DAVIS", "data.max_det = 1", "Give MAX_DETECTIONS"),
        ("TAO", "data.gt_data = {}", "gt_data"),
        ("TAO", "track_map.area_rngs[0][1] = 5", "Give AREA_RANGES"),
        ("TAO", "track_map.maxDet = 5", "Give MAX_DETECTIONS"),
    ],
)
def test_refused(tmp_path, dataset, edit, message):
    with pytest.raises(TrackEvalException, match=message):
        run(trackeval, dataset, GENERATED[dataset](tmp_path), edit)
