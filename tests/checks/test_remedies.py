"""Every remedy that a message offers is pasted onto the command, and gives the right score."""

import json

import numpy as np
import pytest
from support.clocks import backwards, resampled, runners, shifted
from support.remedies import evaluated, hotas, messages, remedies
from support.scenes import FRAME, Scene, write_benchmark
from support.shared import CASES

ALL_CASES = sorted([*(CASES / "inputs").iterdir(), *(CASES / "field").iterdir()])
# The right score of these is not that of their clean files: the remedy keeps one of two different rows.
WITHOUT_CLEAN_SCORE = ("duplicate-id",)


def overall(finished):
    return list(hotas(finished).values())[-1]


def right_hota(case, expect):
    if (case / "clean_gt.txt").exists() and case.name not in WITHOUT_CLEAN_SCORE:
        return overall(evaluated("clean_gt.txt", "clean_pred.txt", *expect.get("clean_args", ())))
    return expect.get("fields", {}).get("HOTA")


def with_remedy(arguments, remedy):
    """Where both files have the fault, the second is refused only once the first can be read."""
    after = evaluated(*arguments, *remedy.flags)
    if after.status and any(flag.startswith("--gt-") for flag in remedy.flags):
        for second in remedies(after.err):
            if any(flag.startswith("--pred-") for flag in second.flags):
                return evaluated(*arguments, *remedy.flags, *second.flags)
    return after


@pytest.mark.parametrize("case", ALL_CASES, ids=lambda case: case.name)
def test_in_a_case(case, monkeypatch):
    monkeypatch.chdir(case)
    expect = json.loads((case / "expect.json").read_text(encoding="utf-8"))
    arguments = expect.get("args", ["gt.txt", "pred.txt"])
    for code, message in messages(evaluated(*arguments)):
        scores = []
        for remedy in remedies(message):
            after = with_remedy(arguments, remedy)
            assert after.status == 0, f"{message}\n{after.err}"
            assert code is None or code not in dict(messages(after)), message
            if remedy.hota is not None:
                assert remedy.hota in [pytest.approx(each, abs=1e-5) for each in hotas(after).values()]
            scores.append(overall(after))
        # Where a message offers a choice, one of them is right.
        if any(scores) and (right := right_hota(case, expect)) is not None:
            assert pytest.approx(right, abs=1e-5) in scores, message


def test_the_cases_offer_remedies(monkeypatch):
    monkeypatch.chdir(CASES / "field" / "cvat-against-one-based")
    [(_, message)] = messages(evaluated("gt.xml", "pred.txt"))
    assert [(each.flags[1], each.hota) for each in remedies(message)] == [
        ("0", pytest.approx(0.75783)),
        ("-1", pytest.approx(0.80236)),
    ]


def as_is(rows):
    return rows


def by(frames):
    return lambda rows: shifted(rows, frames)


def at(scale, **phase):
    return lambda rows: resampled(rows, scale, **phase)


def perfect_but_for(folder, faults, sequences):
    """The folders of the ground truth and of each tracker. `faults` has one for each sequence, by tracker."""
    for tracker, of_tracker in faults.items():
        truths = [runners(seed) for seed in range(len(sequences))]
        scenes = [Scene(rows, fault(rows), 60) for rows, fault in zip(truths, of_tracker, strict=True)]
        gt, pred = write_benchmark(folder, dict(zip(sequences, scenes, strict=True)))
        pred.rename(folder / f"{tracker}.new")
    (folder / "runs").mkdir()
    return [gt, *((folder / f"{name}.new").rename(folder / "runs" / name) for name in faults)]


@pytest.mark.parametrize("given", [(), ("--pred-frame-offset", "0"), ("--pred-frame-offset", ":b=0")])
@pytest.mark.parametrize(
    "faults",
    [
        {"one": [by(-1)] * 3},
        {"one": [by(2), as_is, by(-3)]},
        {"one": [by(1), by(1), as_is]},
        {"one": [by(-1)] * 3, "two": [as_is] * 3, "three": [by(4)] * 3},
        {"one": [by(-1), by(5), as_is], "two": [as_is, by(-2), by(7)]},
        {"one": [at(2), as_is, at(30 / 25)], "two": [at(3, start=0)] * 3, "three": [backwards, by(1), as_is]},
        {"a": [by(1)] * 3, "b": [as_is, by(2), as_is]},
        {"my run (2)": [by(1)] * 3, "it's $HOME;x": [as_is, by(2), as_is], "lr=1,bs=2": [by(3)] * 3},
    ],
)
def test_trackers_and_sequences_that_need_different_flags(tmp_path, faults, given):
    arguments = [*perfect_but_for(tmp_path, faults, ["a", "b", "c d"]), *given]
    before = evaluated(*arguments)
    offered = [remedy for _, message in messages(before) for remedy in remedies(message)]
    for remedy in offered:
        after = hotas(evaluated(*arguments, *remedy.flags))
        changed = {place for place, hota in hotas(before).items() if place[1] and after[place] != hota}
        assert {after[place] for place in changed} == {1}, remedy
    together = evaluated(*arguments, *(flag for remedy in offered for flag in remedy.flags))
    assert (set(hotas(together).values()), messages(together)) == ({1}, [])


def test_the_first_of_many_warnings_puts_every_sequence_right(tmp_path):
    arguments = perfect_but_for(tmp_path, {"one": [by(frames) for frames in range(1, 7)]}, list("abcdef"))
    (_, first), *_ = messages(evaluated(*arguments))
    assert set(hotas(evaluated(*arguments, *remedies(first)[-1].flags)).values()) == {1}


def corners(rows):
    return np.column_stack([rows[:, :4], rows[:, 2:4] + rows[:, 4:6], rows[:, 6:]])


@pytest.mark.parametrize("fault", [corners, lambda rows: rows[rows[:, FRAME] <= 45]])
def test_a_flag_that_takes_no_name_is_kept_from_the_others(tmp_path, fault):
    faults = {"one": [as_is, fault, as_is], "two": [as_is] * 3}
    gt, one, two = perfect_but_for(tmp_path, faults, ["a", "b b", "c"])
    [(_, message)] = messages(evaluated(gt, one, two))
    assert "score this one by itself" in message
    [remedy] = remedies(message)
    assert hotas(evaluated(gt, one, *remedy.flags)) == {("one", "b b"): 1, ("one", None): 1}
