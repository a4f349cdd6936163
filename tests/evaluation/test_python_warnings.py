import pickle
import warnings

import pytest
from support.command import trackscore
from support.shared import CASES
from support.small import codes, lanes

import trackscore as ts

ZERO_BASED = CASES / "inputs/pred-zero-based/gt.txt", CASES / "inputs/pred-zero-based/pred.txt"
CALLS = {
    "evaluate": lambda tmp_path, **options: ts.evaluate(*ZERO_BASED, **options),
    "Scorer": lambda tmp_path, **options: ts.Scorer(ZERO_BASED[0], **options)(ZERO_BASED[1]),
    "explain": lambda tmp_path, **options: ts.explain(*ZERO_BASED, **options),
    "compare": lambda tmp_path, **options: ts.compare(*ZERO_BASED, ZERO_BASED[0], **options),
    "sweep": lambda tmp_path, **options: ts.sweep(*ZERO_BASED, cutoffs=[0, 0.1], **options),
    "report": lambda tmp_path, **options: ts.report(*ZERO_BASED, tmp_path / "report.html", **options),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_warning_is_raised_once_at_the_users_line_unless_it_is_allowed(call, tmp_path):
    with pytest.warns(ts.InputWarning) as raised:
        result = call(tmp_path)
    assert [(each.message, each.filename) for each in raised] == [(result.warnings[0], __file__)]
    with warnings.catch_warnings(action="error"):
        assert call(tmp_path, allow="frame-offset", strict=True).warnings == []


def test_a_filter_can_make_a_warning_an_error_that_pickles():
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning) as raised:
        ts.evaluate(*ZERO_BASED)
    assert pickle.loads(pickle.dumps(raised.value)).code == "frame-offset"


def test_one_fault_in_many_sequences_is_raised_a_few_times():
    gt = {str(name): lanes("a") for name in range(50)}
    with pytest.warns(ts.InputWarning) as raised:
        result = ts.evaluate(gt, {"0": lanes("1")}, missing="empty")
    assert (len(raised), codes(result)) == (3, ["empty-prediction"] * 49)
    assert "47 more sequences" in str(raised[-1].message)


def test_the_command_allows_only_the_codes_given():
    def status(*codes):
        return trackscore("eval", *ZERO_BASED, "--strict", *(f"--allow={code}" for code in codes)).status

    assert [status("scale"), status("scale", "frame-offset"), status("scale,frame-offset")] == [2, 0, 0]
    assert "Did you mean frame-offset?" in trackscore("eval", *ZERO_BASED, "--allow", "frame-ofset").err


def test_the_command_says_a_warning_once(recwarn):
    assert (trackscore("eval", *ZERO_BASED).err.count("[frame-offset]"), len(recwarn)) == (1, 0)
