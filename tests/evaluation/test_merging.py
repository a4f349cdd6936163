import json
import pickle

import numpy as np
import pytest
from support import benchmark_files, json_benchmarks
from support.animals import animals
from support.command import trackscore
from support.results import EVERY_BOX_FAMILY, assert_same_result, classed_sides, fed
from support.scenes import grid_scene, write_benchmark
from support.shared import ROOT

import trackscore as ts
from trackscore.metrics.catalogue import FAMILIES

GT, PRED = classed_sides()
NAMES = list(GT)


def only(side, names):
    return {name: side[name] for name in names}


def stored(result):
    return ts.Result.from_json(result.to_json())


def assert_shards_add_up(gt, pred, **options):
    scorer = ts.Scorer(gt, **options)
    whole = scorer(pred)
    names = list(whole.sequences)
    assert len(names) > 1
    shards = [stored(scorer(pred, sequences=[name])) for name in reversed(names)]
    assert_same_result(ts.merge(shards), whole)
    assert_same_result(ts.merge([stored(ts.merge(shards[1:])), None, *shards[:2]]), whole)


@pytest.mark.parametrize("options", [{}, {"by_class": True}, {"min_score": 0.5, "alphas": "0.3,0.6"}])
def test_every_family_class_and_tracker_adds_up(options):
    trackers = {"ours": PRED, "other": PRED | {"gate": PRED["dock"]}}
    assert_shards_add_up(GT, trackers, metrics=EVERY_BOX_FAMILY, **options)


def test_the_families_under_test_are_all_there_are():
    tested = {name.partition(":")[0] for name in EVERY_BOX_FAMILY.split(",")}
    # J&F needs masks and sAMOTA needs KITTI's classes, so other tests merge them.
    assert FAMILIES.keys() - tested == {"jf", "samota", "count"}


def test_benchmarks_add_up(tmp_path):
    rng = np.random.default_rng(0)
    assert_shards_add_up(*benchmark_files.davis_folders(tmp_path / "davis", 0), protocol="davis")
    assert_shards_add_up(*benchmark_files.kitti_folders(tmp_path / "kitti", 0))
    assert_shards_add_up(*json_benchmarks.write_pair(tmp_path / "tao", *json_benchmarks.tao_pair(rng)))
    gt, pred = (
        [frame for video in "ab" for frame in json_benchmarks.bdd_frames(rng, video, is_truth)]
        for is_truth in (True, False)
    )
    assert_shards_add_up(*json_benchmarks.write_pair(tmp_path / "bdd", gt, pred))


def test_radii_from_each_sequence_add_up():
    gt, pred = ({f"s{seed}": animals(seed, frames=6)[side] for seed in range(3)} for side in (0, 1))
    assert_shards_add_up(gt, pred)
    with pytest.raises(ts.InputError, match="radius is auto and 30"):
        ts.merge([ts.evaluate(gt, pred, sequences="s0"), ts.evaluate(gt, pred, sequences="s1", radius=30)])


def test_a_shard_has_the_protocol_of_the_whole(tmp_path):
    sides = write_benchmark(tmp_path, {"MOT17-02": grid_scene(1, distractors=True), "extra": grid_scene(2)})
    assert_shards_add_up(*sides)
    with pytest.raises(ts.InputError, match=r"protocol is mot17 and plain.*name the protocol"):
        ts.merge([ts.evaluate(*sides, sequences=name) for name in ("MOT17-02", "extra")])


def test_a_shard_needs_only_its_own_predictions_and_no_files_again(tmp_path):
    gt, pred = write_benchmark(tmp_path, {name: grid_scene(seed) for seed, name in enumerate("abc")})
    scorer, expected = ts.Scorer(gt, sequences="a,b"), ts.evaluate(gt, pred, sequences="b")
    (gt / "b" / "gt" / "gt.txt").unlink()
    assert scorer({"b": ts.read(pred / "b.txt")}, sequences=["b"]).fields == expected.fields
    with pytest.raises(ts.InputError, match="no sequence 'c'"):
        scorer(pred, sequences=["c"])


@pytest.mark.parametrize("how", ["both sides", "skip", "ground truth"])
def test_other_ways_to_shard_leave_no_warning_of_it(how):
    gt, pred = (only(side, sorted(NAMES)) for side in (GT, PRED))
    options = {"missing": "skip"} if how == "skip" else {}
    shards = [
        ts.evaluate(
            gt if how == "skip" else only(gt, names),
            pred if how == "ground truth" else only(pred, names),
            **options,
        )
        for names in (sorted(NAMES)[::2], sorted(NAMES)[1::2])
    ]
    merged, whole = ts.merge(shards), ts.evaluate(gt, pred, **options)
    assert_same_result(merged, whole)
    assert merged.warnings == whole.warnings != []


def test_a_warning_about_a_whole_shard_names_its_sequences():
    spare = ts.evaluate(only(GT, ["yard"]), only(PRED, ["yard", "dock"]))
    [warning] = ts.merge([spare, spare, ts.evaluate(GT, PRED, sequences="gate")]).warnings
    assert warning.message.startswith("In yard: There is no ground truth for dock")


def test_a_merged_result_and_the_whole_run_are_baselines_for_each_other(tmp_path):
    paths = [tmp_path / f"{name}.json" for name in NAMES]
    for path in paths:
        path.write_text(ts.evaluate(GT, PRED, by_class=True, sequences=path.stem).to_json())
    merged, whole = ts.merge(paths), ts.evaluate(GT, PRED, by_class=True)
    for result, baseline in ((merged, whole), (whole, pickle.loads(pickle.dumps(merged)))):
        ts.gate(result, baseline=baseline, max_drop={"HOTA": 0, "each-sequence:HOTA": 0})
    with pytest.raises(ts.InputError, match="only the baseline has the sequences dock"):
        ts.gate(ts.merge(paths[:-1]), baseline=whole, max_drop={"HOTA": 0})


def test_copies_that_disagree_are_refused():
    first = ts.evaluate(only(GT, ["yard"]), only(PRED, ["yard"]))
    with pytest.raises(
        ts.InputError, match=r"results\[0\] and results\[1\] .* 'yard', with different scores"
    ):
        ts.merge([first, ts.evaluate(only(GT, ["yard"]), only(GT, ["yard"]))])
    with pytest.raises(ts.InputError, match="'sequence', with different ground truth"):
        ts.merge([ts.evaluate(GT[name], PRED[name]) for name in ("yard", "gate")])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"threshold": 0.6}, "thr is 0.5 and 0.6"),
        ({"metrics": "hota"}, "metrics is"),
        ({"by_class": True}, "classes is"),
    ],
)
def test_unlike_protocols_are_refused(options, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.merge(
            [ts.evaluate(GT, PRED, sequences="yard"), ts.evaluate(GT, PRED, sequences="gate", **options)]
        )


def test_trackers_pair_by_name_unless_each_shard_has_one():
    def scored(names, *trackers):
        return ts.evaluate(GT, dict.fromkeys(trackers, PRED), sequences=names)

    assert list(ts.merge([scored(NAMES[:2], "rank0"), scored(NAMES[2:], "rank1")]).trackers) == [
        "rank0 and rank1"
    ]
    assert_same_result(ts.merge([scored(None, "a"), scored(None, "b")]), scored(None, "a", "b"))
    with pytest.raises(ts.InputError, match="'b' has no scores for dock and gate"):
        ts.merge([scored(NAMES[:2], "a", "b"), scored(NAMES[2:], "a")])


def test_offsets_that_differ_are_all_signed():
    shards = [
        ts.evaluate(GT, PRED, sequences="yard", pred_frame_offset=1),
        ts.evaluate(GT, PRED, sequences="gate"),
    ]
    whole = ts.evaluate(GT, PRED, sequences="yard,gate", pred_frame_offset="tracker:yard=1")
    assert (ts.merge(shards).signature, ts.merge(shards)["IDTP"]) == (whole.signature, whole["IDTP"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"identities": "global"}, "across all videos"), ({"metrics": "confident"}, "must see every")],
)
def test_rules_over_all_sequences_need_the_accumulators_themselves(monkeypatch, options, cause):
    monkeypatch.setitem(FAMILIES, "confident", "extending.toy_metrics:ConfidentRecall")
    names = ["dock", "gate", "yard"]
    meters = [
        fed(ts.Accumulator(**options), only(GT, some), only(PRED, some)) for some in (names[:2], names[1:])
    ]
    with pytest.raises(ts.InputError, match=cause):
        ts.merge([meter.compute() for meter in meters])
    gathered = pickle.loads(pickle.dumps([*meters, ts.Accumulator(**options)]))
    assert ts.merge(gathered) == ts.evaluate(only(GT, names), only(PRED, names), **options)


def test_accumulators_that_disagree_are_refused():
    gt = only(GT, ["yard"])
    with pytest.raises(ts.InputError, match="'yard', with different frames"):
        ts.merge([fed(ts.Accumulator(), gt, pred) for pred in (GT, PRED)])
    with pytest.raises(ts.InputError, match="differ in their options"):
        ts.merge([fed(ts.Accumulator(threshold=threshold), gt, PRED) for threshold in (0.5, 0.6)])


def test_a_result_of_the_first_version_merges_where_its_fields_allow():
    document = json.loads((ROOT / "tests" / "contract" / "result-1.json").read_text())

    def copies():
        text = json.dumps(document)
        return [ts.Result.from_json(text.replace('"gt"', f'"{name}"')) for name in "ab"]

    with pytest.raises(ts.InputError, match="the counts that local needs"):
        ts.merge(copies())
    document["protocol"]["metrics"].remove("local:horizon=10")
    one, merged = copies()[0], ts.merge(copies())
    assert (merged["IDTP"], merged.signature) == (2 * one["IDTP"], one.signature)
    assert [merged[name] for name in ("HOTA", "ATA", "GOSPA")] == pytest.approx(
        [one[name] for name in ("HOTA", "ATA", "GOSPA")], rel=1e-13
    )


def test_what_is_no_list_of_whole_results_is_refused():
    result = ts.evaluate(GT, PRED, by_class=True)
    for given in (result, [], [None], [{"HOTA": 1}], [result.to_json()], [result.classes["pooled"]]):
        with pytest.raises(ts.InputError, match="merge: "):
            ts.merge(given)


def test_a_shard_may_lack_a_chosen_class_or_all_ground_truth():
    assert_shards_add_up(GT, PRED, classes="bus,traffic light")
    with pytest.raises(ts.InputError, match="no class 'bsu'"):
        ts.Scorer(GT, classes="bsu")(PRED, sequences="yard")
    with pytest.raises(ts.InputError, match="no ground truth is left"):
        ts.merge([ts.Scorer(GT, classes="bus")(PRED, sequences="yard")])


def test_results_of_the_command_add_up(tmp_path):
    sides = write_benchmark(tmp_path, {name: grid_scene(seed) for seed, name in enumerate("ab")})
    for name in "ab":
        trackscore(
            "eval",
            *sides,
            "--metrics",
            EVERY_BOX_FAMILY,
            "--sequences",
            name,
            "-o",
            tmp_path / f"{name}.json",
        )
    assert_same_result(ts.merge(tmp_path.glob("*.json")), ts.evaluate(*sides, metrics=EVERY_BOX_FAMILY))
