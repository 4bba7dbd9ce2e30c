"""Arrays and frames in the forms that the native module takes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import narwhals as nw
import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array


class Labels(NamedTuple):
    """Each cell's place among the levels, or -1 if it is missing. Declared categories stay as written."""

    codes: NDArray[np.intp]
    levels: list[str]
    declared: bool


@dataclass
class Dates:
    """Numbers that grow with time."""

    moments: Doubles


@dataclass
class Integers:
    """Numbers of an integer type, which may only number the rows."""

    integers: Doubles


Doubles: TypeAlias = NDArray[np.float64]
Column: TypeAlias = Doubles | Labels | Dates | Integers
Inputs: TypeAlias = Doubles | list[tuple[str, Column]]
Path: TypeAlias = str | os.PathLike[str]


class Examples(NamedTuple):
    """Rows with their targets. A class is given as its place among the labels."""

    inputs: Inputs
    targets: Doubles
    names: list[str]
    labels: list[str] | None
    weights: Doubles | None
    groups: NDArray[np.uintp] | None = None


def frame_of(X: Any) -> nw.DataFrame[Any] | None:
    """The frame of any library, or `None` for anything else."""
    if type(X) in (np.ndarray, list):
        return None
    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        return frame.collect()
    return frame if isinstance(frame, nw.DataFrame) else None


def frame_like(X: Any, columns: dict[str, Any]) -> Any:
    """A frame of the library that `X` is from, with its index if it has one, and otherwise of pandas."""
    frame = frame_of(X)
    made = nw.from_dict(columns, backend="pandas" if frame is None else frame.implementation).to_native()
    index = None if frame is None or not columns else nw.maybe_get_index(frame)
    return made if index is None else made.set_axis(index[len(index) - len(made) :])


def column_names(X: Any) -> list[str] | None:
    frame = frame_of(X)
    return frame.columns if frame is not None and all(isinstance(it, str) for it in frame.columns) else None


def doubles(X: Any, min_rows: int = 1) -> Doubles:
    """A C-contiguous matrix, which is `X` itself if it is one already. The library checks its values."""
    if not (type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size):
        if (frame := frame_of(X)) is not None:
            X = frame.to_numpy()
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


def groups(labels: Any) -> NDArray[np.uintp] | None:
    """Each row's number among the different labels."""
    if labels is None:
        return None
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in np.ravel(labels)], dtype=np.uintp)


def select(frame: nw.DataFrame[Any], names: Sequence[str]) -> nw.DataFrame[Any]:
    """The named columns of a frame, in that order."""
    if absent := sorted(set(names) - set(frame.columns), key=list(names).index):
        raise ValueError(f'there is no column "{absent[0]}"')
    return frame[:, list(names)]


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
