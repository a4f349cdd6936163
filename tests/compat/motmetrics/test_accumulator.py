"""The accumulator's events and metrics equal py-motmetrics'."""

import pickle

import numpy as np
import pytest
from support.both_motmetrics import NUMBERS, everything, tied_frames, with_each


def filled(mm, frames, **options):
    accumulator = mm.MOTAccumulator(auto_id=True, **options)
    for frame in frames:
        accumulator.update(*frame)
    return accumulator


@pytest.mark.parametrize("seed", range(24))
def test_scenes_with_ties(seed):
    # py-motmetrics fails on an object that is repeated in the first frame that has it.
    frames = [(range(7), [], []), *tied_frames(seed, repeated_ids=seed % 3 == 0)]
    summary, _ = with_each(lambda mm: everything(mm, [filled(mm, frames), filled(mm, frames[:9])]))
    assert summary["num_switches"]["OVERALL"] > 0


@pytest.mark.parametrize("time", [0, 1, 2.5])
def test_max_switch_time(time):
    with_each(lambda mm: everything(mm, [filled(mm, tied_frames(1), max_switch_time=time)]))


@pytest.mark.parametrize("frame_id", [lambda n: 3 * n + 5, lambda n: n / 4, np.int32, np.float32, np.uint64])
def test_frame_ids(frame_id):
    def program(mm):
        accumulator = mm.MOTAccumulator(max_switch_time=3)
        ids = [accumulator.update(*frame, frameid=frame_id(n)) for n, frame in enumerate(tied_frames(2))]
        return ids, everything(mm, [accumulator])

    with_each(program)


@pytest.mark.parametrize(
    "frames",
    [
        [],
        [([], [], [])],
        [([1, 2], [], [])],
        [([], [1], np.empty((0, 0)))],
        [([1], [2], np.nan)],
        [([1, 2], [3], [0.5, 0.1]), ((1.0,), range(2), [[1, 0]])],
        [(["1"], ["2"], [[0.1]]), ([], [], []), (["1"], ["3"], [[0.1]])],
        [([1], [2**60], [[0.1]]), ([1], [], []), ([1], [2**60 + 1], [[0.1]])],
    ],
)
def test_little_or_nothing(frames):
    with_each(lambda mm: everything(mm, [filled(mm, frames)]))


def test_results_between_updates_and_after_a_reset():
    def program(mm):
        accumulator, seen = mm.MOTAccumulator(auto_id=True), []
        for number, frame in enumerate(tied_frames(5, length=8)):
            accumulator.update(*frame)
            seen.append(everything(mm, [accumulator]))
            if number == 4:
                accumulator.reset()
        return seen

    with_each(program)


def test_it_copies_its_input_and_can_be_pickled():
    def program(mm):
        accumulator = mm.MOTAccumulator(auto_id=True)
        for frame in tied_frames(6):
            accumulator.update(*frame)
            for array in frame:
                array[...] = 0
        return everything(mm, [pickle.loads(pickle.dumps(accumulator))])

    with_each(program)


def test_tables_of_events_in_place_of_the_accumulator():
    def program(mm):
        accumulator, host = filled(mm, tied_frames(7)), mm.metrics.create()
        events = accumulator.events
        tables = [events, events.loc[3:11], accumulator.mot_events, events[events.OId != 2]]
        summary = host.compute_many(tables, metrics=NUMBERS, names=list("abcd"), generate_overall=True)
        events["D"] *= 2
        return summary, host.compute(accumulator, metrics="motp")

    with_each(program)


def test_every_metric_as_a_dict():
    def program(mm):
        host, accumulator = mm.metrics.create(), filled(mm, tied_frames(8))
        return (
            host.compute(accumulator, metrics=host.names, return_dataframe=False),
            host.compute(accumulator, metrics=["idf1", "mota"], return_dataframe=False, return_cached=True),
            host.compute(accumulator),
            host.list_metrics(include_deps=True).drop(columns="Description"),
            {name: formatter(1) for name, formatter in host.formatters.items()},
        )

    with_each(program)


def test_a_solver_of_ones_own_holds_for_the_updates_made_under_it():
    def diagonal(costs):
        return np.arange(min(costs.shape)), np.arange(min(costs.shape))

    def program(mm):
        with mm.lap.set_default_solver(diagonal):
            accumulator = filled(mm, tied_frames(9))
        for frame in tied_frames(10):
            accumulator.update(*frame)
        return everything(mm, [accumulator])

    with_each(program)


@pytest.mark.parametrize("seed", range(4))
def test_assignments_and_distances(seed):
    random = np.random.default_rng(seed)
    boxes = random.integers(-1, 6, (2, 9, 4)) * [1, 0.1, np.float32(0.3), 7][seed]

    def program(mm):
        return (
            [mm.lap.linear_sum_assignment(costs) for *_, costs in tied_frames(seed)],
            mm.lap.linear_sum_assignment([[3, 1], [1, 3]], solver="scipy"),
            [mm.distances.iou_matrix(*boxes, max_iou=limit) for limit in (0.5, 1)],
            mm.distances.iou_matrix([], boxes[0]),
            mm.distances.boxiou(*boxes),
            mm.distances.norm2squared_matrix(*boxes, max_d2=20),
            mm.distances.norm2squared_matrix([1, 2], [[3, 4]]),
            mm.math_util.quiet_divide([0, 1, 1], [0, 0, 2]),
        )

    with_each(program)
