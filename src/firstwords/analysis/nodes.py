"""Whether single nodes tell types apart. Activations are shaped (types, tokens, nodes).

Each measure takes `weights`, (resamples, types, tokens), and gives a value for each resample.
"""

import numba
import numpy as np
from scipy.stats import t as student

LEVEL = 0.05  # of PSI's tests
FLOOR = 1e-6  # of a node's whole variance, so that d′ is finite where it does not vary in a type


def d_prime_and_psi(by_type: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Node separability (equations 4 and 5), and the selectivity index. Dead nodes count as 0.

    PSI is the share of nodes and pairs of types for which Student's t, which is d′ √(tokens / 2),
    is significant.

    >>> by_type = np.array([[[0.0], [1.0], [2.0]], [[3.0], [4.0], [5.0]]])
    >>> np.ravel(d_prime_and_psi(by_type, np.ones((1, 2, 3)))).round(4)
    array([3., 1.])
    """
    _, tokens, _ = by_type.shape
    scale = by_type.std(axis=(0, 1), dtype=float)
    centres = by_type.mean(axis=1, keepdims=True, dtype=float)
    scale[scale <= 1e-7 * abs(centres).max(axis=(0, 1))] = np.inf
    rest = ((by_type - centres) / scale).astype(np.float32)
    shares = (weights / weights.sum(axis=2, keepdims=True)).astype(np.float32).swapaxes(0, 1)
    means = shares @ rest  # (types, resamples, nodes)
    variances = (shares @ rest**2 - means**2) * (tokens / (tokens - 1))
    means += (centres - centres.mean(axis=0)) / scale
    critical = student.isf(LEVEL / 2, 2 * tokens - 2) ** 2 * 2 / tokens
    return _over_pairs(means, variances.clip(FLOOR), np.float32(critical))


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _over_pairs(
    means: np.ndarray, variances: np.ndarray, critical: np.float32
) -> tuple[np.ndarray, np.ndarray]:
    types, resamples, nodes = means.shape
    d_prime, psi = np.zeros(resamples), np.zeros(resamples)
    for r in range(resamples):
        mean, half = means[:, r].copy(), variances[:, r] / np.float32(2)
        for i in range(types):
            for j in range(i):
                total, significant = np.float32(0), np.float32(0)
                for n in range(nodes):
                    gap = mean[i, n] - mean[j, n]
                    square = gap * gap / (half[i, n] + half[j, n])
                    total += square
                    significant += np.float32(square > critical)
                d_prime[r] += np.sqrt(total / nodes)
                psi[r] += significant / nodes
    pairs = types * (types - 1) / 2
    return d_prime / pairs, psi / pairs
