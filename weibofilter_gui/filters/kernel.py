"""Products of the rows of a sparse matrix with each other, as fast as their mix of full and rare columns allows."""

import numpy as np
from scipy import sparse

from weibofilter_gui.filters.plane import Matrix, Plane


def split_columns(vectors: Matrix, share: float) -> tuple[np.ndarray, np.ndarray, Matrix]:
    """The columns that more than `share` of the rows fill, their dense block, and the matrix without their cells.

    A dense block goes through BLAS, which is far faster for it than a sparse product.
    """
    is_common = np.bincount(vectors.indices, minlength=vectors.shape[1]) > share * vectors.shape[0]
    columns = np.flatnonzero(is_common)
    if not len(columns):
        return columns, np.empty((vectors.shape[0], 0), dtype=vectors.dtype), vectors
    rare = np.flatnonzero(~is_common.take(vectors.indices))
    pointers = np.searchsorted(rare, vectors.indptr).astype(vectors.indices.dtype)
    rest = sparse.csr_array((vectors.data[rare], vectors.indices[rare], pointers), shape=vectors.shape)
    return columns, vectors[:, columns].toarray(), rest


def squared_lengths(dense: np.ndarray, rest: Matrix) -> np.ndarray:
    """SciPy's `power` would sort the cells of the caller's matrix in place."""
    squares = sparse.csr_array((rest.data**2, rest.indices, rest.indptr), shape=rest.shape)
    return np.einsum("ij,ij->i", dense, dense) + squares @ np.ones(rest.shape[1], dtype=rest.dtype)


class Kernel:
    """The linear kernel with a constant feature, never formed. A plane is a mix of the rows: one factor for each."""

    def __init__(self, vectors: Matrix) -> None:
        self._columns, self._dense, self._sparse = split_columns(vectors, 0.5)
        self._transposed = self._sparse.T
        self.diagonal = 1.0 + squared_lengths(self._dense, self._sparse)

    def scores(self, factors: np.ndarray) -> np.ndarray:
        narrow = factors.astype(self._sparse.dtype, copy=False)
        scores = self._sparse @ (self._transposed @ narrow) + factors.sum()
        return scores + self._dense @ (narrow @ self._dense) if len(self._columns) else scores

    def plane(self, factors: np.ndarray) -> Plane:
        weights = self._transposed @ factors
        weights[self._columns] = factors @ self._dense
        return Plane(weights, float(factors.sum()))


def products(rows: Matrix, others: Matrix) -> np.ndarray:
    """`rows @ others.T`, dense."""
    _columns, dense, rest = split_columns(sparse.vstack([rows, others], format="csr"), 0.1)
    count = rows.shape[0]
    return np.asarray(dense[:count] @ dense[count:].T + (rest[:count] @ rest[count:].T).toarray(), dtype=float)
