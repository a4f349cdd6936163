"""Columns that hold something other than what a score assumes."""

from collections import Counter
from collections.abc import Iterator

from trackscore.checks.finding import Finding
from trackscore.protocols.plan import Plan
from trackscore.tracks.rows import Rows


def odd_columns(gt: Rows, pred: Rows, set_aside: Counter[str], plan: Plan) -> Iterator[Finding]:
    yield from ()
