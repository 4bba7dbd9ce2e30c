"""What every regressor and classifier shares."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from . import _columns, _data, _native, _parameters
from ._data import Doubles, Examples, Inputs, Path
from ._results import (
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

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Self = TypeVar("Self", bound="Predictor")

ATTRIBUTES = """
    Attributes
    ----------
    rules_ : Rules
        The rules in words. Printed, they are rule text, which `anfis_rs.load` reads.
    n_rules_ : int
        Their number.
    style_ : str
        "plain", or "precise" for any other kind of model.
    other_style_ : OtherStyle or None
        What the style that the default fit did not choose would give.
    refinement_ : Refinement or None
        What training changed in the rules of `init`.
    n_iter_ : int
        The rounds of training that ran.
    history_ : History or None
        The errors during training.
    held_out_ : HeldOut or None
        The scores on rows that the model has not seen, with their standard errors.
    feature_importances_ : ndarray of shape (n_features,)
        Each input's share in how predictions vary.
"""


def _has_objects(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.dtype.kind in "OU" and X.ndim == 2


class Predictor(BaseEstimator):
    """An estimator around a native model."""

    _kind: ClassVar[str]
    n_jobs: int | None

    def fit(
        self: Self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        validation_data: tuple[Any, Any] | None = None,
        groups: Any = None,
    ) -> Self:
        """Learn from rows of inputs and their targets.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            A frame may hold text, categories and missing cells. An array must be finite.
        y : array-like of shape (n_samples,), or (n_samples, n_targets) for a regressor
            The targets.
        sample_weight : array-like of shape (n_samples,), optional
            The weight of each row.
        validation_data : tuple of (X, y), optional
            Rows that check the fit in place of held-out ones, and are never trained on.
        groups : array-like of shape (n_samples,), optional
            Which rows belong together. The score is then that of new groups.

        Returns
        -------
        self
        """
        return self._fit(X, y, sample_weight, validation_data, self._settings(), groups=groups)

    def _fit(
        self: Self,
        X: Any,
        y: Any,
        sample_weight: Any,
        validation_data: tuple[Any, Any] | None,
        settings: dict[str, str],
        classes: Any = None,
        groups: Any = None,
    ) -> Self:
        # A fit that fails or is interrupted leaves this estimator as it was.
        new, examples = self._prepared(X, y, sample_weight, groups, classes)
        validation = None
        if validation_data is not None:
            validation = new._examples(new._inputs(validation_data[0]), validation_data[1], None)
        named, start = (new._class_weights(), new._directions()), new._start()
        model, notes = _native.Model.fit(examples, validation, settings, named, start, self.n_jobs)
        _parameters.warn(notes)
        new._adopt(model.with_text_labels() if new._has_text_labels() else model)
        self.__dict__ = new.__dict__
        return self

    def _prepared(
        self: Self, X: Any, y: Any, sample_weight: Any, groups: Any, classes: Any = None
    ) -> tuple[Self, Examples]:
        """A copy that knows the columns and classes, and the rows for the library."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        new = object.__new__(type(self))
        new.__dict__.update(self.__dict__)
        inputs = new._first_inputs(X)
        new._learn_targets(y, classes)
        return new, new._examples(inputs, y, sample_weight)._replace(groups=_data.groups(groups))

    def validate(
        self,
        X: Any,
        y: Any,
        *,
        folds: int = 5,
        repeats: int = 1,
        groups: Any = None,
        time_order: bool = False,
        sample_weight: Any = None,
    ) -> Findings:
        """Cross-validate what `fit` would do, beside a linear model. The estimator stays as it is.

        Parameters
        ----------
        X, y, groups, sample_weight
            As for `fit`.
        folds : int, default=5
            The number of folds.
        repeats : int, default=1
            How often to shuffle the rows anew.
        time_order : bool, default=False
            Whether to predict each fold from the rows before it, as is done anyway where rows have dates.

        Returns
        -------
        Findings
            `["model"][target][measure]` has the `overall` value, and the `mean`, `deviation`, `lowest` and
            `highest` of the folds.
        """
        if time_order and groups is not None:
            raise ValueError("rows are split by `groups` or in `time_order`, and not by both")
        new, examples = self._prepared(X, y, sample_weight, groups)
        named, folding = (
            (new._class_weights(), new._directions()),
            (max(folds, 0), max(repeats, 0), time_order),
        )
        return Findings._of(
            _native.validate(examples, self._settings(), named, new._start(), folding, self.n_jobs)
        )

    def compare(self, X: Any, y: Any, *, folds: int = 5, groups: Any = None) -> Findings:
        """Cross-validate the styles, partitions, shapes and models. Each takes the settings that it has.

        Returns
        -------
        Findings
            `["leaders"]` has the best method, and any that the folds cannot tell from it.
        """
        new, examples = self._prepared(X, y, None, groups)
        named = (new._class_weights(), new._directions())
        return Findings._of(_native.compare(examples, self._settings(), named, max(folds, 0), self.n_jobs))

    def evaluate(self, X: Any, y: Any) -> Findings:
        """Measure the fitted model on some rows, beside a linear model. `["metrics"]` has every measure."""
        model = self._fitted()
        examples = self._examples(self._inputs(X), y, None, new_classes=True)
        return Findings._of(model.evaluate(examples, self.n_jobs))

    def _settings(self) -> dict[str, str]:
        own = ("class_weight", "init", "monotonic_cst", "n_jobs")
        parameters = {name: value for name, value in self.get_params(deep=False).items() if name not in own}
        if isinstance(locks := parameters.get("lock"), list | tuple | set | frozenset):
            parameters["lock"] = sorted(locks, key=str) or None
        balanced = True if getattr(self, "class_weight", None) == "balanced" else None
        return _parameters.as_text({**parameters, "model": self._kind, "balanced": balanced})

    def _class_weights(self) -> list[tuple[str, float]]:
        return []

    def _directions(self) -> list[tuple[str, bool]]:
        return []

    def _has_text_labels(self) -> bool:
        return False

    def _start(self) -> _native.Model | None:
        return None

    def _learn_targets(self, y: Any, classes: Any) -> None:
        raise NotImplementedError

    def _targets(self, y: Any, new_classes: bool) -> tuple[Doubles, list[str] | None]:
        """A matrix of targets, and the labels if they are classes. Any new classes follow the known ones."""
        raise NotImplementedError

    def _examples(self, inputs: Inputs, y: Any, sample_weight: Any, new_classes: bool = False) -> Examples:
        targets, labels = self._targets(y, new_classes)
        count = targets.shape[1]
        names: list[Any] = _data.column_names(y) or [getattr(y, "name", None)]
        if len(names) != count or not all(
            isinstance(name, str) and name not in self._columns for name in names
        ):
            stem = "y" if labels is None else "class"
            names = [stem] if count == 1 else [f"{stem}{number}" for number in range(1, count + 1)]
            names = [f"{name} (target)" if name in self._columns else name for name in map(str, names)]
        return Examples(
            inputs, targets, list(map(str, names)), labels, _data.weights(sample_weight, len(targets))
        )

    def _first_inputs(self, X: Any) -> Inputs:
        frame = _data.frame_of(X)
        rows = _data.doubles(X) if frame is None else frame
        _data.remember_columns(self, X, rows.shape[1])
        self._given = _data.column_names(X) or [f"x{number}" for number in range(1, rows.shape[1] + 1)]
        # The library has yet to type the columns; `_adopt` learns what it decided.
        self._columns: dict[str, bool | None] = dict.fromkeys(self._given)
        return rows if isinstance(rows, np.ndarray) else self._inputs(X)

    def _inputs(self, X: Any) -> Inputs:
        """Later rows: by name if both they and the first rows have names, and otherwise by position."""
        frame = _data.frame_of(X)
        if frame is None and getattr(self, "_takes_numbers", True) and not _has_objects(X):
            rows = _data.doubles(X, min_rows=0)
            _data.require_width(self, rows.shape[1])
            return rows
        kinds = [(name, None if is_text is None else not is_text) for name, is_text in self._columns.items()]
        if frame is not None and hasattr(self, "feature_names_in_") and _data.column_names(X):
            frame = _data.select(frame, list(self._columns))
            return [(name, _columns.of_series(name, frame[name], kind)) for name, kind in kinds]
        table = np.array(X, dtype=object, ndmin=2) if frame is None else frame
        if table.shape[1] != len(kinds):
            _data.require_width(self, table.shape[1])
        names = self._given if table.shape[1] != len(kinds) or self._is_reordered() else list(self._columns)
        if isinstance(table, np.ndarray):
            return [(name, _columns.of_cells(table[:, names.index(name)], kind)) for name, kind in kinds]
        series = list(table.iter_columns())
        return [(name, _columns.of_series(name, series[names.index(name)], kind)) for name, kind in kinds]

    def _is_reordered(self) -> bool:
        """Whether a given system reads the first rows' columns in an order of its own."""
        return self._given != list(self._columns) and set(self._given) == set(self._columns)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        # What follows from the model is made anew, so that the pickles of any release work.
        if "_model" in state:
            self._adopt(self._model)

    def _adopt(self, model: _native.Model) -> None:
        self._model = model
        self._columns = {column: is_text for _, column, is_text in model.sources()}
        self._given = getattr(self, "_given", list(self._columns))
        is_as_given = len(self._given) == len(self._columns) and not self._is_reordered()
        self._takes_numbers = model.takes_plain_rows() and is_as_given
        history, held_out = model.history(), model.held_out()
        self._has_threshold = model.threshold() is not None
        self.n_rules_ = model.rule_count()
        self.history_ = history and History(history[0], np.array(history[1]), np.array(history[2]))
        self.n_iter_ = len(history[1]) if history else 1
        self.held_out_ = held_out and HeldOut(*held_out)
        other_style = model.other_style()
        self.style_, self.other_style_ = model.style(), other_style and OtherStyle(*other_style)
        self.refinement_ = Refinement._of(model)
        self.feature_importances_ = np.array(model.importance())
        if not is_as_given:
            shares = dict(zip(self._columns, model.importance(), strict=True))
            self.feature_importances_ = np.array([shares.get(name, 0.0) for name in self._given])

    def _fitted(self) -> _native.Model:
        if "_model" not in vars(self):
            check_is_fitted(self, "_model")
        return self._model

    def _outputs(self, X: Any, level: float | None = None) -> Doubles:
        outputs, notes = self._fitted().predict(self._inputs(X), level, self.n_jobs)
        if notes:
            _parameters.warn(notes)
        return outputs

    def _as_rows(self, row: Any) -> Any:
        if hasattr(row, "to_dict") and hasattr(self, "feature_names_in_") and np.ndim(row) == 1:
            named = row.to_dict()
            row = named if isinstance(named, dict) and all(isinstance(it, str) for it in named) else row
        if isinstance(row, dict):
            if absent := [name for name in self._columns if name not in row]:
                raise ValueError(f'there is no column "{absent[0]}"')
            row = [row[name] for name in self._columns]
        is_table = _data.frame_of(row) is not None or np.ndim(row) == 2
        if is_table and len(row) != 1:
            raise ValueError(f"expected one row, but got {len(row)}")
        return row if is_table else np.array([list(row)], dtype=object)

    @property
    def rules_(self) -> Rules:
        """The rules in words."""
        return Rules._of(self._fitted())

    def explain(self, row: Any, output: Any = None) -> Explanation:
        """Take one prediction apart into what each rule adds.

        Parameters
        ----------
        row : list, Series or one-row DataFrame
            The inputs.
        output : str or class label, optional
            The target or class to explain. The default is the first target, the predicted class, or the
            second of two classes.

        Returns
        -------
        Explanation
            For an ANFIS classifier it explains the class's score, or of two classes its log odds.
        """
        model = self._fitted()
        rows, names = self._as_rows(row), model.classes() or model.targets()
        self._outputs(rows)  # This warns of a row far outside the training data.
        if output is not None and str(output) not in names:
            raise ValueError(f"`output` must be one of {names}, but is {output!r}")
        wanted = None if output is None else names.index(str(output))
        index, value, parts, receipt = model.explain(self._inputs(rows), wanted)
        rules = Rules._of(model, with_start=True)
        return Explanation(names[index], value, [Contribution(*part) for part in parts], rules, receipt)

    def strengths(self, X: Any) -> Any:
        """A frame of each plain rule's strength on each row, or any other rule's share of the strength."""
        return _data.frame_like(X, self._fitted().strengths(self._inputs(X)))

    def degrees(self, X: Any) -> Any:
        """A frame of each row's degree in each word, in columns named like "age is low"."""
        return _data.frame_like(X, self._fitted().degrees(self._inputs(X)))

    def rules_frame(self) -> Any:
        """A pandas frame with a row per rule: its conditions, any points, its coverage and its text.

        The start of plain rules is rule 0.
        """
        return _data.frame_like(None, self._fitted().rule_table()).astype({"rule": int})

    def words_frame(self) -> Any:
        """A pandas frame with a row per word: its input, its peak, and where its degree ends."""
        return _data.frame_like(None, self._fitted().word_table())

    def report(
        self,
        X: Any,
        y: Any,
        path: Path | None = None,
        *,
        figures: Path | None = None,
        surface: Sequence[str] = (),
    ) -> Report:
        """Make one self-contained HTML page of the rules, the sets, and the scores on these rows.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The inputs. Rows that the model has not seen give honest scores.
        y : array-like of shape (n_samples,) or (n_samples, n_targets)
            Their true values or classes.
        path : str or PathLike, optional
            A file to write the page to.
        figures : str or PathLike, optional
            A folder to write each chart to, as SVG.
        surface : sequence of str, optional
            The one or two inputs to draw the response over, in place of the most important.

        Returns
        -------
        Report
            The page's text, which a notebook shows as the page.
        """
        model = self._fitted()
        examples = self._examples(self._inputs(X), y, None, new_classes=True)
        axes = [surface] if isinstance(surface, str) else list(surface)
        page, charts = model.report(examples, axes, (path, figures), self.n_jobs)
        report = Report(page)
        report.figures = dict(charts)
        return report

    def save(self, path: Path) -> None:
        """Write a model file, which `anfis_rs.load` and the command line read."""
        self._fitted().save(path)

    def export(self, path: Path, name: str = "anfis", single_precision: bool = False) -> list[str]:
        """Write the model for another engine.

        Parameters
        ----------
        path : str or PathLike
            Its extension chooses the format: .rules, .xlsx, .fis, .c, .onnx or .json.
        name : str, default="anfis"
            The prefix of the C names, and the name of a .fis system.
        single_precision : bool, default=False
            Whether C computes in float.

        Returns
        -------
        list of str
            Notes on what the user of that file must know.
        """
        return self._fitted().export(path, name, single_precision)

    def plot_sets(self, inputs: list[str] | None = None) -> Figure:
        """Draw the fuzzy sets of the named inputs, or of all. Needs matplotlib."""
        from . import _plots

        return _plots.sets(self._fitted(), inputs)

    def plot_history(self) -> Figure:
        """Draw the training and checking errors. Needs matplotlib."""
        from . import _plots

        self._fitted()
        if self.history_ is None:
            raise ValueError("this model has no history of training")
        return _plots.history(self.history_)
