"""OSPA, GOSPA, OSPA(2) and T-GOSPA: against recorded values, dense definitions, and the axioms of a metric."""

import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, linprog
from support.command import trackscore
from support.golden import GOLDEN_CASES, golden, golden_scene
from support.scenes import TWO_PLAYERS, walking_scene

import trackscore as ts
from trackscore import limits
from trackscore.metrics.distances import ospa2, tgospa_program

ALL = ["ospa:c=0.5:p=1", "gospa:c=0.5:p=1", "ospa2", "tgospa:c=0.5:p=1:gamma=1"]
TGOSPA_PARTS = ("loc", "missed", "false", "switch")


def near(value):
    return pytest.approx(value, abs=1e-9, rel=0)


def case_name(row):
    return "-".join(str(row[key]) for key in ("case", "base", "c", "p", "gamma") if key in row)


def recorded(case, metrics, base="1-iou"):
    """Beside a second sequence, since ground truth must not be empty throughout."""
    (gt, pred), (other, _) = golden_scene(case).tracks(), golden_scene("split").tracks()
    options = {"similarity": "distance", "radius": 1} if base == "centre_l2" else {}
    sides = ({"case": side, "other": other} for side in (gt, pred))
    return ts.evaluate(*sides, protocol="plain", metrics=metrics, **options).sequences["case"]


def wanderers(rng, frames=7):
    """(frames, tracks, 2) positions, with NaN in the holes."""
    tracks = rng.integers(1, 5)
    paths = rng.uniform(0, 5, (tracks, 2)) + rng.normal(0, 1, (frames, tracks, 2)).cumsum(axis=0)
    paths[1:][rng.random((frames - 1, tracks)) < 0.25] = np.nan
    return paths


def of_points(gt, pred, *metrics):
    """The radius is far below every cutoff used here, and must not matter."""
    sides = []
    for paths in (gt, pred):
        frame, track = np.nonzero(~np.isnan(paths[..., 0]))
        sides.append(ts.Tracks(frame=frame, id=track, points=paths[frame, track]))
    return ts.evaluate(*sides, radius=0.01, metrics=metrics)


def dense(gt, pred):
    """(frames, gt, pred) distances with NaN where either is absent, and each side's (frames, tracks) presence."""
    return np.linalg.norm(gt[:, :, None] - pred[:, None], axis=3), *(~np.isnan(x[..., 0]) for x in (gt, pred))


def dense_ospa(distance, c, p):
    cost = np.fmin(distance, c) ** p
    fewer, more = sorted(cost.shape)
    paired, surplus = cost[linear_sum_assignment(cost)].sum(), c**p * (more - fewer)
    return (np.array([paired + surplus, paired, surplus]) / more) ** (1 / p)


def dense_gains(gt, pred, c, p):
    """What each assignment saves, and the cost of assigning nothing."""
    distance, true, predicted = dense(gt, pred)
    return c**p - np.fmin(distance, c) ** p, c**p / 2 * (true.sum() + predicted.sum())


def dense_tgospa(gt, pred, c, p, gamma):
    gain, unassigned = dense_gains(gt, pred, c, p)
    cells = np.eye(gain.size).reshape(*gain.shape, -1)
    shares = np.vstack([cells.sum(axis=axis).reshape(-1, gain.size) for axis in (1, 2)])
    change = np.diff(cells, axis=0).reshape(-1, gain.size)
    bound = -np.eye(len(change))
    matrix = np.block([[shares, np.zeros((len(shares), len(change)))], [change, bound], [-change, bound]])
    costs = np.append(-gain, np.full(len(change), gamma**p / 2))
    return (unassigned + linprog(costs, matrix, np.arange(len(matrix)) < len(shares)).fun) ** (1 / p)


@pytest.mark.parametrize("row", golden("ospa_gospa")["results"], ids=case_name)
def test_ospa_and_gospa_equal_stone_soup(row):
    metrics = [f"{name}:c={row['c']}:p={row['p']}" for name in ("ospa", "gospa")]
    ours, frames = recorded(row["case"], metrics, row["base"]), row["non_empty_frames"]
    assert ours["OSPA_frames"] == ours["GOSPA_frames"] == frames
    assert ours["OSPA"] == near(row["ospa_sum"] / frames)
    parts = {f"GOSPA_{part}": row[f"gospa_{part}_sum"] / frames for part in ("loc", "missed", "false")}
    assert {name: ours[name] for name in parts} == near(parts)
    assert ours["GOSPA"] == near(sum(parts.values()) ** (1 / row["p"]))


@pytest.mark.parametrize("case", [*GOLDEN_CASES, "TUD-combined"])
def test_ospa2_equals_jrdb(case):
    if case in GOLDEN_CASES:
        ours = recorded(case, ["ospa2"])
    else:
        scenes = {name: golden_scene(name).tracks() for name in GOLDEN_CASES[:2]}
        sides = ({name: both[side] for name, both in scenes.items()} for side in (0, 1))
        ours = ts.evaluate(*sides, protocol="plain", metrics=["ospa2"])
    names = {"OSPA": "OSPA2", "OSPA_CARD": "OSPA2_card", "OSPA_LOC": "OSPA2_loc"}
    assert {theirs: ours[name] for theirs, name in names.items()} == near(golden("ospa2")["results"][case])


@pytest.mark.parametrize("row", golden("tgospa")["results"], ids=case_name)
def test_tgospa_equals_its_authors_program(row):
    ours = recorded(row["case"], [f"tgospa:c={row['c']}:p={row['p']}:gamma={row['gamma']}"], row["base"])
    found = [ours["TGOSPA"], *(ours[f"TGOSPA_{part}"] for part in TGOSPA_PARTS)]
    assert found == pytest.approx([row[key] for key in ("value", *TGOSPA_PARTS)], rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("seed", range(60))
def test_points_beyond_the_radius_equal_the_dense_definitions(seed, monkeypatch):
    monkeypatch.setattr(tgospa_program, "_BATCH", 5)
    monkeypatch.setattr(tgospa_program, "_MOMENTS_PER_SPAN", [0, 1.5, 100][seed % 3])
    monkeypatch.setattr(ospa2, "_RUNS_AT_A_TIME", 3)
    rng = np.random.default_rng(seed)
    gt, pred = wanderers(rng, 10), wanderers(rng, 10)
    c, p, gamma = rng.choice([1.5, 3, 6]), rng.choice([1, 2, 2.5]), rng.choice([0.3, 1, 3])
    ours = of_points(gt, pred, f"ospa:c={c}:p={p}", f"ospa2:c={c}:p={p}", f"tgospa:c={c}:p={p}:gamma={gamma}")
    assert ours["TGOSPA"] == near(dense_tgospa(gt, pred, c, p, gamma))

    distance, true, predicted = dense(gt, pred)
    frames = [
        d[np.ix_(i, j)] for d, i, j in zip(distance, true, predicted, strict=True) if i.any() or j.any()
    ]
    by_frame = np.mean([dense_ospa(frame, c, p) for frame in frames], axis=0)
    assert [ours["OSPA"], ours["OSPA_loc"], ours["OSPA_card"]] == near(by_frame)
    by_track = dense_ospa(
        np.fmin(distance, c).mean(axis=0, where=true[:, :, None] | predicted[:, None]), c, p
    )
    assert [ours["OSPA2"], ours["OSPA2_loc"], ours["OSPA2_card"]] == near(by_track)


@pytest.mark.parametrize("seed", range(12))
def test_symmetry_and_the_triangle_inequality(seed):
    rng, p = np.random.default_rng(seed), 1 + seed % 2
    sets = [wanderers(rng) for _ in range(3)]
    metrics = [f"{name}:c=4:p={p}" for name in ("ospa", "gospa", "ospa2", "tgospa:gamma=2")]
    apart = {}
    for a, b in permutations(range(3), 2):
        result = of_points(sets[a], sets[b], *metrics)
        apart[a, b] = np.array([result[name] for name in ("OSPA", "GOSPA_total", "OSPA2", "TGOSPA")])
    for a, b, via in permutations(range(3)):
        assert apart[a, b] == near(apart[b, a])
        assert (apart[a, b] <= apart[a, via] + apart[via, b] + 1e-9).all()


@pytest.mark.parametrize("seed", range(8))
def test_tgospa_runs_from_gospa_to_one_fixed_matching(seed):
    rng = np.random.default_rng(seed)
    gt, pred = wanderers(rng), wanderers(rng)
    free = of_points(gt, pred, "gospa:c=4:p=2", "tgospa:c=4:p=2:gamma=1e-9")
    assert [free["TGOSPA"], free["TGOSPA_per_frame"]] == near([free["GOSPA_total"], free["GOSPA"]])
    gain, unassigned = dense_gains(gt, pred, 4, 2)
    fixed, gain = of_points(gt, pred, "tgospa:c=4:p=2:gamma=1e15"), gain.sum(axis=0)
    assert fixed["TGOSPA"] ** 2 == near(unassigned - gain[linear_sum_assignment(-gain)].sum())
    assert fixed["TGOSPA_switch"] == 0


def test_an_exchange_of_ids_costs_two_switches_and_a_hole_none():
    gt = np.tile([[0.0, 0], [50, 0]], (12, 1, 1))
    pred = np.concatenate([gt[:6], gt[6:, ::-1]])
    pred[2, 0] = np.nan
    ours = of_points(gt, pred, "tgospa:c=4:p=2:gamma=3")
    assert [ours[f"TGOSPA_{part}"] for part in TGOSPA_PARTS] == near([0, 8, 0, 18])


def test_extreme_parameters_stay_finite():
    gt = wanderers(np.random.default_rng(0))
    for c, gamma in permutations([1e-12, 1e15]):
        ours = of_points(gt, gt + 1, f"gospa:c={c}:p=16", f"tgospa:c={c}:p=16:gamma={gamma}")
        assert np.isfinite([ours["GOSPA"], ours["TGOSPA"]]).all()


def test_empty_frames_do_not_count_so_timestamps_may_number_them():
    gt, pred = walking_scene(1).tracks()
    spread = [ts.Tracks(frame=side.frame * 10**9, id=side.id, xywh=side.xywh) for side in (gt, pred)]
    ours, expected = (
        ts.evaluate(*sides, protocol="plain", metrics=ALL).fields for sides in (spread, (gt, pred))
    )
    assert {n: v for n, v in ours.items() if "OSPA" in n} == {
        n: v for n, v in expected.items() if "OSPA" in n
    }


def test_classes_pool_and_average():
    box = [[0, 0, 10, 10]]
    gt = ts.Tracks(frame=[1, 2, 3, 1], id=[1, 1, 1, 2], xywh=box * 4, label=["ant"] * 3 + ["bee"])
    pred = ts.Tracks(frame=[1, 2, 3, 9], id=[1, 1, 1, 2], xywh=box * 4, label=["ant"] * 3 + ["cow"])
    result = ts.evaluate(gt, pred, metrics=ALL, by_class=True)
    found = {
        name: [row[f] for f in ("OSPA", "GOSPA", "OSPA2", "TGOSPA")] for name, row in result.classes.items()
    }
    assert found["ant"] == [0, 0, 0, 0]
    assert found["bee"] == found["cow"] == [0.5, 0.25, 1, 0.25]
    assert found["pooled"] == near([0.2, 0.1, 2 / 3, 0.5])
    assert found["class-mean"] == near([1 / 3, 1 / 6, 2 / 3, 1 / 6])


def test_a_sequence_with_both_sides_empty_scores_0_and_weighs_nothing():
    (gt, pred), nothing = walking_scene(2).tracks(), ts.Tracks(frame=[], id=[], xywh=[])
    result = ts.evaluate({"a": gt, "b": nothing}, {"a": pred, "b": nothing}, protocol="plain", metrics=ALL)
    names = [name for name in result if "OSPA" in name]
    assert {result.sequences["b"][name] for name in names} == {0}
    assert [result[name] for name in names] == [result.sequences["a"][name] for name in names]


@pytest.mark.parametrize("limit", ["TGOSPA_PAIRS", "TGOSPA_VARIABLES"])
def test_tgospa_refuses_past_its_size_before_solving(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    monkeypatch.delattr(tgospa_program, "_solved")
    with pytest.raises(ts.InputError, match=r"tgospa.* past the limit of 3\. Lower c"):
        ts.evaluate(*walking_scene(0).tracks(), metrics=ALL)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["ospa"], "needs c and p"),
        (["tgospa:c=1:p=1"], "needs gamma"),
        (["gospa:c=1:p=0.5"], "a number from 1 to 16"),
        (["ospa2:c=0"], "a positive number"),
        (["ospa:c=50:p=1"], "c must be at most 1"),
        (["ospa2", "--radius", "5"], "Write it like ospa2:c=50"),
    ],
)
def test_bad_parameters_get_a_remedy(options, message):
    finished = trackscore("eval", *TWO_PLAYERS, "--metrics", *options)
    assert (finished.status, message in " ".join(finished.err.split())) == (2, True), finished.err


@pytest.mark.parametrize("form", ["table", "json", "csv", "markdown", "latex"])
def test_every_format_shows_the_values_and_the_parameters(form):
    finished = trackscore("eval", *TWO_PLAYERS, "--metrics", ",".join([*ALL, "track-map"]), "--format", form)
    assert [text for text in ("TGOSPA", "OSPA2", "TrackmAP", "gamma=1") if text not in finished.out] == []


def test_the_default_cutoff_of_ospa2_is_in_the_signature():
    signatures = {ts.evaluate(*TWO_PLAYERS, metrics=[name]).signature for name in ("ospa2", "ospa2:c=1:p=1")}
    assert len(signatures) == 1


def test_only_tgospa_imports_scipy():
    program = "import sys, trackscore as ts; ts.evaluate(*sys.argv[1:]); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program, *TWO_PLAYERS], check=False).returncode == 0
