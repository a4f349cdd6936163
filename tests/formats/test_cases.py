"""Each case in tests/cases/inputs, through the command's exit status and JSON."""

import json

import pytest
from support.shared import CASES

from trackscore.cli.main import main


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(["eval", *map(str, arguments), "--format", "json"])
        out, err = capsys.readouterr()
        return stopped.value.code, json.loads(out) if out else None, err

    return run


@pytest.mark.parametrize("case", sorted((CASES / "inputs").iterdir()), ids=lambda case: case.name)
def test_case(case, run):
    expect, files = json.loads((case / "expect.json").read_text()), (case / "gt.txt", case / "pred.txt")
    status, result, err = run(*files)
    if expect["outcome"] == "refuses":
        assert (status, result) == (2, None)
        assert all(part in " ".join(err.split()) for part in ("pred.txt, lines", "id '11'", "frame 2"))
        return
    assert status == 0
    assert (
        [each["code"] for each in result["warnings"]] == [expect["warning"]]
        if "warning" in expect
        else (not result["warnings"])
    )
    assert run(*files, "--strict")[0] == (2 if "warning" in expect else 0)
    if "fix" in expect:
        assert " ".join(expect["fix"]) in result["warnings"][0]["message"]
        result = run(*files, *expect["fix"])[1]
    fields = result["results"][-1]["fields"]
    if case.name == "empty-pred":
        assert (fields["HOTA"], fields["CLR_FN"]) == (0, 24)
    else:
        assert fields == run(case / "clean_gt.txt", case / "clean_pred.txt")[1]["results"][-1]["fields"]
