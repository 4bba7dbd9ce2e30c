"""Mamdani and type-2 systems, and refining them."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest

import anfis_rs

FAN = """predict fan: off = triangle(-50, 0, 50), full = triangle(50, 100, 150); from 0 to 100
heat: cold = triangle(-30, 5, 35), hot = triangle(5, 35, 70); from 0 to 40
if heat is cold then fan is off
if heat is hot then fan is full
"""


@pytest.fixture
def expert(tmp_path):
    (tmp_path / "fan.rules").write_text(FAN)
    return tmp_path / "fan.rules"


@pytest.fixture
def readings():
    heat = np.linspace(0, 40, 80)
    return pd.DataFrame({"heat": heat}), pd.Series(np.clip(4 * heat - 30, 0, 110), name="fan")


def test_a_mamdani_system_predicts_explains_and_draws(expert, readings):
    model = anfis_rs.load(expert)
    assert model.predict_one([20.0]) == pytest.approx(50)
    assert [part.share for part in model.explain([20.0]).contributions] == pytest.approx([0.5, 0.5])
    assert [axes.get_xlabel() for axes in model.plot_sets().axes] == ["heat", "fan"]
    assert "sets-fan" in model.report(*readings).figures
    with pytest.raises(ValueError, match="type-1"):
        model.predict_output_interval(readings[0])


@pytest.mark.parametrize("trainer", ["lm", "pso", "ga"])
def test_refining_says_what_moved(expert, readings, trainer):
    model = anfis_rs.AnfisRegressor(init=expert, lock=["cold"], trainer=trainer).fit(*readings)
    refinement = pickle.loads(pickle.dumps(model)).refinement_
    changes = {change.name: change for change in refinement.changes}
    assert changes["cold"].before == changes["cold"].after
    assert changes["full"].after == "100, the end of its range"
    assert refinement.scores_after[0] < refinement.scores_before[0]
    assert "Unchanged: heat is cold" in repr(refinement)


def test_type_2_predictions_are_the_middle_of_their_interval(readings):
    model = anfis_rs.AnfisRegressor(type_2=True, n_rules=3).fit(*readings)
    left, right = model.predict_output_interval(readings[0])
    assert (left <= right).all() and (left < right).any()
    np.testing.assert_allclose((left + right) / 2, model.predict(readings[0]), atol=1e-9)


def test_a_frame_is_matched_with_the_given_system_by_name(tmp_path):
    (tmp_path / "fan.rules").write_text(
        "heat: cold 0, hot 40\ndamp: dry 0, wet 100\nmode: one of eco, boost\n"
        "if heat is cold then fan is off (10)\nif heat is hot and damp is wet then fan is full (90)\n"
        "if mode is boost then fan is full (90)\n"
    )
    random = np.random.default_rng(0)
    X = pd.DataFrame({"heat": random.uniform(0, 40, 90), "damp": random.uniform(0, 100, 90)})
    X["mode"], y = ["eco", "eco", "boost"] * 30, 2 * X["heat"]
    turned = X[["mode", "damp", "heat"]]
    model = anfis_rs.AnfisRegressor(init=tmp_path / "fan.rules", lock=[])
    expected = model.fit(X, y).predict(X)
    np.testing.assert_array_equal(model.fit(turned, y).predict(turned), expected)
    np.testing.assert_array_equal(model.predict(turned.to_numpy()), expected)


def test_type_2_refining_keeps_words_and_locks(tmp_path, readings):
    (tmp_path / "fan.rules").write_text(
        "heat: cold 5, warm 20, hot 35\nif heat is cold then fan is off (10)\n"
        "if heat is warm then fan is half (40)\nif heat is hot then fan is full (90)\n"
    )
    model = anfis_rs.AnfisRegressor(init=tmp_path / "fan.rules", type_2=True, lock={"warm"}).fit(*readings)
    cold, warm, hot = (re.findall(r"-?[\d.]+", it.after) for it in model.refinement_.changes[:3])
    assert (cold[:2], hot[:2], warm[1]) == (warm[:2], warm[1:], "20")
    assert (len(cold), len(warm)) == (4, 3)


@pytest.mark.parametrize("trainer", ["lm", "ga"])
def test_refining_leaves_no_end_of_a_range_uncovered(tmp_path, readings, trainer):
    (tmp_path / "fan.rules").write_text(FAN.replace("-30, 5", "-2, 5").replace("35, 70", "35, 42"))
    X, y = readings
    model = anfis_rs.AnfisRegressor(init=tmp_path / "fan.rules", trainer=trainer).fit(X, y)
    model.export(tmp_path / "fan.fis")
    np.testing.assert_allclose(anfis_rs.load(tmp_path / "fan.fis").predict(X), model.predict(X))


def test_targets_that_the_words_cannot_reach_are_pointed_out(expert, readings):
    with pytest.warns(UserWarning, match="outside 0 to 100"):
        anfis_rs.AnfisRegressor(init=expert).fit(readings[0], 10 * readings[1])
