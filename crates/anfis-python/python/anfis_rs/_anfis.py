"""ANFIS: Sugeno rules that are learned from data."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from . import _native
from ._base import ATTRIBUTES, Predictor
from ._data import Doubles, Path
from ._parameters import documented, warn
from ._tasks import Classifier, Regressor

Self = TypeVar("Self", bound="_Anfis")

_START = "A model, rule text or .fis file whose rules are trained further, in place of a partition."


@dataclass(kw_only=True, eq=False, repr=False)
class _Anfis(Predictor):
    _kind = "anfis"

    style: str = "auto"
    monotonic_cst: Mapping[str, int] | Sequence[int] | None = None
    select_inputs: bool | None = None
    no_warps: bool | None = None
    partition: str = "auto"
    trainer: str = "auto"
    n_rules: int | None = None
    n_mfs: int | Sequence[int] | None = None
    mf_type: str | Sequence[str] | None = None
    radius: float | Sequence[float] | None = None
    epochs: int | None = None
    validation_fraction: float | None = None
    random_state: Any = None
    preset: str | None = None
    init: Path | None = None
    lock: str | Sequence[str] | None = None
    free: bool | None = None
    type_2: bool | None = None
    order: int | None = None
    kernel: str | None = None
    kernel_width: float | str | None = None
    m: float | None = None
    regularization: float | None = None
    squash: float | None = None
    accept: float | None = None
    reject: float | None = None
    ridge: float | None = None
    patience: int | None = None
    step: float | None = None
    step_decrease: float | None = None
    step_increase: float | None = None
    batch_size: int | None = None
    population: int | None = None
    forgetting: float | None = None
    n_jobs: int | None = None

    def _start(self) -> _native.Model | None:
        if not isinstance(self.init, str | os.PathLike | None):
            raise ValueError(f"`init` must be the path of a model or .fis file, but is {self.init!r}")
        return None if self.init is None else _native.Model.load(self.init)

    def _directions(self) -> list[tuple[str, bool]]:
        signs: Any = {} if self.monotonic_cst is None else self.monotonic_cst
        if not hasattr(signs, "keys"):
            if np.shape(signs) != (len(self._given),):
                raise ValueError(f"`monotonic_cst` must have {len(self._given)} entries, one per input")
            signs = dict(zip(self._given, signs, strict=True))
        if any(sign not in (-1, 0, 1) for _, sign in signs.items()):
            raise ValueError(f"`monotonic_cst` must hold only -1, 0 and 1, but is {self.monotonic_cst!r}")
        by_place = dict(enumerate(self._given))
        return [(str(by_place.get(name, name)), bool(sign > 0)) for name, sign in signs.items() if sign]

    def _partial_fit(self: Self, X: Any, y: Any, classes: Any, sample_weight: Any) -> Self:
        if "_model" not in vars(self):
            settings = {**self._settings(), "trainer": "online", "validation_fraction": "0"}
            return self._fit(X, y, sample_weight, None, settings, classes)
        if self.lock:
            raise ValueError(
                "`lock` holds only in `fit`, and further rows in `partial_fit` would move its terms"
            )
        examples = self._examples(self._inputs(X), y, sample_weight)
        settings = {
            name: text for name, text in self._settings().items() if name in ("forgetting", "balanced")
        }
        settings["trainer"] = "online"
        model, notes = self._model.update(examples, settings, self._class_weights(), self.n_jobs)
        warn(notes)
        self._adopt(model)
        return self


@documented(ATTRIBUTES, init=_START)
@dataclass(kw_only=True, eq=False, repr=False)
class AnfisRegressor(_Anfis, Regressor):
    """Fuzzy rules that predict one or more numbers.

    With no settings it gives plain rules where they cost little. `None` is the library's default.
    """

    bounds: tuple[float | None, float | None] | None = None

    def predict_output_interval(self, X: Any) -> tuple[Doubles, Doubles]:
        """The left and right end of the interval whose middle is a type-2 system's prediction.

        It shows how vague the sets are. For the size of the errors there is `predict_interval`.
        """
        ends, notes = self._fitted().output_intervals(self._inputs(X), self.n_jobs)
        warn(notes)
        left, right = np.hsplit(ends, 2)
        return self._shaped(left), self._shaped(right)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> AnfisRegressor:
        """Go on learning from more rows, by recursive least squares. The first rows place the sets."""
        return self._partial_fit(X, y, None, sample_weight)


@documented(ATTRIBUTES, init=_START)
@dataclass(kw_only=True, eq=False, repr=False)
class AnfisClassifier(_Anfis, Classifier):
    """Fuzzy rules that predict a class.

    With no settings it gives plain rules where they cost little. `None` is the library's default.
    """

    class_weight: Mapping[Any, float] | str | None = None
    threshold: float | None = None

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> AnfisClassifier:
        """Go on learning from more rows. The first rows place the sets; name any `classes` that they lack."""
        return self._partial_fit(X, y, classes, sample_weight)
