"""Validation, measures, thresholds and figures, against scikit-learn where it has them."""

import numpy as np
import onnxruntime
import pandas as pd
import pytest
from sklearn import metrics
from test_onnx import assert_agrees
from test_workbook import assert_workbooks_agree

import anfis_rs
from anfis_rs import AnfisClassifier, AnfisRegressor

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def patients():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"dose": 10 ** random.uniform(-2, 3, 300), "age": random.uniform(20, 80, 300)})
    risk = np.log10(X.dose) + np.sin(X.age / 10)
    return X, risk + random.normal(0, 0.1, 300), np.where(risk + random.normal(size=300) > 1.5, "yes", "no")


def test_measures_are_scikit_learns(patients, shop):
    X, _, ill = patients
    model = AnfisClassifier(style="plain", threshold=0.3).fit(X, ill)
    chances, found = model.predict_proba(X)[:, 1], model.evaluate(X, ill)["metrics"]
    named = np.where(chances >= 0.3, "yes", "no")
    assert (
        model.predict(X).tolist() == named.tolist() == [model.predict_one(row) for row in X.values.tolist()]
    )
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(ill, chances))
    assert found["log_loss"] == pytest.approx(metrics.log_loss(ill, chances))
    assert found["sensitivity"] == pytest.approx(metrics.recall_score(ill, named, pos_label="yes"))
    assert found["specificity"] == pytest.approx(metrics.recall_score(ill, named, pos_label="no"))
    frame, _, grade = shop
    model = AnfisClassifier(n_rules=1).fit(frame, grade)
    expected = metrics.roc_auc_score(grade, model.predict_proba(frame), multi_class="ovr")
    assert model.evaluate(frame, grade)["metrics"]["auc"] == pytest.approx(expected)


def test_exports_warp_and_keep_the_threshold(patients, tmp_path):
    X, risk, ill = patients
    warped = AnfisRegressor(style="precise").fit(X, risk)
    assert "dose'" in str(warped.rules_)
    assert_agrees(warped, X.values, tmp_path / "warped.onnx")
    eager = AnfisClassifier(style="precise", threshold=0.2).fit(X, ill)
    assert_agrees(eager, X.values, tmp_path / "eager.onnx")
    named = onnxruntime.InferenceSession(str(tmp_path / "eager.onnx")).run(["class"], {"inputs": X.values})[0]
    assert eager.classes_[named[:, 0].astype(int)].tolist() == eager.predict(X).tolist()
    rows = pd.concat([X[:30], 50 * X[:5], -X[:5]])
    assert_workbooks_agree([(warped, rows), (eager, rows)], tmp_path)


def test_a_workbook_knows_marks_and_labels_that_are_numbers(tmp_path):
    text = """x: low 0, high 10; may be missing; a blank counts as 5
    size: one of "0.50", "2.0", big; anything else counts as big
    missing cells are marked "-99"
    y starts at 1
    if x is missing then y +10
    if size is "0.50" and x is high then y +100"""
    (tmp_path / "m.rules").write_text(text)
    model = anfis_rs.load(tmp_path / "m.rules")
    rows = pd.DataFrame({"x": [-99, 4, 4], "size": [0.5, 0.5, 2.0]})
    assert model.predict(rows).tolist() == pytest.approx([61, 41, 1])
    assert_workbooks_agree([(model, rows)], tmp_path)


def test_validate_compare_select_and_figures(patients, tmp_path):
    X, risk, _ = patients
    X = X.assign(noise=np.random.default_rng(1).normal(size=300))
    estimator = AnfisRegressor(style="plain")
    found = estimator.validate(X, risk.rename("risk"), folds=3, repeats=2)
    assert len(found["folds"]) == 6 and "Nash-Sutcliffe" in str(found) and not hasattr(estimator, "n_rules_")
    assert found["model"]["risk"]["rmse"]["highest"] < found["baseline"]["risk"]["rmse"]["overall"]
    compared = AnfisRegressor().compare(X[:100], risk[:100], folds=3)
    assert {"plain", "fcm-bell", "fuzzy-functions"} < {it["method"] for it in compared["methods"]}
    assert "linear" not in compared["leaders"]

    model = AnfisRegressor(style="plain", select_inputs=True).fit(X.values, risk)
    assert model.feature_importances_[2] == 0 and model.score(X.values, risk) > 0.95
    report = model.report(X.values, risk, figures=tmp_path / "charts", surface=["x2", "x1"])
    assert (tmp_path / "charts" / "response.svg").read_text() == report.figures["response"]
