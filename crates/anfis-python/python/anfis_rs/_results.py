"""What a fitted estimator tells about itself."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from ._data import Doubles


class Rules(tuple[str, ...]):
    """The rules in words, which print well in a terminal and a notebook.

    Attributes
    ----------
    details : list of list of str
        For each rule, the formulas that its sentence leaves out.
    coverage : list of float or None
        Each rule's share of the training rows.
    """

    details: list[list[str]]
    coverage: list[float | None]

    @classmethod
    def _of(cls, rules: list[tuple[str, list[str], float | None]]) -> Rules:
        self = cls(text for text, _, _ in rules)
        self.details = [details for _, details, _ in rules]
        self.coverage = [share for _, _, share in rules]
        return self

    def __repr__(self) -> str:
        rules = enumerate(zip(self, self.details, strict=True), 1)
        return "\n".join("\n   ".join([f"{number}. {text}", *details]) for number, (text, details) in rules)

    def _repr_html_(self) -> str:
        def row(index: int) -> str:
            share = self.coverage[index]
            text = "<br>".join(map(escape, [self[index], *self.details[index]]))
            covered = "" if share is None else f"{share:.1%}"
            return f'<tr><td>{index + 1}</td><td style="text-align: left">{text}</td><td>{covered}</td></tr>'

        header = "<tr><th></th><th>rule</th><th>share of rows</th></tr>"
        return f"<table>{header}{''.join(map(row, range(len(self))))}</table>"


class Report(str):
    """The text of an HTML page on a model. A notebook shows the page."""

    def __repr__(self) -> str:
        return f"<Report of {len(self):,} characters>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and script apart from the notebook's.
        style = "width: 100%; height: 40em; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(self)}"></iframe>'


class Contribution(NamedTuple):
    """One rule's part in a prediction: `amount` is its `share` times the `value` that it says."""

    rule: int
    share: float
    value: float
    amount: float


@dataclass(frozen=True)
class Explanation:
    """One output of one row, as contributions whose amounts add up to `value`, strongest first."""

    output: str
    value: float
    contributions: list[Contribution]
    rules: Rules

    def __repr__(self) -> str:
        main = [part for part in self.contributions if part.share >= 0.005]
        lines = [f"{it.share:6.1%} {it.amount:+11.5g}  {it.rule + 1}. {self.rules[it.rule]}" for it in main]
        return "\n".join([f"{self.output} = {self.value:.6g}", *lines])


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
