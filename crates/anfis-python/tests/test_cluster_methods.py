"""The relatives of c-means, missing cells, and saved clusters across interfaces."""

import io
import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import anfis_rs
from anfis_rs import FuzzyCMeans


@pytest.fixture
def groups():
    random = np.random.default_rng(0)
    y = np.arange(150) % 3
    X = np.array([(0, 0, 0), (10, 0, 10), (0, 10, 20)])[y] + random.normal(size=(150, 3))
    return pd.DataFrame(X, columns=["depth", "flow", "heat"]), y


@pytest.mark.parametrize("method", ["fcm", "gustafson-kessel", "gath-geva", "possibilistic"])
def test_every_method_counts_and_clusters_rows_with_missing_cells(groups, method):
    X, y = groups
    X.iloc[::5, 0] = np.nan
    model = FuzzyCMeans(method=method).fit(X)
    assert (model.n_clusters_, model.grouping_) == (3, "separate")
    assert adjusted_rand_score(y, model.labels_) > 0.97
    assert 3 in [score.n_clusters for score in model.count_scores_]
    assert (model.covariances_ is None) == (method in ("fcm", "possibilistic"))
    assert all(it.recall > 0.7 for it in model.describe(X))
    np.testing.assert_array_equal(model.predict(np.ma.masked_invalid(X.to_numpy())), model.labels_)


def test_an_outlier_belongs_to_nothing(groups):
    X, _ = groups
    X.iloc[7] = (10, 10, 0)
    model = FuzzyCMeans(3, noise=True).fit(X)
    assert np.flatnonzero(model.labels_ == -1).tolist() == [7]
    assert model.predict_proba(X)[7].sum() < 0.5


def test_saved_clusters_pass_between_the_interfaces(groups, program, tmp_path):
    def run(*arguments):
        return subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout

    X, _ = groups
    X.iloc[7] = (10, 10, 0)
    X.iloc[3, 1] = np.nan
    X.to_csv(tmp_path / "old.csv", index=False)
    later = X[["heat", "depth", "flow"]].assign(name=[f"well {it}" for it in range(150)])
    later.loc[5, ["heat", "depth", "flow"]] = np.nan
    later.to_csv(tmp_path / "new.csv", index=False)
    found = run("cluster", tmp_path / "old.csv", "--noise", "--save", tmp_path / "theirs.json", "--json")
    assert json.loads(found)["outliers"] == 1
    FuzzyCMeans(noise=True, scale="range").fit(X).save(tmp_path / "ours.json")
    for name in ("theirs.json", "ours.json"):
        printed = run("predict", tmp_path / name, tmp_path / "new.csv", "--keep", "name")
        lines = pd.read_csv(io.StringIO(printed), dtype={"cluster": str}).fillna({"cluster": ""})
        expected = [str(label + 1) for label in anfis_rs.load(tmp_path / name).predict(later)]
        assert expected[5] == expected[7] == "0"
        expected[5], expected[7] = "", "outlier"
        assert (lines["name"].tolist(), lines["cluster"].tolist()) == (later["name"].tolist(), expected)
