"""The main axes of a sparse matrix. scikit-learn has this too, but takes longer to load than it takes to run."""

import numpy as np
from scipy import sparse

_SPARE_AXES = 10


def _orthonormal(block: np.ndarray) -> np.ndarray:
    """Through the small Gram matrix, which is several times as fast as QR. A direction that is not there becomes 0."""
    squares, turns = np.linalg.eigh(block.T.astype(float) @ block)
    real = squares > 1e-9 * squares.max(initial=0)
    return np.asarray(block @ (turns * real / np.sqrt(np.where(real, squares, 1))).astype(block.dtype))


def main_axes(
    matrix: sparse.csr_array, count: int, rounds: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The largest singular values and, as columns, their right vectors, by randomised subspace iteration."""
    axes = random.standard_normal((matrix.shape[1], count + _SPARE_AXES), dtype=np.float32)
    for _round in range(rounds + 1):
        axes = _orthonormal(matrix.T @ _orthonormal(matrix @ axes))
    images = (matrix @ axes).astype(float)
    squares, turns = np.linalg.eigh(images.T @ images)
    return np.sqrt(np.maximum(squares[::-1][:count], 0)), axes @ turns[:, ::-1][:, :count].astype(axes.dtype)
