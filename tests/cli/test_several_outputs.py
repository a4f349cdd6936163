"""A repeated -o, and --digits."""

import re

import pytest
from support.command import trackscore
from support.shared import EXAMPLES

GT, OLD, NEW = (EXAMPLES / "three-trackers" / f"{name}.txt" for name in ("gt", "splits", "loose"))
BALL = [EXAMPLES / "basketball" / f"{name}.txt" for name in ("gt", "motion")]
COMMANDS = [
    ("eval", GT, OLD, NEW),
    ("compare", GT, OLD, NEW),
    ("explain", GT, OLD),
    ("sweep", *BALL, "--cutoffs", "0.5"),
]
FORMATS = {"json": "json", "csv": "csv", "md": "markdown", "tex": "latex", "txt": "table"}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_each_file_is_what_it_would_be_alone(command, tmp_path):
    finished = trackscore(*command, "-o", "-", *(f"-oout.{suffix}" for suffix in FORMATS))
    assert finished.out == (tmp_path / "out.txt").read_text()
    for suffix, format in FORMATS.items():
        assert (tmp_path / f"out.{suffix}").read_text() == trackscore(*command, "--format", format).out


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_digits_round_tables_alone(command):
    lines = trackscore(*command, "--digits", 1, "--format", "markdown").out.splitlines()
    cells = [cell.strip(" *") for line in lines if line.startswith("|") for cell in line.split("|")[2:]]
    # Only a p has four.
    assert {len(found[1]) for cell in cells if (found := re.fullmatch(r"[+-]?\d+\.(\d+)", cell))} - {4} == {1}
    assert trackscore(*command, "--digits", 1, "--format", "csv") == trackscore(*command, "--format", "csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "a.csv", "-o", "./a.csv"], "a.csv twice"),
        (["-o", "-", "-o", "-"], "standard output twice"),
        (["-o", "a.csv", "-o", OLD], "one of the inputs"),
        (["-o", "a.csv", "-o", "a.parquet"], "cannot be Parquet"),
        (["-o", "a.csv", "-o", "a.md", "--format", "latex"], "no effect"),
        (["-o", "a.csv", "--digits", "-1"], "--digits"),
    ],
)
def test_nothing_is_written_if_anything_is_refused(options, message, tmp_path):
    finished = trackscore("eval", GT, OLD, *options)
    assert (finished.status, message in finished.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_failed_gate_is_told_once_and_in_full():
    gated = ("eval", GT, OLD, "--require", "HOTA>=99%", "--digits", 0, "-o", "a.json", "-o", "a.md")
    for more in ([], ["-o", "-"], ["-o", "-", "--format", "csv"]):
        finished = trackscore(*gated, *more)
        assert (finished.status, len(re.findall(r"HOTA.* \d+\.\d{3}\b", finished.out + finished.err))) == (
            1,
            1,
        )


def test_parquet_beside_text(tmp_path):
    assert "Points lost" in trackscore("explain", GT, OLD, "-o", "a.parquet", "-o", "-").out
    assert (tmp_path / "a.parquet").read_bytes().startswith(b"PAR1")
