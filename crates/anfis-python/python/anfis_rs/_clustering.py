"""Fuzzy c-means and subtractive clustering."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from . import _data, _native
from ._data import Doubles, Path

Self = TypeVar("Self", bound="_Clustering")


class _Clustering(ClusterMixin, BaseEstimator):
    _method: ClassVar[str]
    n_jobs: int | None

    def fit(self: Self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the clusters.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Finite numbers.
        y : ignored
        sample_weight : array-like of shape (n_samples,), optional
            The weight of each row.

        Returns
        -------
        self
        """
        rows, parameters, start = _data.doubles(X), self.get_params(deep=False), None
        if not isinstance(parameters.get("init"), str | None):
            start = _data.doubles(parameters.pop("init"))
            if parameters["n_clusters"] not in ("auto", None, len(start)):
                raise ValueError(
                    f"`init` has {len(start)} centers, but `n_clusters` is {parameters['n_clusters']}"
                )
        settings = _data.settings({**parameters, "method": self._method})
        clusters = _native.Clusters.fit(
            rows, _data.weights(sample_weight, len(rows)), settings, start, self.n_jobs
        )
        self.labels_ = clusters.labels(rows, self.n_jobs)
        _data.remember_columns(self, X, rows.shape[1])
        return self._adopt(clusters)

    def _adopt(self: Self, clusters: _native.Clusters) -> Self:
        self._clusters = clusters
        self.__dict__.update(clusters.attributes())
        return self

    def _rows(self, X: Any) -> Doubles:
        check_is_fitted(self, "_clusters")
        if hasattr(self, "feature_names_in_") and _data.column_names(X):
            X = _data.select(X, self.feature_names_in_)
        rows = _data.doubles(X, min_rows=0)
        _data.require_width(self, rows.shape[1])
        return rows

    def predict(self, X: Any) -> NDArray[np.intp]:
        """The cluster of each row, from 0."""
        rows = self._rows(X)
        return self._clusters.labels(rows, self.n_jobs)

    def predict_proba(self, X: Any) -> Doubles:
        """Each row's membership in each cluster, as an array of shape (n_samples, n_clusters)."""
        rows = self._rows(X)
        return self._clusters.memberships(rows, self.n_jobs)

    def save(self, path: Path) -> None:
        """Write the clusters to a file that `anfis_rs.load` reads."""
        check_is_fitted(self, "_clusters")
        self._clusters.save(path)


class FuzzyCMeans(_Clustering):
    """Fuzzy c-means, plain or with a kernel.

    Parameters
    ----------
    n_clusters : int or "auto", default="auto"
        The number of clusters.
    m : float, optional
        The fuzzifier. The default is 2, or less where that would merge the clusters.
    kernel : {"linear", "gaussian", "cauchy", "polynomial", "fisher", "multiple"}, optional
        Linear by default.
    kernel_width : float, optional
        The kernel's width; by default the spread of the data.
    init : {"k-means++", "subtractive"} or array of centers, default="k-means++"
        Where it starts.
    max_iter : int, default=300
        The most iterations.
    tol : float, optional
        It stops at a smaller change; 0 runs exactly `max_iter` iterations.
    scale : {"none", "range", "standard"}, default="none"
        How columns are scaled for the distance. Centers are in the data's units in any case.
    random_state : int or RandomState, optional
        Seeds the start; 0 by default.
    n_jobs : int, optional
        The number of threads; one per core by default. Results do not depend on it.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
    labels_ : ndarray of shape (n_samples,)
    n_clusters_, n_iter_ : int
    m_, objective_ : float
        The fuzzifier used, and the final objective.
    kernel_shares_ : ndarray
        The learned weights of a multiple kernel.
    """

    _method = "fcm"

    def __init__(
        self,
        n_clusters: int | str = "auto",
        *,
        m: float | None = None,
        kernel: str | None = None,
        kernel_width: float | None = None,
        init: Any = "k-means++",
        max_iter: int = 300,
        tol: float | None = None,
        scale: str = "none",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.kernel = kernel
        self.kernel_width = kernel_width
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.scale = scale
        self.random_state = random_state
        self.n_jobs = n_jobs

    def validity(self, X: Any) -> dict[str, float | None]:
        """The partition coefficient and entropy, and the Xie-Beni and Fukuyama-Sugeno indices."""
        rows = self._rows(X)
        return self._clusters.validity(rows, self.n_jobs)


class SubtractiveClustering(_Clustering):
    """Chiu's subtractive clustering, plain or with a kernel. It finds the number of clusters itself.

    Parameters
    ----------
    radius : float or list of float, default=0.5
        A cluster's reach as a share of the range, for all columns or for each.
    kernel : str, optional
        Linear by default.
    kernel_width : float, optional
        The kernel's width.
    squash, accept, reject : float, optional
        Chiu's ratios; 1.25, 0.5 and 0.15 by default.
    scale : {"range", "standard", "none"}, default="range"
        What the radius is a share of.
    all_pairs : bool, default=False
        Compute every potential, and rule out no row by estimates.
    n_jobs : int, optional
        The number of threads; one per core by default.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
    center_indices_ : ndarray of shape (n_clusters,)
        The rows that are centers.
    labels_ : ndarray of shape (n_samples,)
    n_clusters_ : int
    widths_ : ndarray of shape (n_features,)
        The deviation of a cluster's Gaussian in each column.
    """

    _method = "subtractive"

    def __init__(
        self,
        radius: float | Sequence[float] = 0.5,
        *,
        kernel: str | None = None,
        kernel_width: float | None = None,
        squash: float | None = None,
        accept: float | None = None,
        reject: float | None = None,
        scale: str = "range",
        all_pairs: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.radius = radius
        self.kernel = kernel
        self.kernel_width = kernel_width
        self.squash = squash
        self.accept = accept
        self.reject = reject
        self.scale = scale
        self.all_pairs = all_pairs
        self.n_jobs = n_jobs
