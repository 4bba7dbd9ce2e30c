"""Fuzzy c-means and subtractive clustering."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from . import _data, _native, _parameters
from ._data import Doubles, Path
from ._parameters import documented

Self = TypeVar("Self", bound="_Clustering")


class CountScore(NamedTuple):
    """How one number of clusters did. `separate` counts the groups with valleys between them."""

    n_clusters: int
    silhouette: float | None
    fuzzy_silhouette: float | None
    separate: int
    evidence: float | None


class Description(NamedTuple):
    """A cluster in words, the share of its rows that they fit, and its share of the rows that they fit."""

    text: str
    recall: float
    precision: float


class Descriptions(list[Description]):
    """One for each cluster. They print with what their words mean."""

    def __init__(self, text: str, clusters: list[tuple[str, float, float]]) -> None:
        super().__init__(Description(*it) for it in clusters)
        self._text = text

    def __repr__(self) -> str:
        return self._text


def _cells(X: Any, min_rows: int = 1) -> tuple[Doubles, bool]:
    """Frames and masked arrays have missing cells. In a bare array, NaN is more likely a fault."""
    return _data.doubles(X, min_rows), _data.frame_of(X) is not None or np.ma.isMaskedArray(X)


class _Clustering(ClusterMixin, BaseEstimator):
    _method: ClassVar[str]
    n_jobs: int | None

    def fit(self: Self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the clusters.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Numbers. A frame or a masked array may have missing cells.
        y : ignored
        sample_weight : array-like of shape (n_samples,), optional
            The weight of each row.

        Returns
        -------
        self
        """
        cells = rows, _ = _cells(X)
        parameters = self.get_params(deep=False)
        del parameters["n_jobs"]
        has_centers = not isinstance(parameters.get("init"), str | None)
        start = _data.doubles(parameters.pop("init")) if has_centers else None
        settings = _parameters.as_text({"method": self._method, **parameters})
        weights = _data.weights(sample_weight, len(rows))
        names = _data.column_names(X)
        clusters, count, notes = _native.Clusters.fit(cells, names, weights, settings, start, self.n_jobs)
        _parameters.warn(notes)
        self.labels_ = clusters.labels(cells, self.n_jobs)
        self.grouping_, self.count_scores_ = count[0], [CountScore(*it) for it in count[1]]
        _data.remember_columns(self, X, rows.shape[1])
        return self._adopt(clusters)

    def _adopt(self: Self, clusters: _native.Clusters) -> Self:
        self._clusters = clusters
        self.__dict__.update(clusters.attributes())
        return self

    def _rows(self, X: Any) -> tuple[Doubles, bool]:
        check_is_fitted(self, "_clusters")
        frame = _data.frame_of(X)
        if frame is not None and hasattr(self, "feature_names_in_") and _data.column_names(X):
            X = _data.select(frame, self.feature_names_in_).to_native()
        cells = _cells(X, min_rows=0)
        _data.require_width(self, cells[0].shape[1])
        return cells

    def predict(self, X: Any) -> NDArray[np.intp]:
        """The cluster of each row, from 0. An outlier, or a row with nothing to compare, gets -1."""
        rows = self._rows(X)
        return self._clusters.labels(rows, self.n_jobs)

    def predict_proba(self, X: Any) -> Doubles:
        """Each row's membership in each cluster, as an array of shape (n_samples, n_clusters)."""
        rows = self._rows(X)
        return self._clusters.memberships(rows, self.n_jobs)

    def describe(self, X: Any) -> Descriptions:
        """Each cluster in words, such as "length is high and width is low", with how well they fit `X`."""
        rows = self._rows(X)
        names = getattr(self, "feature_names_in_", [f"x{it + 1}" for it in range(rows[0].shape[1])])
        return Descriptions(*self._clusters.describe(rows, list(names), self.n_jobs))

    def save(self, path: Path) -> None:
        """Write the clusters to a file that `anfis_rs.load` and `anfis predict` read."""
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
    covariances_ : list of ndarray or None
        Each cluster's, if the method gives clusters shapes.
    noise_distance_ : float or None
        Beyond it a row is an outlier, if the method finds any.
    grouping_ : str or None
        If the count was chosen, how distinct the groups are: "separate", "overlapping" or "none".
    count_scores_ : list of CountScore
        The counts that were tried.
"""


@documented(
    _CMEANS_ATTRIBUTES,
    method='"fcm" for round clusters, "gustafson-kessel" or "gath-geva" for long ones, or "possibilistic".',
    init='Where it starts: "k-means++", "subtractive", or an array of centers.',
)
@dataclass(eq=False, repr=False)
class FuzzyCMeans(_Clustering):
    """Fuzzy c-means and its relatives. Centers are in the data's units, however it is scaled."""

    _method = "fcm"

    n_clusters: int | str = "auto"
    _: KW_ONLY
    method: str = "fcm"
    noise: bool | None = None
    standardize_rows: bool | None = None
    distance: str | None = None
    m: float | None = None
    kernel: str | None = None
    kernel_width: float | None = None
    init: Any = "k-means++"
    n_init: int | None = None
    noise_distance: float | None = None
    regularization: float | None = None
    max_iter: int = 300
    tol: float | None = None
    scale: str = "none"
    random_state: Any = None
    n_jobs: int | None = None

    def validity(self, X: Any) -> dict[str, float | None]:
        """The partition coefficient and entropy, Xie-Beni, Fukuyama-Sugeno, and both silhouettes."""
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
