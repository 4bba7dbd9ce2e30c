"""Chiu's classifier."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._base import ATTRIBUTES
from ._parameters import documented
from ._tasks import Classifier


@documented(ATTRIBUTES)
@dataclass(kw_only=True, eq=False, repr=False)
class ChiuClassifier(Classifier):
    """Chiu's classifier: each subtractive cluster of a class is a rule, and the strongest rule wins."""

    _kind = "chiu"

    radius: float | Sequence[float] | None = None
    kernel: str | None = None
    kernel_width: float | None = None
    two_sided: bool = False
    epochs: int | None = None
    step: float | None = None
    validation_fraction: float | None = None
    class_weight: Mapping[Any, float] | str | None = None
    threshold: float | None = None
    select_inputs: bool | None = None
    random_state: Any = None
    n_jobs: int | None = None
