"""Inputs as tools really write them and users really bring them. Each folder's expect.json says what is right."""

import json
import re

import pytest
from support.command import trackscore
from support.shared import CASES

FIELD_CASES = sorted((CASES / "field").iterdir())


def overall(finished):
    rows = [row for row in finished.json()["results"] if row["sequence"] == "COMBINED"]
    rows = rows or finished.json()["results"]
    return next((row for row in rows if row["class"] == "pooled"), rows[-1])["fields"]


def has_fields(finished, wanted):
    if finished.status:
        return False
    return {name: overall(finished).get(name) for name in wanted} == pytest.approx(wanted, abs=1e-5)


def same(finished, expect):
    arguments = ["clean_gt.txt", "clean_pred.txt", "--protocol", "plain", *expect.get("clean_args", ())]
    return has_fields(finished, overall(trackscore("eval", *arguments, "--format", "json")))


def fields(finished, expect):
    return has_fields(finished, expect["fields"])


def warns(finished, expect):
    said = [] if finished.status else finished.json()["warnings"]
    return any(re.search(expect.get("mention", ""), f"{each['code']}: {each['message']}") for each in said)


def refuses(finished, expect):
    return finished.status == 2 and re.search(expect["mention"], " ".join(finished.err.split()))


OUTCOMES = {outcome.__name__: outcome for outcome in (same, fields, warns, refuses)}


@pytest.mark.parametrize("case", FIELD_CASES, ids=lambda case: case.name)
def test_case(case, monkeypatch):
    expect = json.loads((case / "expect.json").read_text(encoding="utf-8"))
    monkeypatch.chdir(case)
    finished = trackscore("eval", *expect["args"], "--format", "json")
    right = [OUTCOMES[expect[key]] for key in ("outcome", "or") if key in expect]
    assert any(outcome(finished, expect) for outcome in right), finished.err
