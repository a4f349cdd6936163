"""Between dense matrices, which tests can read, and the sparse graph that the kernels take."""

from collections.abc import Sequence

import numpy as np

from trackscore.arrays import Floats
from trackscore.matching.graph import Graph
from trackscore.matching.sequence import MOTSequence, prepare


def sequence_of(matrices: Sequence[Floats], resets: Sequence[int] = ()) -> MOTSequence:
    """One timestep per matrix, in which row i is object i and column j is track j."""
    gt, pred = ([np.arange(np.shape(matrix)[axis]) for matrix in matrices] for axis in (0, 1))
    return MOTSequence(gt, pred, matrices, resets)


def graph_of(matrices: Sequence[Floats]) -> Graph:
    return prepare(sequence_of(matrices)).graph


def dense(graph: Graph, values: Floats) -> Floats:
    """One value per edge, spread over the whole sequence's (ground-truth rows, predicted rows)."""
    matrix = np.zeros((len(graph.gt), len(graph.pred)))
    matrix[graph.edges.gt_row(), graph.edges.pred_row] = values
    return matrix
