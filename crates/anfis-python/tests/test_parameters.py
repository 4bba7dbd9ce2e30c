"""Parameters come from the library's one table of settings."""

import warnings

import pytest

import anfis_rs
from anfis_rs import AnfisRegressor, FuzzyCMeans

ESTIMATORS = [getattr(anfis_rs, name) for name in anfis_rs.__all__ if hasattr(getattr(anfis_rs, name), "fit")]


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_every_parameter_is_documented_and_the_defaults_apply(estimator, waves):
    for name in estimator().get_params():
        assert f"\n{name} : " in estimator.__doc__
    X, y = waves
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        estimator().fit(X, y > 0.4)


def test_a_parameter_that_the_method_lacks_gets_a_warning(waves):
    with pytest.warns(UserWarning, match="`batch_size` does not apply"):
        AnfisRegressor(trainer="hybrid", epochs=2, batch_size=8).fit(*waves)


def test_starting_centers_must_match_the_count(waves):
    X, _ = waves
    assert FuzzyCMeans(init=X[:4]).fit(X).n_clusters_ == 4
    with pytest.raises(ValueError, match="`n_clusters` must be 4, the number of centers in `init`, but is 3"):
        FuzzyCMeans(3, init=X[:4]).fit(X)
