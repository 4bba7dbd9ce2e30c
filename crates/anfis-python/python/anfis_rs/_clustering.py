"""Fuzzy c-means and subtractive clustering."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from . import _data, _native, _parameters
from ._data import Doubles, Path
from ._parameters import documented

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
        rows = _data.doubles(X)
        parameters = self.get_params(deep=False)
        del parameters["n_jobs"]
        has_centers = not isinstance(parameters.get("init"), str | None)
        start = _data.doubles(parameters.pop("init")) if has_centers else None
        settings = _parameters.as_text({**parameters, "method": self._method})
        weights = _data.weights(sample_weight, len(rows))
        clusters, notes = _native.Clusters.fit(rows, weights, settings, start, self.n_jobs)
        _parameters.warn(notes)
        self.labels_ = clusters.labels(rows, self.n_jobs)
        _data.remember_columns(self, X, rows.shape[1])
        return self._adopt(clusters)

    def _adopt(self: Self, clusters: _native.Clusters) -> Self:
        self._clusters = clusters
        self.__dict__.update(clusters.attributes())
        return self

    def _rows(self, X: Any) -> Doubles:
        check_is_fitted(self, "_clusters")
        frame = _data.frame_of(X)
        if frame is not None and hasattr(self, "feature_names_in_") and _data.column_names(X):
            X = _data.select(frame, self.feature_names_in_).to_native()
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


_CMEANS_ATTRIBUTES = """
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


@documented(_CMEANS_ATTRIBUTES, init='Where it starts: "k-means++", "subtractive", or an array of centers.')
@dataclass(eq=False, repr=False)
class FuzzyCMeans(_Clustering):
    """Fuzzy c-means, plain or with a kernel. Centers are in the data's units, however it is scaled."""

    _method = "fcm"

    n_clusters: int | str = "auto"
    _: KW_ONLY
    m: float | None = None
    kernel: str | None = None
    kernel_width: float | None = None
    init: Any = "k-means++"
    max_iter: int = 300
    tol: float | None = None
    scale: str = "none"
    random_state: Any = None
    n_jobs: int | None = None

    def validity(self, X: Any) -> dict[str, float | None]:
        """The partition coefficient and entropy, and the Xie-Beni and Fukuyama-Sugeno indices."""
        rows = self._rows(X)
        return self._clusters.validity(rows, self.n_jobs)


_SUBTRACTIVE_ATTRIBUTES = """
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


@documented(_SUBTRACTIVE_ATTRIBUTES)
@dataclass(eq=False, repr=False)
class SubtractiveClustering(_Clustering):
    """Chiu's subtractive clustering, plain or with a kernel. It finds the number of clusters itself."""

    _method = "subtractive"

    radius: float | Sequence[float] = 0.5
    _: KW_ONLY
    kernel: str | None = None
    kernel_width: float | None = None
    squash: float | None = None
    accept: float | None = None
    reject: float | None = None
    scale: str = "range"
    all_pairs: bool = False
    n_jobs: int | None = None
