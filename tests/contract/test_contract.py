"""What users' programs and stored files rely on."""

import inspect
import json
import pickle
from pathlib import Path

import pytest
from support.command import trackscore
from support.scenes import TWO_PLAYERS
from support.shared import EXAMPLES

import trackscore as ts
from trackscore import plots
from trackscore.cli.main import application
from trackscore.metrics.catalogue import FAMILIES, family_class
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.options import OPTIONS

HERE = Path(__file__).parent
SIDES = EXAMPLES / "basketball" / "gt.txt", EXAMPLES / "basketball" / "motion.txt"
# Of 0.1.0, and with the options that 0.2.0 adds.
stored_pairs = pytest.mark.parametrize(
    ("protocol", "stored"),
    [(HERE / f"protocol-{each}.toml", HERE / f"result-{each}.json") for each in ("1", "0.2")],
)
# Users are handed these, and do not make them.
HANDED = {"Comparison", "Explanation", "InputError", "Result", "Sweep"}


def called(name, function):
    signature = inspect.signature(function)
    bare = [
        each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"
    ]
    shown = [each.replace(default=...) if hasattr(each.default, "shape") else each for each in bare]
    return f"{name}{signature.replace(parameters=shown, return_annotation=signature.empty)}"


def interface():
    named = {name: getattr(ts, name) for name in ts.__all__}
    named |= {f"plots.{name}": getattr(plots, name) for name in plots.__all__}
    made = [ts.evaluate(*TWO_PLAYERS), ts.explain(*TWO_PLAYERS), ts.compare(*TWO_PLAYERS, TWO_PLAYERS[0])]
    made += [ts.sweep(*TWO_PLAYERS, cutoffs=[0]), ts.MOTSequence([], [], []), ts.InputWarning("", "")]
    instances = {type(each): each for each in made}
    for name, value in named.items():
        yield called(name, value) if callable(value) and name not in HANDED else name
        if inspect.isclass(value) and value is not ts.InputError:
            for member in dir(instances.get(value, value)):
                if not (member.startswith("_") or hasattr(BaseException, member)):
                    held = getattr(value, member, None)
                    is_method = inspect.isfunction(held) or inspect.ismethod(held)
                    yield called(f"{name}.{member}", held) if is_method else f"{name}.{member}"
    for name in application.list_commands(None):
        command = application.get_command(None, name)
        yield from (f"trackscore {name} {flag}" for parameter in command.params for flag in parameter.opts)
    yield from (f"option {name}" for name, option in OPTIONS.items() if option.in_files)
    yield from (f"protocol {name}" for name in BENCHMARKS)
    yield from (f"field {name} {field.name}" for name in FAMILIES for field in family_class(name).fields)


def test_the_public_interface_is_the_pinned_one():
    pinned, found = set((HERE / "interface.txt").read_text().splitlines()), set(interface())
    assert {"gone or changed": pinned - found, "not pinned": found - pinned} == {
        "gone or changed": set(),
        "not pinned": set(),
    }


@stored_pairs
def test_a_stored_result_opens_whole(protocol, stored):
    text = stored.read_text()
    assert json.loads(ts.Result.from_json(text).to_json()) == json.loads(text)


def test_a_stored_result_keeps_its_warnings():
    assert "frame-offset" in repr(ts.Result.from_json((HERE / "result-1.json").read_text()))


def test_a_pickled_result_opens_and_works(tmp_path):
    result = pickle.loads((HERE / "result-1.pickle").read_bytes())
    assert result.sequences["gt"]["HOTA"] == result["HOTA"] == pytest.approx(0.47204102866266623)
    assert "frame-offset" in repr(result)
    assert result.to_polars().height == 2
    assert ts.Result.from_json(result.to_json()) == result == pickle.loads(pickle.dumps(result))
    (tmp_path / "main.json").write_text(result.to_json())
    gate = ("--baseline", tmp_path / "main.json", "--max-drop", "HOTA=0", "--strict")
    assert trackscore("eval", *SIDES, *gate).status == 0


@stored_pairs
def test_a_stored_protocol_gives_the_stored_scores(protocol, stored):
    stored = ts.Result.from_json(stored.read_text())
    result = ts.evaluate(*SIDES, protocol=protocol)
    assert {name: result[name] for name in stored.fields} == pytest.approx(stored.fields, abs=1e-9)


@stored_pairs
def test_a_stored_result_still_serves_as_a_baseline(protocol, stored):
    flags = ("--protocol", protocol, "--baseline", stored, "--max-drop", "HOTA=0")
    assert trackscore("eval", *SIDES, *flags).status == 0


@stored_pairs
def test_a_stored_result_makes_a_table(protocol, stored):
    assert f"{100 * ts.Result.from_json(stored.read_text())['HOTA']:.3f}" in trackscore("table", stored).out
