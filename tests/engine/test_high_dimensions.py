import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq
from sklearn.neighbors import KNeighborsRegressor

from quizzer_engine.checks import UndefinedError
from quizzer_engine.high_dimensions import grid_cells, nearest_neighbours, shell_fraction, subcube_edge


@pytest.mark.parametrize("seed", range(10))
def test_cells_and_shells_match_an_enumerated_grid(seed):
    rng = np.random.default_rng(seed)
    bins, d = int(rng.integers(2, 9)), int(rng.integers(1, 5))
    layers = int(rng.integers(0, bins // 2 + 1))
    cells = list(itertools.product(range(bins), repeat=d))
    outer = [cell for cell in cells if min(cell) < layers or max(cell) >= bins - layers]
    assert grid_cells(bins, d) == len(cells)
    assert shell_fraction(layers / bins, d) == pytest.approx(len(outer) / len(cells))


@pytest.mark.parametrize("seed", range(10))
def test_the_edge_is_the_root_of_the_volume(seed):
    rng = np.random.default_rng(seed)
    fraction, d = rng.uniform(), rng.integers(1, 50)
    root = brentq(lambda edge: np.prod([edge] * d) - fraction, 0, 1)
    assert subcube_edge(fraction, d) == pytest.approx(root)


def test_extremes_keep_their_precision():
    assert grid_cells(np.int64(10), np.int64(30)) == 10**30
    assert_allclose(shell_fraction(1e-20, 5), 1e-19)


@pytest.mark.parametrize("seed", range(10))
def test_neighbours_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, y, query = rng.normal(size=(12, 3)), rng.normal(size=12), rng.normal(size=3)
    k, p = 1 + seed % 3, 1 + seed % 2
    model = KNeighborsRegressor(n_neighbors=k, p=p).fit(X, y)
    (distances,), (indices,) = model.kneighbors([query])
    result = nearest_neighbours(X, y, query, k, p)
    assert list(result.indices) == list(indices)
    assert_allclose(result.distances[indices], distances)
    assert_allclose(result.prediction, model.predict([query])[0])


def test_a_tie_goes_to_the_first_sample():
    assert nearest_neighbours([3, 1], [10, 20], 2).prediction == 10


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (grid_cells, (10, 301), "only up to"),
        (grid_cells, (2.5, 3), "whole number"),
        (subcube_edge, (1.2, 3), "between 0 and 1"),
        (subcube_edge, (0.5, 0), "whole number"),
        (shell_fraction, (0.6, 3), "between 0 and 0.5"),
        (nearest_neighbours, ([[1, 2]], [1], [1]), "2 entries"),
        (nearest_neighbours, ([1, 2], [1, 2], 1, 3), "number of samples"),
    ],
)
def test_undefined_input_is_refused(function, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        function(*arguments)
