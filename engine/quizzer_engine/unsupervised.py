"""Principal component analysis and k-means.

X has shape (m, n), a row a point, and centres have shape (k, n). Clusters are numbered from 0.
The limits are 200 features for PCA, 500,000 for m * k * n, and 100 k-means iterations.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quizzer_engine.checks import Floats, UndefinedError, finite, require, samples, vector, whole

__all__ = [
    "KMeansRun",
    "KMeansStep",
    "Pca",
    "PrincipalAxes",
    "centre_distances",
    "cluster_means",
    "cluster_sse",
    "covariance_matrix",
    "explained_ratio",
    "kmeans",
    "kmeans_step",
    "nearest_centres",
    "online_clusters",
    "pca",
    "pca_score",
    "principal_axes",
]

MAX_FEATURES = 200
MAX_DIFFERENCES = 500_000
MAX_ITERATIONS = 100
ROUNDING = 1e-12

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class PrincipalAxes:
    eigenvalues: Floats  # largest first
    components: Floats  # a unit eigenvector a row; its first entry of largest magnitude is positive
    ratios: Floats  # eigenvalue / trace


@dataclass(frozen=True)
class Pca(PrincipalAxes):
    mean: Floats
    covariance: Floats
    scores: Floats  # a row a point, a column a component


@dataclass(frozen=True)
class KMeansStep:
    labels: Indices  # by the old centres
    centres: Floats  # the means of those clusters
    sse_before: float  # those clusters about the old centres
    sse: float  # and about the new


@dataclass(frozen=True)
class KMeansRun:
    labels: Indices
    centres: Floats
    sse: float
    steps: list[KMeansStep]


def covariance_matrix(X: ArrayLike, ddof: int = 1) -> Floats:
    """C = Xc^T Xc / (m - ddof), where Xc is X minus its column means. Shape (n, n)."""
    points = samples(X)
    require(points.shape[1] <= MAX_FEATURES, f"there may be at most {MAX_FEATURES} features")
    require(len(points) > ddof, f"a covariance needs more than {ddof} points")
    # Shifting by one of the points first leaves a constant feature at exactly 0.
    shifted = points - points[0]
    centred: Floats = shifted - shifted.mean(axis=0)
    return centred.T @ centred / (len(points) - ddof)


def principal_axes(covariance: ArrayLike) -> PrincipalAxes:
    """The eigenvalues, unit components and explained ratios of a covariance matrix, largest first.

    Where eigenvalues repeat, the components are one valid choice.
    """
    matrix = finite(covariance, "the covariance matrix")
    require(matrix.shape == (len(np.atleast_1d(matrix)),) * 2, "a covariance matrix must be square")
    require(len(matrix) <= MAX_FEATURES, f"there may be at most {MAX_FEATURES} features")
    require(matrix.any(), "the data have no variance")
    noise = ROUNDING * np.abs(matrix).max()
    require((np.abs(matrix - matrix.T) <= noise).all(), "a covariance matrix must be symmetric")
    values, columns = np.linalg.eigh(matrix)
    require(values[0] >= -noise, "a covariance matrix cannot have a negative eigenvalue")
    values, components = np.maximum(values[::-1], 0), columns.T[::-1]
    sizes = np.abs(components)
    leading = np.argmax(sizes >= sizes.max(axis=1, keepdims=True) - ROUNDING, axis=1)
    signs = np.sign(components[np.arange(len(values)), leading])
    return PrincipalAxes(values, components * signs[:, None], values / np.trace(matrix))


def pca(X: ArrayLike, ddof: int = 1) -> Pca:
    """PCA of the rows of X: mean, covariance, eigenvalues, components, ratios and scores Xc v."""
    points = samples(X)
    mean, covariance = points.mean(axis=0), covariance_matrix(points, ddof)
    axes = principal_axes(covariance)
    scores = (points - mean) @ axes.components.T
    return Pca(axes.eigenvalues, axes.components, axes.ratios, mean, covariance, scores)


def explained_ratio(eigenvalues: ArrayLike, k: int = 1) -> float:
    """The share of the variance that the k largest eigenvalues, given in any order, account for."""
    values = np.sort(vector(eigenvalues, "eigenvalues"))[::-1]
    require(values[-1] >= 0, "a covariance matrix cannot have a negative eigenvalue")
    require(values[0] > 0, "the data have no variance")
    return float(values[: whole(k, "k", 1, len(values))].sum() / values.sum())


def pca_score(x: ArrayLike, mean: ArrayLike, direction: ArrayLike) -> float:
    """The coordinate of x along a direction v of any length: (x - mean).v / ||v||."""
    v = vector(direction, "direction")
    require(v.any(), "the zero vector has no direction")
    centred = vector(x, "x", len(v)) - vector(mean, "mean", len(v))
    return float(centred @ v / math.hypot(*v))


def centre_distances(X: ArrayLike, centres: ArrayLike) -> Floats:
    """The squared distance ||x - centre||^2 from each point to each centre. Shape (m, k)."""
    points, means = samples(X), samples(centres, "centres")
    require(points.shape[1] == means.shape[1], "points and centres must have the same features")
    require(points.size * len(means) <= MAX_DIFFERENCES, f"m * k * n may be at most {MAX_DIFFERENCES}")
    distances: Floats = ((points[:, None] - means) ** 2).sum(axis=2)
    return distances


def nearest_centres(X: ArrayLike, centres: ArrayLike) -> Indices:
    """The index of each point's nearest centre; of equally near ones, the first."""
    labels: Indices = centre_distances(X, centres).argmin(axis=1)
    return labels


def _cluster_labels(labels: ArrayLike, m: int, k: int) -> Indices:
    values = vector(labels, "labels", m)
    require(((values >= 0) & (values < k) & (values % 1 == 0)).all(), f"labels must be from 0 to {k - 1}")
    return values.astype(np.intp)


def cluster_means(X: ArrayLike, labels: ArrayLike) -> Floats:
    """The mean of each cluster, for labels 0 to k - 1. Shape (k, n)."""
    points = samples(X)
    members = _cluster_labels(labels, len(points), len(points))
    sizes = np.bincount(members)
    require(sizes.all(), "an empty cluster has no mean")
    totals = np.zeros((len(sizes), points.shape[1]))
    np.add.at(totals, members, points)
    return totals / sizes[:, None]


def cluster_sse(X: ArrayLike, labels: ArrayLike, centres: ArrayLike | None = None) -> float:
    """SSE = sum ||x - its centre||^2. The centres default to the cluster means."""
    distances = centre_distances(X, cluster_means(X, labels) if centres is None else centres)
    m, k = distances.shape
    return float(distances[np.arange(m), _cluster_labels(labels, m, k)].sum())


def kmeans_step(X: ArrayLike, centres: ArrayLike) -> KMeansStep:
    """Assign every point to its nearest centre, then move each centre to its cluster's mean."""
    points, old = samples(X), samples(centres, "centres")
    distances = centre_distances(points, old)
    labels = distances.argmin(axis=1)
    require(labels.max() == len(old) - 1, "an empty cluster has no mean")
    new = cluster_means(points, labels)
    sse = float(((points - new[labels]) ** 2).sum())
    return KMeansStep(labels, new, float(distances.min(axis=1).sum()), sse)


def kmeans(X: ArrayLike, centres: ArrayLike) -> KMeansRun:
    """Iterate from the given centres until the assignment repeats: labels, centres, sse and the steps."""
    points = samples(X)
    steps = [kmeans_step(points, centres)]
    for _ in range(MAX_ITERATIONS):
        last = steps[-1]
        following = kmeans_step(points, last.centres)
        if np.array_equal(following.labels, last.labels):
            return KMeansRun(last.labels, last.centres, last.sse, steps)
        steps.append(following)
    raise UndefinedError(f"k-means did not settle within {MAX_ITERATIONS} iterations")


def online_clusters(X: ArrayLike, centres: ArrayLike) -> Indices:
    """The labels from one pass in which a centre moves to the mean of its points as soon as it gains one."""
    points, moving = samples(X), samples(centres, "centres").copy()
    labels, sizes = nearest_centres(points, moving), np.zeros(len(moving))
    for index, point in enumerate(points):
        nearest = labels[index] = ((moving - point) ** 2).sum(axis=1).argmin()
        sizes[nearest] += 1
        moving[nearest] += (point - moving[nearest]) / sizes[nearest]
    return labels
