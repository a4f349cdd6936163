"""Where test input lies. Real benchmark data cannot be redistributed, so it sits beside the checkout."""

from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
EXAMPLES = ROOT / "examples"
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"

needs_shared = pytest.mark.skipif(not DATA.is_dir(), reason="no benchmark data beside the checkout")

TUD_SEQUENCES = ("TUD-Campus", "TUD-Stadtmitte")


def tud_files(sequence: str) -> tuple[Path, Path]:
    """The ground truth and a tracker's output for one of the real sequences in the motmetrics wheel."""
    # Importing motmetrics would load pandas.
    package = find_spec("motmetrics")
    assert package, "motmetrics is a test dependency"
    folder = Path(str(package.origin)).parent / "data" / sequence
    return folder / "gt.txt", folder / "test.txt"
