"""Arrays and frames in the forms that the native module takes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array

# What `pandas.api.types.infer_dtype` calls the columns that hold only numbers.
_NUMERIC_KINDS = ("floating", "integer", "mixed-integer-float", "decimal", "empty")


class Labels(NamedTuple):
    """Each cell's place among the levels, or -1 if it is missing. Declared categories stay as written."""

    codes: NDArray[np.intp]
    levels: list[str]
    declared: bool


Doubles: TypeAlias = NDArray[np.float64]
Column: TypeAlias = Doubles | Labels
Inputs: TypeAlias = Doubles | list[tuple[str, Column]]
Path: TypeAlias = str | os.PathLike[str]


class Examples(NamedTuple):
    """Rows with their targets. A class is given as its place among the labels."""

    inputs: Inputs
    targets: Doubles
    names: list[str]
    labels: list[str] | None
    weights: Doubles | None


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


def column(name: str, cells: Any, as_numbers: bool | None = None) -> Column:
    """A pandas series as numbers, or as labels that the library types as it does a file's cells.

    `as_numbers` says what a fitted model holds in this column.
    """
    import pandas as pd

    kind = pd.api.types.infer_dtype(cells)
    if kind.startswith(("date", "time", "period", "complex")):
        raise ValueError(f'column "{name}" holds {kind} values; drop it, or make numbers or categories of it')
    if (kind in _NUMERIC_KINDS and as_numbers is not False) or (kind == "boolean" and as_numbers):
        return np.array(pd.to_numeric(cells).to_numpy(dtype=np.float64, na_value=np.nan))
    codes, levels = pd.factorize(cells)
    return Labels(codes.astype(np.intp), [str(level) for level in levels], kind in ("categorical", "boolean"))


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
