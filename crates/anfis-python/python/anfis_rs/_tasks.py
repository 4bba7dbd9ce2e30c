"""Predicting numbers, and predicting classes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, MultiOutputMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from . import _data, _parameters
from ._base import Predictor
from ._data import Doubles


class Regressor(MultiOutputMixin, RegressorMixin, Predictor):
    """A predictor of one or more numbers."""

    def _learn_targets(self, y: Any, classes: Any) -> None:
        self._is_flat = np.asarray(y).ndim == 1

    def _targets(self, y: Any, new_classes: bool) -> tuple[Doubles, None]:
        y = np.asarray(y)
        try:
            targets = _data.doubles(y[:, None] if y.ndim == 1 else y)
        except ValueError as error:
            if y.dtype.kind not in "OU":
                raise
            raise ValueError(f"y holds text; convert it to numbers, or use a classifier: {error}") from None
        if not (finite := np.isfinite(targets).all(axis=1)).all():
            raise ValueError(f"Input y contains NaN or infinity in row {finite.argmin() + 1}")
        return targets, None

    def _shaped(self, outputs: Doubles) -> Doubles:
        return outputs[:, 0] if self._is_flat else outputs

    def predict(self, X: Any) -> Doubles:
        """Predict each row.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The columns of a frame are found by name.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_targets)
        """
        return self._shaped(self._outputs(X))

    def predict_one(self, row: Any) -> Any:
        """Predict one row, given as a list, with the least delay: a float, or a list for several targets."""
        try:
            if (
                type(row) is list
                and self._takes_numbers
                and (value := self._model.predict_one(row)) is not None
            ):
                return value
        except (AttributeError, TypeError):
            pass  # The general way explains what is wrong.
        self._fitted()
        outputs = self._outputs(self._as_rows(row))[0].tolist()
        return outputs if len(outputs) > 1 else outputs[0]

    def predict_interval(self, X: Any, level: float = 0.9) -> tuple[Doubles, Doubles]:
        """Bound each prediction, by a conformal quantile of the held-out errors on such rows.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The inputs.
        level : float, default=0.9
            The probability that the true value lies between the bounds.

        Returns
        -------
        lower, upper : ndarray
            Each shaped as `predict` returns it.
        """
        lower, upper = np.hsplit(self._outputs(X, level), 2)
        return self._shaped(lower), self._shaped(upper)

    def forecast(self, series: Any, steps: int = 1) -> Doubles:
        """Continue a frame, oldest row first, with a model that `anfis fit --lags` made."""
        values, notes = self._fitted().forecast(self._inputs(series), max(steps, 0))
        _parameters.warn(notes)
        return self._shaped(values)


class Classifier(ClassifierMixin, Predictor):
    """A predictor of classes."""

    class_weight: Mapping[Any, float] | str | None

    def _learn_targets(self, y: Any, classes: Any) -> None:
        y = column_or_1d(y, warn=True)
        try:
            check_classification_targets(y)
            self.classes_ = np.unique(y if classes is None else classes)
        except TypeError:
            raise ValueError("y mixes text with numbers or missing labels") from None

    def _targets(self, y: Any, new_classes: bool) -> tuple[Doubles, list[str]]:
        y, classes = column_or_1d(y), self.classes_
        if not (known := np.isin(y, classes)).all():
            if not new_classes:
                raise ValueError(f"the class {y[known.argmin()]} is not one of {classes.tolist()}")
            check_classification_targets(y)
            classes = np.concatenate([classes, np.unique(y[~known])])
        order = np.argsort(classes)
        places = order[np.searchsorted(classes, y, sorter=order)]
        # The known classes keep their text, whatever type the new ones have.
        labels = [str(label) for label in (*self.classes_, *classes[len(self.classes_) :])]
        return places.astype(np.float64)[:, None], labels

    def _has_text_labels(self) -> bool:
        return all(isinstance(label, str) for label in self.classes_)

    def _class_weights(self) -> list[tuple[str, float]]:
        if self.class_weight is None or self.class_weight == "balanced":
            return []
        if not isinstance(self.class_weight, Mapping):
            raise ValueError(f'`class_weight` must be "balanced" or a dict, but is {self.class_weight!r}')
        written = {label: str(label) for label in self.classes_}
        return [(written.get(label, str(label)), weight) for label, weight in self.class_weight.items()]

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class: the likeliest, or as `threshold` says. A frame's columns are found by name."""
        places = self._fitted().decisions(self._outputs(X))
        return self.classes_[places]

    def predict_proba(self, X: Any) -> Doubles:
        """Each row's probability of each of `classes_`."""
        return self._outputs(X)

    def predict_one(self, row: Any) -> Any:
        """The class of one row, given as a list, with the least delay."""
        try:
            is_simple = type(row) is list and self._takes_numbers and not self._has_threshold
            if is_simple and (shares := self._model.predict_one(row)):
                return self.classes_[shares.index(max(shares))]
        except (AttributeError, TypeError):
            pass  # The general way explains what is wrong.
        self._fitted()
        return self.predict(self._as_rows(row))[0]
