"""onnxruntime against our own predictions."""

import json

import numpy as np
import onnx
import onnxruntime
import pytest

import anfis_rs

SHAPES = "gaussmf gauss2mf gbellmf trimf trapmf sigmf dsigmf psigmf smf zmf linsmf linzmf pimf".split()
MIXED_LOGIC = """[System]
Type='sugeno'
NumInputs=3
NumOutputs=2
NumRules=3
AndMethod='{0}'
OrMethod='{1}'
DefuzzMethod='{2}'
[Input1]
Name='a'
Range=[0 1]
NumMFs=2
MF1='low':'trimf',[0 0 0.6]
MF2='high':'gaussmf',[0.2 1]
[Input2]
Name='b'
Range=[0 1]
NumMFs=1
MF1='middle':'trapmf',[0.1 0.4 0.6 0.9]
[Input3]
Name='c'
Range=[0 1]
NumMFs=1
MF1='high':'smf',[0.5 0.9]
[Output1]
Name='y'
Range=[0 10]
NumMFs=2
MF1='flat':'constant',[3]
MF2='sloped':'linear',[1 -2 3 4]
[Output2]
Name='z'
Range=[-1 1]
NumMFs=1
MF1='flat':'constant',[0.5]
[Rules]
1 1 0, 1 1 (1) : 1
2 -1 1, 2 0 (0.5) : 1
0 1 1, 2 1 (0.25) : 2
"""


def assert_agrees(model, X, path):
    model.export(path)
    onnx.checker.check_model(str(path), full_check=True)
    session = onnxruntime.InferenceSession(str(path), providers=["CPUExecutionProvider"])
    rows = np.r_[X, 3 * X[:40] - 1, 1000 * X[:5]]
    expected = getattr(model, "predict_proba", model.predict)(rows).reshape(len(rows), -1)
    np.testing.assert_allclose(session.run(None, {"inputs": rows})[0], expected, rtol=1e-9, atol=1e-9)
    return session.get_modelmeta().custom_metadata_map


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape(shape, waves, tmp_path):
    model = anfis_rs.AnfisRegressor(n_mfs=2, mf_type=shape, epochs=3).fit(*waves)
    assert_agrees(model, waves[0], tmp_path / "model.onnx")


@pytest.mark.parametrize("bounds", [None, (0, None), (0.2, 0.9)])
def test_plain_rules_and_bounds(bounds, waves, tmp_path):
    model = anfis_rs.AnfisRegressor(style="plain", bounds=bounds).fit(*waves)
    assert_agrees(model, waves[0], tmp_path / "model.onnx")


@pytest.mark.parametrize("rules", [None, 1])
def test_the_default_regressor_names_its_columns(rules, waves, tmp_path):
    X, y = waves
    model = anfis_rs.AnfisRegressor(n_rules=rules).fit(X, np.c_[y, -y])
    metadata = assert_agrees(model, X, tmp_path / "model.onnx")
    assert (json.loads(metadata["inputs"]), json.loads(metadata["outputs"])) == (
        ["x1", "x2", "x3"],
        ["y1", "y2"],
    )


@pytest.mark.parametrize(
    "classifier",
    [
        anfis_rs.AnfisClassifier(style="plain"),
        anfis_rs.AnfisClassifier(style="precise"),
        anfis_rs.ChiuClassifier(),
        anfis_rs.ChiuClassifier(two_sided=True),
    ],
)
def test_classifiers(classifier, waves, tmp_path):
    X, y = waves
    assert_agrees(classifier.fit(X, np.digitize(y, [0, 0.8])), X, tmp_path / "model.onnx")


@pytest.mark.parametrize(
    "logic", [("prod", "probor", "wtaver"), ("min", "max", "wtaver"), ("min", "probor", "wtsum")]
)
def test_imported_logic(logic, waves, tmp_path):
    (tmp_path / "mixed.fis").write_text(MIXED_LOGIC.format(*logic))
    assert_agrees(anfis_rs.load(tmp_path / "mixed.fis"), waves[0], tmp_path / "model.onnx")
