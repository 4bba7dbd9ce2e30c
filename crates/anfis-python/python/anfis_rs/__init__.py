"""Readable fuzzy if-then rules and fuzzy clustering, as scikit-learn estimators."""

from ._anfis import AnfisClassifier, AnfisRegressor
from ._chiu import ChiuClassifier
from ._clustering import FuzzyCMeans, SubtractiveClustering
from ._functions import FuzzyFunctionsClassifier, FuzzyFunctionsRegressor
from ._load import load
from ._results import (
    Change,
    Contribution,
    Explanation,
    Findings,
    HeldOut,
    History,
    OtherStyle,
    Refinement,
    Report,
    Rules,
)

__all__ = [
    "AnfisClassifier",
    "AnfisRegressor",
    "Change",
    "ChiuClassifier",
    "Contribution",
    "Explanation",
    "Findings",
    "FuzzyCMeans",
    "FuzzyFunctionsClassifier",
    "FuzzyFunctionsRegressor",
    "HeldOut",
    "History",
    "OtherStyle",
    "Refinement",
    "Report",
    "Rules",
    "SubtractiveClustering",
    "load",
]
