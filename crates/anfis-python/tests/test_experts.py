"""Mamdani and type-2 systems, and refining them."""

import pickle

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
