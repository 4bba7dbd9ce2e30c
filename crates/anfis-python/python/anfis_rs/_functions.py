"""Türkşen's fuzzy functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._base import ATTRIBUTES, Predictor
from ._parameters import documented
from ._tasks import Classifier, Regressor


@dataclass(kw_only=True, eq=False, repr=False)
class _Functions(Predictor):
    _kind = "fuzzy-functions"

    n_clusters: int | None = None
    m: float | None = None
    improved: bool = False
    transforms: Sequence[str] | None = None
    alpha_cut: float | None = None
    n_neighbors: int | None = None
    validation_fraction: float | None = None
    select_inputs: bool | None = None
    random_state: Any = None
    n_jobs: int | None = None


@documented(ATTRIBUTES)
class FuzzyFunctionsRegressor(_Functions, Regressor):
    """Fuzzy functions that predict one or more numbers.

    Each c-means cluster has a linear function of the inputs and of the membership in that cluster.
    The fitted attributes count a cluster as a rule.
    """


@documented(ATTRIBUTES)
@dataclass(kw_only=True, eq=False, repr=False)
class FuzzyFunctionsClassifier(_Functions, Classifier):
    """Fuzzy functions that predict a class.

    Each c-means cluster has a linear function of the inputs and of the membership in that cluster.
    The fitted attributes count a cluster as a rule.
    """

    class_weight: Mapping[Any, float] | str | None = None
    threshold: float | None = None
