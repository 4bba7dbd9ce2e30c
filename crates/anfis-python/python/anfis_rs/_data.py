"""Arrays, frames and parameters in the forms that the native module takes."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array

Doubles: TypeAlias = NDArray[np.float64]
Column: TypeAlias = Doubles | tuple[NDArray[np.intp], list[str]]
Inputs: TypeAlias = Doubles | list[tuple[str, Column]]
Path: TypeAlias = str | os.PathLike[str]

# The library's names for the parameters that scikit-learn's customs name otherwise.
_SETTING_NAMES = {
    "batch_size": "batch",
    "m": "fuzzifier",
    "max_iter": "max_iterations",
    "n_clusters": "clusters",
    "n_mfs": "mfs",
    "n_neighbors": "neighbors",
    "n_rules": "rules",
    "random_state": "seed",
    "tol": "tolerance",
}


class Examples(NamedTuple):
    """Rows with their targets. A class is given as its place among the labels."""

    inputs: Inputs
    targets: Doubles
    names: list[str]
    labels: list[str] | None
    weights: Doubles | None


def settings(parameters: Mapping[str, Any]) -> dict[str, str]:
    """The parameters that are set, as the library's named settings."""

    def text(value: Any) -> str:
        if isinstance(value, np.random.RandomState):
            return str(value.randint(2**31))
        if isinstance(value, np.random.Generator):
            return str(value.integers(2**31))
        if isinstance(value, bool | np.bool_):
            return str(value).lower()
        return ",".join(map(str, value)) if np.ndim(value) == 1 else str(value)

    return {
        _SETTING_NAMES.get(name, name): text(value) for name, value in parameters.items() if value is not None
    }


def is_frame(X: Any) -> bool:
    return hasattr(X, "iloc") and hasattr(X, "columns")


def column_names(X: Any) -> list[str] | None:
    names = list(getattr(X, "columns", [None]))
    return names if all(isinstance(name, str) for name in names) else None


def doubles(X: Any, min_rows: int = 1) -> Doubles:
    """A C-contiguous matrix, which is `X` itself if it is one already. The library checks its values."""
    if not (type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size):
        X = np.ma.filled(X.astype(float), np.nan) if np.ma.isMaskedArray(X) else X
        X = check_array(X, dtype=np.float64, order="C", ensure_all_finite=False, ensure_min_samples=min_rows)
    return X if X.flags.c_contiguous and X.flags.aligned else X.copy(order="C")


def weights(sample_weight: Any, rows: int) -> Doubles | None:
    if sample_weight is None:
        return None
    values = np.array(sample_weight, dtype=np.float64)
    if values.ndim > 1:
        raise ValueError(f"sample_weight must have one dimension, but has {values.ndim}")
    return values if values.ndim else np.full(rows, values)


def column(name: str, cells: Any, categorical: bool | None = None) -> Column:
    """A pandas series as numbers or categories; by its type, unless `categorical` says which."""
    import pandas as pd

    kind = pd.api.types.infer_dtype(cells)
    if kind.startswith(("date", "time", "period", "complex")):
        raise ValueError(f'column "{name}" holds {kind} values; drop it, or make numbers or categories of it')
    if categorical is None:
        categorical = kind not in (
            "floating",
            "integer",
            "mixed-integer-float",
            "decimal",
            "boolean",
            "empty",
        )
        if categorical and kind != "categorical":
            # One mistyped cell must not turn a column of numbers into categories.
            numeric = pd.to_numeric(cells, errors="coerce").notna().sum()
            categorical = 2 * numeric <= cells.notna().sum() or cells.nunique() <= 12
    if categorical:
        codes, levels = pd.factorize(cells)
        return codes.astype(np.intp), [str(level) for level in levels]
    numbers = pd.to_numeric(cells.astype(object) if kind == "categorical" else cells, errors="coerce")
    if (wrong := (numbers.isna() & cells.notna()).to_numpy()).any():
        raise ValueError(
            f'row {wrong.argmax() + 1}, column "{name}": {cells.iloc[wrong.argmax()]!r} is not a number'
        )
    return np.array(numbers.to_numpy(dtype=np.float64, na_value=np.nan))


def select(frame: Any, names: Sequence[str]) -> Any:
    """The named columns of a frame, in that order."""
    for name in names:
        if (count := list(frame.columns).count(name)) != 1:
            raise ValueError(f'there {"is no column" if count == 0 else "are several columns"} "{name}"')
    return frame[list(names)]


def remember_columns(estimator: BaseEstimator, X: Any, width: int) -> None:
    estimator.n_features_in_ = width
    if (names := column_names(X)) is not None:
        estimator.feature_names_in_ = np.array(names, dtype=object)
    else:
        vars(estimator).pop("feature_names_in_", None)


def require_width(estimator: BaseEstimator, width: int) -> None:
    if width != estimator.n_features_in_:
        name, expected = type(estimator).__name__, estimator.n_features_in_
        raise ValueError(f"X has {width} features, but {name} is expecting {expected} features as input")
