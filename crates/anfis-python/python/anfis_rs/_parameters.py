"""An estimator's parameters: their text for the library, and their documentation from its table."""

from __future__ import annotations

import dataclasses
import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from . import _native

Class = TypeVar("Class", bound=type)

_PYTHON_ONLY = {
    "n_jobs": "The number of threads; one per core by default. Results do not depend on it.",
    "monotonic_cst": "For each input, or in a dict by name: 1 if the prediction must never fall as it rises, "
    "-1 if it must never rise, and otherwise 0. It makes the rules plain.",
    "class_weight": 'A dict with the weight of each class, or "balanced" to weigh them equally.',
}


def as_text(parameters: Mapping[str, Any]) -> dict[str, str]:
    """The parameters that are set, as the library reads them."""

    def text(value: Any) -> str:
        if isinstance(value, np.random.RandomState):
            return str(value.randint(2**31))
        if isinstance(value, np.random.Generator):
            return str(value.integers(2**31))
        if isinstance(value, bool | np.bool_):
            return str(value).lower()
        return ",".join("" if it is None else str(it) for it in value) if np.ndim(value) == 1 else str(value)

    return {name: text(value) for name, value in parameters.items() if value is not None}


def warn(messages: Iterable[str]) -> None:
    """Show the library's notes on a fit, at the line that called this package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, stacklevel=level)


def documented(attributes: str = "", **own_help: str) -> Callable[[Class], Class]:
    """Add a dataclass's parameters to its docstring. `own_help` describes those that differ in this class."""

    def document(cls: Class) -> Class:
        settings = _native.describe()
        lines = [inspect.cleandoc(cls.__doc__ or ""), "", "Parameters", "----------"]
        for field in dataclasses.fields(cls):
            text = own_help.get(field.name) or _PYTHON_ONLY.get(field.name)
            if text is None:
                summary, default = settings[field.name]
                text = (
                    f"{summary}. Default: {default}." if default and field.default is None else f"{summary}."
                )
            kind = str(field.type).removesuffix(" | None")
            lines.append(f"{field.name} : {kind}, default={field.default!r}")
            lines += textwrap.wrap(text, 100, initial_indent="    ", subsequent_indent="    ")
        cls.__doc__ = "\n".join([*lines, "", inspect.cleandoc(attributes)])
        return cls

    return document
