"""Text that holds only numbers has a parser of its own. It must give what Python and the other paths give."""

import math
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from support.scenes import TWO_PLAYERS

import trackscore as ts
from trackscore.formats.text import _numbers, reader


def parsed(text, width=1, separator=","):
    table = _numbers.parse(text.encode(), 0, ord(separator), width)
    return None if table is None else table.T.tolist()


@pytest.mark.parametrize("form", ["{!r}", "{:.2f}", "{:.6f}", "{:.14f}", "{:.17g}", "{:.18e}", "{:E}"])
def test_every_number_is_the_float_that_python_reads(form):
    rng = np.random.default_rng(0)
    values = rng.uniform(1, 10, 20_000) * 10.0 ** rng.integers(-3, 4, 20_000) * rng.choice([-1, 1], 20_000)
    cells = [form.format(value) for value in [*values.tolist(), *values.astype(np.float32).tolist()]]
    assert parsed("\n".join(cells)) == [[float(cell)] for cell in cells]


def test_numbers_next_to_halfway_between_two_floats():
    """Nineteen digits come within a thousandth of a float's spacing, where dividing once rounds the wrong way."""
    rng = np.random.default_rng(1)
    halfway = [Fraction(x) + Fraction(math.ulp(x)) / 2 for x in rng.uniform(100, 1000, 5_000).tolist()]
    digits = [math.floor(each * 10**16) + step for each in halfway for step in (0, 1)]
    cells = [str(Decimal(each).scaleb(-16)) for each in digits]
    assert any(each / 1e16 != float(cell) for each, cell in zip(digits, cells, strict=True))
    assert parsed("\n".join(cells)) == [[float(cell)] for cell in cells]


@pytest.mark.parametrize(
    "cell",
    ["-0", "-0.0", "007", "5.", "1e3", "1E+03", "25e-1", "0.0000123456789012345678", "9007199254740991"],
)
def test_unusual_numbers(cell):
    assert repr(parsed(cell)) == repr([[float(cell)]])


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "",
            "-",
            "+1",
            ".5",
            "1e",
            "1e+",
            "1e1000",
            "1.2.3",
            "1 ",
            "1x",
            "0x10",
            "1_0",
            "nan",
            "inf",
            "1\0",
        ),
        "9007199254740993",  # an id that a float would merge with its neighbour
        "1e16",
        "18446744073709551617",  # 1, after 64 bits overflow
        "0.12345678901234567890123",
        "1e-30",
        "4503599627370496.5",  # exactly halfway
    ],
)
def test_what_needs_care_is_left_to_the_other_paths(cell):
    assert parsed(f"1,2\n3,{cell}\n5,6", 2) is None
    assert parsed(f"1,2\n3,{cell}", 2) is None


@pytest.mark.parametrize(
    "text", ["1,2\n3\n", "1,2\n3,4,5\n", "1,2\n\n3,4\n", "1,2\r3,4", "1,2,\n", "1,2\n#\n"]
)
def test_rows_of_another_shape_are_left_to_them_too(text):
    assert parsed(text, 2) is None


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("1,2\n3,4", ","),
        ("1,2\r\n3,4\r\n\r\n", ","),
        ("1,  2\n3, 4\n", ","),
        ("1 2\n3 4\n", " "),
        ("1\t2\n3\t4", "\t"),
    ],
)
def test_line_ends_and_separators(text, separator):
    assert parsed(text, 2, separator) == [[1, 2], [3, 4]]


def outcome(path):
    try:
        tracks = ts.read(path)
    except ts.InputError as error:
        return str(error)
    columns = (
        tracks.frame,
        tracks.id,
        tracks.points,
        tracks.score,
        tracks.label,
        *tracks.attributes.values(),
    )
    return [None if column is None else column.tolist() for column in columns]


@pytest.mark.parametrize("seed", range(150))
def test_the_same_rows_or_the_same_refusal_as_without_it(seed, table, write, monkeypatch):
    rng = np.random.default_rng(seed)
    cells = table.assign(label=1, extra=0.25).astype(str).to_numpy()[:, : rng.integers(4, 10)]
    for _ in range(rng.integers(3)):
        cells[rng.integers(1, len(cells)), rng.integers(cells.shape[1])] = rng.choice(
            ["-1", "0", "11", "2.0", "1e15"]
        )
    header = [[*table.columns, "class", "extra"][: cells.shape[1]]] * (seed % 2)
    path = write("pred.txt", "".join(",".join(row) + "\n" for row in [*header, *cells]))
    found = outcome(path)
    monkeypatch.setattr(reader, "number_grid", lambda *_: None)
    assert outcome(path) == found


def test_scoring_such_text_imports_only_what_it_uses():
    unused = {
        "polars",
        "scipy",
        "numpy.ma",
        "trackscore.metrics.amota.family",
        "trackscore.analysis.gates.rules",
    }
    program = f"""
import sys
from trackscore.cli.main import main
try:
    main(["eval", *sys.argv[1:]])
finally:
    print("imported:", *{unused} & set(sys.modules))
"""
    run = subprocess.run(
        [sys.executable, "-c", program, *TWO_PLAYERS], capture_output=True, text=True, check=True
    )
    assert run.stdout.endswith("imported:\n")


@pytest.mark.parametrize("order", ["frame", "id"])
def test_a_long_file_is_cleared_of_exchanged_columns_only_if_they_are_not(order, write):
    """Such a file may be judged by its first rows. Neighbours stand too close here to settle it."""
    rows = [(frame, track, 15 * track + frame / 100) for frame in range(1, 201) for track in range(1, 41)]
    rows.sort(key=lambda row: row[order == "id"])
    assert len(ts.read(write("a.txt", "".join(f"{f},{t},{x},0,40,80\n" for f, t, x in rows)))) == 8_000
    exchanged = "".join(f"{t},{f},{3 * x},0,40,80\n" for f, t, x in rows)
    with pytest.raises(ts.InputError, match="seem to be exchanged"):
        ts.read(write("b.txt", exchanged))
    with pytest.raises(ts.InputError, match="seem to be exchanged"):
        ts.read(write("diverged.txt", exchanged.replace(",40,80", ",1e9,1e9", 1)))
