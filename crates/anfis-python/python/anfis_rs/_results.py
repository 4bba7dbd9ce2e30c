"""What a fitted estimator tells about itself."""

from __future__ import annotations

import json
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from . import _native, _parameters
from ._data import Doubles


class Rules(tuple[str, ...]):
    """The rules in words. Printed, they are the whole model as text, with what its words mean.

    Attributes
    ----------
    details : list of list of str
        For each rule, what its sentence leaves out: a cluster's functions, or the classes of its rows.
    coverage : list of float or None
        Each rule's share of the training rows.
    """

    details: list[list[str]]
    coverage: list[float | None]
    _model: _native.Model

    @classmethod
    def _of(cls, model: _native.Model, with_start: bool = False) -> Rules:
        rules = model.rules()
        if with_start and (start := model.start()):
            rules.append((start, [], None))
        self = cls(text for text, _, _ in rules)
        self.details = [details for _, details, _ in rules]
        self.coverage = [share for _, _, share in rules]
        self._model = model
        return self

    def __repr__(self) -> str:
        return self._model.text().rstrip()

    def _repr_html_(self) -> str:
        def row(index: int) -> str:
            share = self.coverage[index]
            text = "<br>".join(map(escape, [self[index], *self.details[index]]))
            covered = "" if share is None else f"{share:.1%}"
            return f'<tr><td>{index + 1}</td><td style="text-align: left">{text}</td><td>{covered}</td></tr>'

        if self._model.style() == "plain":
            return f"<pre>{escape(repr(self))}</pre>"
        header = "<tr><th></th><th>rule</th><th>share of rows</th></tr>"
        return f"<table>{header}{''.join(map(row, range(len(self))))}</table>"


class Report(str):
    """The text of an HTML page on a model. A notebook shows the page.

    Attributes
    ----------
    figures : dict of str to str
        Each chart's name, and its text as SVG.
    """

    figures: dict[str, str]

    def __repr__(self) -> str:
        return f"<Report of {len(self):,} characters>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and script apart from the notebook's.
        style = "width: 100%; height: 40em; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(self)}"></iframe>'


class Findings(dict[str, Any]):
    """Measurements, as the command line's `--json` gives them. They print as a table."""

    _text: str

    @classmethod
    def _of(cls, found: tuple[str, list[list[str]], str, list[str]]) -> Findings:
        content, rows, key, notes = found
        _parameters.warn(notes)
        self = cls(json.loads(content))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        self._text = "\n".join([*lines, "", key]).rstrip()
        return self

    def __repr__(self) -> str:
        return self._text


class Contribution(NamedTuple):
    """One rule's part in a prediction: `amount` is its `share` times the `value` that it says."""

    rule: int
    share: float
    value: float
    amount: float


@dataclass(frozen=True)
class Explanation:
    """One output of one row, as contributions whose amounts add up to `value`, strongest first.

    The start of plain rules is among them, and is the last of `rules`. It prints as its `receipt`.
    """

    output: str
    value: float
    contributions: list[Contribution]
    rules: Rules
    receipt: str

    def __repr__(self) -> str:
        return self.receipt.rstrip()


class History(NamedTuple):
    """The error after each round of training. `checking` is empty if no rows were held out."""

    measure: str
    training: Doubles
    checking: Doubles


class HeldOut(NamedTuple):
    """Each target's RMSE, or the one accuracy, on unseen rows, beside a linear model's.

    The errors are standard errors. `scoring` is "cross-validated", "held-out", "later" or "validation".
    """

    rows: int
    scores: list[float]
    linear_scores: list[float]
    errors: list[float]
    linear_errors: list[float]
    scoring: str


class OtherStyle(NamedTuple):
    """The number of rules of the style that was not chosen, and its scores on the same unseen rows."""

    rules: int
    scores: list[float]
    errors: list[float]


class Change(NamedTuple):
    """A named set or term, as rule text gives it before and after training."""

    variable: str
    name: str
    before: str
    after: str


@dataclass(frozen=True)
class Refinement:
    """Given rules before and after training. The scores are on the training rows. It prints `summary`."""

    changes: list[Change]
    scores_before: list[float]
    scores_after: list[float]
    summary: str

    @classmethod
    def _of(cls, model: _native.Model) -> Refinement | None:
        if (found := model.refinement()) is None:
            return None
        return cls([Change(*change) for change in found[0]], *found[1:])

    def __repr__(self) -> str:
        return self.summary.rstrip()
