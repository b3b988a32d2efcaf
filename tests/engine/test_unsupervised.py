import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

from quizzer_engine import unsupervised
from quizzer_engine.checks import UndefinedError

SEEDS = range(10)


def cloud(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 5)
    return rng.normal(size=(25, n)) @ rng.normal(size=(n, n)) + rng.normal(size=n)


@pytest.mark.parametrize("seed", SEEDS)
def test_pca_matches_scikit_learn(seed):
    X = cloud(seed)
    ours, oracle = unsupervised.pca(X), PCA().fit(X)
    assert_allclose(ours.mean, oracle.mean_)
    assert_allclose(ours.covariance, oracle.get_covariance())
    assert_allclose(unsupervised.covariance_matrix(X, ddof=0), np.cov(X.T, bias=True))
    assert_allclose(ours.eigenvalues, oracle.explained_variance_)
    assert_allclose(ours.ratios, oracle.explained_variance_ratio_)
    assert_allclose(ours.components, oracle.components_, atol=1e-9)
    assert_allclose(ours.scores, oracle.transform(X), atol=1e-9)
    kept = unsupervised.explained_ratio(ours.eigenvalues[::-1], 2)
    assert kept == pytest.approx(oracle.explained_variance_ratio_[:2].sum())
    score = unsupervised.pca_score(X[0], ours.mean, 3 * ours.components[0])
    assert score == pytest.approx(oracle.transform(X)[0, 0])


def test_the_first_of_equally_large_entries_is_positive():
    assert_allclose(unsupervised.principal_axes([[5, -2], [-2, 5]]).components * 2**0.5, [[1, -1], [1, 1]])


@pytest.mark.parametrize("seed", SEEDS)
def test_kmeans_matches_scikit_learn(seed):
    X = cloud(seed)
    run = unsupervised.kmeans(X, X[:3])
    with threadpool_limits(1):
        oracle = KMeans(3, init=X[:3], n_init=1, algorithm="lloyd", tol=0).fit(X)
        once = KMeans(3, init=X[:3], n_init=1, algorithm="lloyd", max_iter=1).fit(X)
    assert_array_equal(run.labels, oracle.labels_)
    assert_allclose(run.centres, oracle.cluster_centers_)
    assert_allclose(unsupervised.cluster_means(X, oracle.labels_), oracle.cluster_centers_)
    assert [run.sse, unsupervised.cluster_sse(X, run.labels)] == pytest.approx([oracle.inertia_] * 2)
    first = run.steps[0]
    assert_allclose(first.centres, once.cluster_centers_)
    assert_array_equal(unsupervised.nearest_centres(X, first.centres), once.labels_)
    assert unsupervised.cluster_sse(X, once.labels_, first.centres) == pytest.approx(once.inertia_)
    distances = cdist(X, X[:3], "sqeuclidean")
    assert_allclose(unsupervised.centre_distances(X, X[:3]), distances)
    assert first.sse_before == pytest.approx(distances.min(axis=1).sum())
    assert (np.diff([sse for step in run.steps for sse in (step.sse_before, step.sse)]) <= 1e-12).all()


def test_online_centres_move_during_the_pass():
    # The first point drags centre 0 to 4, which is then nearer to 6 than centre 1 is.
    assert list(unsupervised.online_clusters([4, 6, 9], [0, 10])) == [0, 0, 1]
    assert list(unsupervised.nearest_centres([4, 6, 9], [0, 10])) == [0, 1, 1]


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (unsupervised.pca, ([[0.1, 2]] * 3,), "no variance"),
        (unsupervised.pca, ([[1, 2]],), "more than 1"),
        (unsupervised.pca, (np.ones((2, 201)),), "at most 200"),
        (unsupervised.principal_axes, ([1, 2],), "square"),
        (unsupervised.principal_axes, ([[1, 0], [1, 1]],), "symmetric"),
        (unsupervised.principal_axes, ([[1, 2], [2, 1]],), "negative"),
        (unsupervised.explained_ratio, ([1, 2], 3), "from 1 to 2"),
        (unsupervised.pca_score, ([1, 2], [0, 0], [0, 0]), "no direction"),
        (unsupervised.kmeans, ([1, 2], [0, 99]), "empty cluster"),
        (unsupervised.kmeans, ([1, 2], [99, 0]), "empty cluster"),
        (unsupervised.kmeans, (range(1000), range(1000)), "at most"),
        (unsupervised.cluster_sse, ([1, 2], [0, 1], [0]), "labels"),
    ],
)
def test_undefined_input_is_refused(function, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        function(*arguments)
