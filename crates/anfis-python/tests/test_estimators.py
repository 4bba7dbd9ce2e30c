import pickle
import re
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.exceptions import NotFittedError

import anfis_rs
from anfis_rs import AnfisClassifier, AnfisRegressor, FuzzyCMeans


def test_every_layout_and_type_gives_the_same_fit(waves):
    X, y = (100 * waves[0]).round(), waves[1]
    expected = AnfisRegressor().fit(X, y).predict(X)
    for other in [
        np.asfortranarray(X),
        X.astype(np.int16),
        X.astype(">f8"),
        X.repeat(2, 1)[:, ::2],
        X.tolist(),
    ]:
        np.testing.assert_array_equal(AnfisRegressor().fit(other, y).predict(other), expected)


def test_contiguous_doubles_are_not_copied(waves):
    model, X = AnfisRegressor().fit(*waves), np.zeros((100_000, 3))
    tracemalloc.start()
    model.predict(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < X.nbytes / 10


def test_a_frame_keeps_its_names_and_categories(shop):
    frame, price, _ = shop
    model = AnfisRegressor().fit(frame, price)
    assert model.score(frame, price) > 0.9
    assert "then price " in model.rules_[0] and "color is " in str(model.rules_)
    expected = model.predict(frame)
    shuffled = frame[["color", "age", "size"]].assign(extra="x").astype({"color": "category"})
    np.testing.assert_array_equal(model.predict(shuffled), expected)
    assert model.predict_one(frame.iloc[1].tolist()) == pytest.approx(expected[1], abs=1e-12)
    assert np.isfinite(model.predict(frame.assign(color="unseen"))).all()
    with pytest.raises(ValueError, match='no column "age"'):
        model.predict(frame.drop(columns="age"))


def test_a_mistyped_cell_does_not_make_categories(shop):
    frame, price, _ = shop
    with pytest.raises(ValueError, match='row 1, column "size": "1..5" is not a number'):
        AnfisRegressor().fit(frame.assign(size=["1..5", *frame["size"][1:]]), price)


def test_one_row_agrees_with_a_batch(waves):
    X, y = waves
    both = AnfisRegressor().fit(X, np.c_[y, X[:, 0] ** 2])
    assert both.predict_one(X[5].tolist()) == pytest.approx(both.predict(X)[5], abs=1e-12)
    classifier = AnfisClassifier().fit(X, np.where(y > 0.4, "high", "low"))
    assert [classifier.predict_one(row) for row in X.tolist()] == classifier.predict(X).tolist()
    assert both.predict(X[:0]).shape == (0, 2)
    with pytest.raises(NotFittedError):
        AnfisRegressor().predict_one([1.0])


def test_hybrid_learning_runs_exactly_its_epochs(waves):
    model = AnfisRegressor(n_mfs=2, mf_type="bell", trainer="hybrid", epochs=137, validation_fraction=0).fit(
        *waves
    )
    assert (model.n_iter_, model.n_rules_, len(model.history_.checking)) == (137, 8, 0)
    assert FuzzyCMeans(2, max_iter=411, tol=0).fit(waves[0]).n_iter_ == 411


def test_validation_rows_are_scored_and_bound_the_intervals(waves):
    X, y = waves
    model = AnfisRegressor().fit(X[:200], y[:200], validation_data=(X[200:], y[200:]))
    error = np.sqrt(np.mean((model.predict(X[200:]) - y[200:]) ** 2))
    assert model.held_out_.scoring == "validation"
    assert model.held_out_.scores[0] == pytest.approx(error, abs=model.held_out_.errors[0])
    lower, upper = model.predict_interval(X[200:], level=0.8)
    assert 78 <= np.sum((lower <= y[200:]) & (y[200:] <= upper)) <= 84


def test_online_learning_follows_a_change(waves):
    X, y = waves
    model = AnfisRegressor(forgetting=0.97).partial_fit(X, y).partial_fit(X, y + 5)
    assert model.score(X, y + 5) > 0.8
    classifier = AnfisClassifier().partial_fit(X[y > 0], y[y > 0] > 0.8, classes=[False, True])
    assert classifier.partial_fit(X, y > 0.8).score(X, y > 0.8) > 0.85


def test_an_explanation_adds_up_and_names_stay_text(shop):
    frame, price, _ = shop
    frame = frame.rename(columns={"size": "<b>size"})
    model = AnfisRegressor().fit(frame, price)
    explanation = model.explain(frame.iloc[3])
    assert sum(part.amount for part in explanation.contributions) == pytest.approx(model.predict(frame)[3])
    assert "&lt;b&gt;size" in model.rules_._repr_html_() and "<b>" not in model.rules_._repr_html_()
    assert model.feature_importances_.argmax() == 0
    assert model.plot_sets().axes[0].get_xlabel() == "<b>size"
    assert len(model.plot_history().axes[0].lines) == (1 if model.style_ == "plain" else 2)


@pytest.mark.parametrize(
    "name", [name for name in anfis_rs.__all__ if hasattr(getattr(anfis_rs, name), "fit")]
)
def test_saving_and_pickling_change_no_bit(name, waves, tmp_path):
    X, y = waves
    model = getattr(anfis_rs, name)().fit(X, np.digitize(y, [0, 0.8]) * 5 if "Classifier" in name else y)
    model.save(tmp_path / "model.json")
    for copy in [anfis_rs.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))]:
        assert type(copy) is type(model)
        np.testing.assert_array_equal(copy.predict(X), model.predict(X), strict=True)


def test_a_fis_file_loads_and_trains_further(waves, tmp_path):
    X, y = waves
    rough = AnfisRegressor(preset="matlab", epochs=1).fit(X, y)
    rough.export(tmp_path / "rough.fis")
    np.testing.assert_allclose(anfis_rs.load(tmp_path / "rough.fis").predict(X), rough.predict(X), atol=1e-12)
    assert AnfisRegressor(init=tmp_path / "rough.fis").fit(X, y).score(X, y) > rough.score(X, y)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"radius": float("nan")}, "`radius` must be finite and above 0, but is NaN"),
        ({"n_rules": 2.5}, "`n_rules` must be a whole number"),
        ({"m": 0.5}, "`m` must be"),
        ({"batch_size": 0}, "`batch_size` must be"),
        ({"partition": "tree"}, "`partition` must be one of"),
        ({"n_mfs": 500}, "rules"),
        ({"n_jobs": 0}, "`n_jobs`"),
    ],
)
def test_a_bad_setting_is_named_and_leaves_the_old_model(settings, message, waves):
    model = AnfisRegressor().fit(*waves)
    with pytest.raises(ValueError, match=re.escape(message)):
        model.set_params(**settings).fit(pd.DataFrame(waves[0], columns=list("abc")), waves[1])
    assert not hasattr(model, "feature_names_in_")


def test_nan_in_an_array_is_located(waves):
    X, y = waves
    X[4, 1] = np.nan
    with pytest.raises(ValueError, match="row 5, column 2 is NaN"):
        AnfisRegressor().fit(X, y)


def test_handwritten_digits_get_ten_distinct_centers():
    centers = FuzzyCMeans(10).fit(load_digits().data).cluster_centers_
    assert np.linalg.norm(centers[:, None] - centers, axis=2)[np.triu_indices(10, 1)].min() > 5


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_documented_examples_run(page, tmp_path, monkeypatch):
    text = (Path(__file__).parents[3] / page).read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    assert 1 <= names["model"].n_rules_ <= 32


@pytest.mark.parametrize("labels", [["1", "10", "2"], ["1", "2", "3"], [1, 2, 10]])
def test_loaded_labels_keep_their_type_and_order(labels, waves, tmp_path):
    X, y = waves
    model = AnfisClassifier(n_rules=1).fit(X, np.array(labels)[np.digitize(y, [0, 0.8])])
    model.save(tmp_path / "model.json")
    assert anfis_rs.load(tmp_path / "model.json").classes_.tolist() == labels


def test_partial_fit_goes_on_weighing_classes(waves):
    X, y = waves

    def share(class_weight):
        model = AnfisClassifier(forgetting=0.9).partial_fit(X, y > 0.4).set_params(class_weight=class_weight)
        return model.partial_fit(X, y > 0.4).predict_proba(X)[:, 1].mean()

    assert share({True: 50}) > share(None) + 0.03


def test_rows_far_outside_the_data_get_a_warning(waves):
    model = AnfisRegressor(n_rules=1).fit(*waves)
    for call, rows in [(model.predict, [[0.5, 70.0, 0.5]]), (model.predict_one, [0.5, 70.0, 0.5])]:
        with pytest.warns(UserWarning, match='"x2" lies far outside'):
            call(rows)
