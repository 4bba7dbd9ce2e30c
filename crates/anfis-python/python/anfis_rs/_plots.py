"""Plots of a model. Importing this needs matplotlib."""

from __future__ import annotations

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from . import _native
from ._results import History

_MOST_IN_LEGEND = 8


def sets(model: _native.Model, inputs: list[str] | None) -> Figure:
    curves = dict(model.curves())
    names = list(curves) if inputs is None else inputs
    if not names or not set(names) <= set(curves):
        raise ValueError(f"the inputs that have fuzzy sets are {list(curves)}")
    columns = min(len(names), 3)
    rows = -(-len(names) // columns)
    figure = plt.figure(figsize=(4 * columns, 2.5 * rows), layout="constrained")
    for place, name in enumerate(names, 1):
        axes, (points, degrees) = figure.add_subplot(rows, columns, place), curves[name]
        for label, values, lower in degrees:
            (line,) = axes.plot(points, values, label=label)
            if lower is not None:
                axes.fill_between(points, lower, values, color=line.get_color(), alpha=0.2, linewidth=0)
        axes.set_xlabel(name, parse_math=False)
        axes.set_ylabel("membership")
        if len(degrees) <= _MOST_IN_LEGEND and all(label for label, *_ in degrees):
            axes.legend(frameon=False, fontsize="small")
    return figure


def history(errors: History) -> Figure:
    figure, axes = plt.subplots(layout="constrained")
    for label, values in [("training", errors.training), ("checking", errors.checking)]:
        if len(values):
            axes.plot(range(1, len(values) + 1), values, marker=".", label=label)
    axes.set(xlabel="round of training", ylabel=errors.measure)
    axes.legend(frameon=False)
    return figure
