"""Opening saved models."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._anfis import AnfisClassifier, AnfisRegressor
from ._chiu import ChiuClassifier
from ._clustering import FuzzyCMeans, SubtractiveClustering
from ._data import Path
from ._functions import FuzzyFunctionsClassifier, FuzzyFunctionsRegressor

_REGRESSORS = {"anfis": AnfisRegressor, "chiu": AnfisRegressor, "fuzzy-functions": FuzzyFunctionsRegressor}
_CLASSIFIERS = {"anfis": AnfisClassifier, "chiu": ChiuClassifier, "fuzzy-functions": FuzzyFunctionsClassifier}


def load(path: Path) -> Any:
    """Open a model file, rule text, a .fis file, or saved clusters.

    Parameters
    ----------
    path : str or PathLike
        A file from `save`, from the command line, or from MATLAB.

    Returns
    -------
    estimator
        Fitted, and of the kind that the file holds. Its parameters are the defaults, but for any threshold.
    """
    if (clusters := _native.Clusters.load(path)) is not None:
        found = FuzzyCMeans() if "m_" in clusters.attributes() else SubtractiveClustering()
        # The columns of a file without a header are named by their places.
        if not all(name.isdigit() for name in clusters.names() or []):
            found.feature_names_in_ = np.array(clusters.names(), dtype=object)
        return found._adopt(clusters)
    model = _native.Model.load(path)
    estimator: Any
    if (labels := model.classes()) is not None:
        estimator = _CLASSIFIERS[model.kind()](threshold=model.threshold())
        estimator.classes_ = np.array(labels, dtype=object) if model.has_text_labels() else _typed(labels)
    else:
        estimator = _REGRESSORS[model.kind()]()
        estimator._is_flat = len(model.targets()) == 1
    names = list(dict.fromkeys(column for _, column, _ in model.sources()))
    estimator.n_features_in_ = len(names)
    if names != [f"x{number}" for number in range(1, len(names) + 1)]:
        estimator.feature_names_in_ = np.array(names, dtype=object)
    estimator._adopt(model)
    return estimator


def _typed(labels: list[str]) -> NDArray[Any]:
    """Labels are saved as text. Those that are how integers, floats or booleans print become them again."""
    for kind in (int, float, "True".__eq__):
        try:
            values = [kind(label) for label in labels]
        except ValueError:
            continue
        if list(map(str, values)) == labels and values == sorted(values):
            return np.array(values)
    return np.array(labels, dtype=object)
