"""`motmetrics.lap`: the assignment problem, and the choice of its solver."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trackscore.arrays import Ints
from trackscore.compat.motmetrics.refusals import UsageError
from trackscore.matching.partners import allowed_pairs, most_pairs, with_forbidden_priced
from trackscore.wording import quoted

Solver: TypeAlias = str | Callable[[NDArray[Any]], tuple[Any, Any]]

_HAS_LAP = find_spec("lap") is not None


def _lapjv(costs: NDArray[Any]) -> tuple[Ints, Ints]:
    cols, _ = import_module("lap").lapjv(with_forbidden_priced(costs), extend_cost=True, return_cost=False)
    return allowed_pairs(costs, cols)


# Most trackers' scripts ask for "lap". Solvers differ only between tied matchings, so SciPy serves without it.
solver_map: dict[str, Solver] = {"scipy": most_pairs, "lap": _lapjv if _HAS_LAP else most_pairs}
available_solvers = ["scipy", "lap"] if _HAS_LAP else ["scipy"]
default_solver: Solver = "scipy"


def linear_sum_assignment(costs: ArrayLike, solver: Solver | None = None) -> tuple[Ints, Ints]:
    """The rows and columns of the cheapest of the largest matchings. NaN or infinity forbids a pair.

    >>> linear_sum_assignment([[1, np.nan], [2, np.nan]])
    (array([0]), array([0]))
    """
    costs = np.asarray(costs)
    rows, cols = solver_function(solver)(costs) if costs.size else ((), ())
    return np.array(rows, dtype=int), np.array(cols, dtype=int)


@contextmanager
def set_default_solver(newsolver: Solver) -> Iterator[None]:
    """Use another solver within a `with` block."""
    global default_solver
    before, default_solver = default_solver, newsolver
    try:
        yield
    finally:
        default_solver = before


def solver_function(solver: Solver | None = None) -> Callable[[NDArray[Any]], tuple[Any, Any]]:
    solver = solver or default_solver
    found = solver_map.get(solver) if isinstance(solver, str) else solver
    if not callable(found):
        raise UsageError(f"trackscore has no solver {quoted(solver)}. Use 'scipy', 'lap' or a function.")
    return found


def is_exact(solver: Solver) -> bool:
    """Whether it is known to find a best matching. A caller's own function may be greedy."""
    return solver in (most_pairs, _lapjv)
