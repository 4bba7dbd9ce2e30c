"""Plain rules, what users can impose on them, and rules as text and as frames."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import anfis_rs

pytestmark = pytest.mark.filterwarnings("ignore:Filled", "ignore:.*far outside")


def test_the_frames_give_the_predictions(shop):
    frame, price, _ = shop
    frame = frame.set_axis(frame.index + 100)
    model = anfis_rs.AnfisRegressor(style="plain").fit(frame, price)
    rules, strengths, degrees = model.rules_frame(), model.strengths(frame), model.degrees(frame)
    assert model.style_ == "plain" and rules["rule"].tolist() == list(range(model.n_rules_ + 1))
    np.testing.assert_allclose(
        rules["price"][0] + strengths @ rules["price"][1:].values, model.predict(frame)
    )
    words = model.words_frame()
    assert (words["input"] + " is " + words["word"]).tolist() == list(degrees)
    np.testing.assert_allclose(degrees.filter(like="size is ").sum(axis=1), 1)
    assert strengths.index.equals(frame.index)
    assert isinstance(model.strengths(pl.from_pandas(frame)), pl.DataFrame)


@pytest.mark.parametrize("style", ["plain", "precise"])
def test_printed_rules_load_and_explanations_add_up(shop, tmp_path, style):
    frame, _, grade = shop
    model = anfis_rs.AnfisClassifier(style=style).fit(frame, grade == "a")
    (tmp_path / "shop.rules").write_text(str(pickle.loads(pickle.dumps(model.rules_))), encoding="utf-8")
    loaded = anfis_rs.load(tmp_path / "shop.rules")
    np.testing.assert_allclose(loaded.predict_proba(frame), model.predict_proba(frame), atol=3e-3)
    explanation = model.explain(frame.iloc[3])
    assert 1 / (1 + np.exp(-explanation.value)) == pytest.approx(model.predict_proba(frame)[3, 1])
    assert sum(part.amount for part in explanation.contributions) == pytest.approx(explanation.value)
    assert all(explanation.rules[part.rule] for part in explanation.contributions)
    assert "total: log odds of True" in repr(explanation)


def test_the_default_says_what_the_other_style_would_give(waves):
    model = anfis_rs.AnfisRegressor().fit(*waves)
    other = anfis_rs.AnfisRegressor(style="plain" if model.style_ == "precise" else "precise").fit(*waves)
    assert model.other_style_[:2] == (other.n_rules_, other.held_out_.scores)


@pytest.mark.parametrize("signs", [[1, -1, 0], {"x1": 1, "x2": -1}])
def test_directions_and_bounds_hold(waves, signs):
    model = anfis_rs.AnfisRegressor(monotonic_cst=signs, bounds=(0, None)).fit(*waves)
    rows = np.random.default_rng(1).normal(0.5, 2, size=(2000, 3))
    before = model.predict(rows)
    assert (model.predict(rows + [0.3, 0, 0]) >= before).all() and before.min() >= 0 and before.std() > 0
    assert (model.predict(rows + [0, 0.3, 0]) <= before).all()
    assert model.predict_interval(rows)[0].min() == 0


def test_a_direction_is_never_passed_over(waves):
    for settings, cause in [
        ({"monotonic_cst": [1, 0]}, "one per input"),
        ({"monotonic_cst": [2, 0, 0]}, "only -1, 0 and 1"),
        ({"monotonic_cst": [1, 0, 0], "partition": "fcm"}, "monotonic_cst"),
    ]:
        with pytest.raises(ValueError, match=cause):
            anfis_rs.AnfisRegressor(**settings).fit(*waves)
    with pytest.raises(ValueError, match="monotonic_cst"):
        anfis_rs.AnfisRegressor(monotonic_cst=[1, 0, 0]).partial_fit(*waves)


def test_groups_and_repeated_identifiers_keep_the_score_honest():
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(40), 15)
    X = pd.DataFrame(random.normal(size=(40, 3))[patient] + 0.01 * random.normal(size=(600, 3))).add_prefix(
        "x"
    )
    y = random.normal(size=40)[patient]
    assert anfis_rs.AnfisRegressor().fit(X, y, groups=patient).held_out_.scores[0] > 0.8 * y.std()
    with pytest.warns(UserWarning) as notes:
        model = anfis_rs.AnfisRegressor().fit(X.assign(patient_id=7 * patient + 100), y)
    assert model.held_out_.scores[0] > 0.8 * y.std() and any("40 groups" in str(it.message) for it in notes)
