"""Runs one library on one job, in a process of its own: contenders.py JOB LIBRARY ARGUMENTS-AS-JSON."""

import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any

import numpy as np
from timing import (
    Array,
    Result,
    blobs,
    least,
    peak_bytes,
    per_row,
    slope,
    start_counting_memory,
    uniform,
    waves,
)

MODULES = {"anfis": "anfis_rs", "fuzzy-c-means": "fcmeans", "scikit-fuzzy": "skfuzzy", "pyFUME": "pyfume"}
MODULES |= {"highfis": "highfis.clustering", "k-means": "sklearn.cluster", "tiled NumPy": "numpy"}
MODULES |= {"neuro-fuzzy-toolbox": "neuro_fuzzy_toolbox", "random forest": "sklearn.ensemble"}
MODULES |= {"plain": "anfis_rs", "precise": "anfis_rs", "FIGS": "imodels", "LightGBM": "lightgbm"}
KERNEL_WIDTH = 1.0


def c_means(
    name: str,
    library: Any,
    rows: int,
    columns: int,
    count: int,
    kernel: bool = False,
    threads: int | None = None,
) -> Result:
    X = uniform(rows, columns)

    def centers(iterations: int) -> Any:
        if name == "anfis":
            width = KERNEL_WIDTH if kernel else None
            model = library.FuzzyCMeans(
                m=2, kernel_width=width, init=X[:count], max_iter=iterations, tol=0, n_jobs=threads
            )
            assert model.fit(X).n_iter_ == iterations
            return model.cluster_centers_
        if name == "k-means":
            model = library.KMeans(count, init=X[:count], n_init=1, max_iter=iterations, tol=0).fit(X)
            assert model.n_iter_ == iterations
            return model.cluster_centers_
        if name == "pyFUME":
            np.random.seed(0)
            return library.Clusterer(count, data=X)._fcm(X, count, m=2, max_iter=iterations, error=0)[0]
        if name == "scikit-fuzzy":
            return library.cmeans(X.T, count, 2, error=0, maxiter=iterations, seed=0)[0]
        if name == "highfis":
            return np.asarray(
                library.FuzzyCMeans(count, max_iter=iterations, tol=0, random_state=0).fit(X).cluster_centers_
            )
        model = library.KFCM(
            n_clusters=count, max_iter=iterations, error=1e-9, gamma=KERNEL_WIDTH**-2, random_state=0
        )
        model.fit(X)
        return model.centers

    many = 2 + max(6, min(10 if kernel else 40, 40_000_000 // (rows * count))) * (
        10 if name == "anfis" else 1
    )
    start_counting_memory()
    centers(2)
    memory, seconds = peak_bytes(), slope(centers, 2, many)
    before, after = centers(many - 1), centers(many)
    assert name == "anfis" or not np.array_equal(before, after), "the last iteration did not run"
    if name == "fuzzy-c-means":
        # It steps differently, so the two can agree only on where the centers come to rest,
        # in few enough columns that they stay apart.
        X = X[:500, :2]
        before = after = centers(1000)
    # One iteration of ours should lead from the first to the second.
    return {"seconds": seconds, "bytes": memory, "result": [before.tolist(), after.tolist()]}


def tiled_subtractive(X: Array, radius: float) -> Array:
    """Chiu's method with each pair visited once, in tiles that fit the cache, on every core."""
    Z = (X - X.min(0)) / np.ptp(X, axis=0) * 2 / radius
    squares, ones = (Z**2).sum(1), np.ones(len(Z))
    left, right = np.c_[2 * Z, -squares, ones], np.c_[Z, ones, -squares]

    def strip(first: int) -> Array:
        sums = np.zeros(len(Z))
        for start in range(first, len(Z), 512):
            tile = left[first : first + 128] @ right[start : start + 512].T
            np.exp(tile, out=tile)
            sums[first : first + 128] += tile.sum(1)
            skipped = 128 if start == first else 0
            sums[start + skipped : start + 512] += tile[:, skipped:].sum(0)
        return sums

    with import_module("threadpoolctl").threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        potentials = np.zeros(len(Z)) + sum(pool.map(strip, range(0, len(Z), 128)))
    highest, chosen = potentials.max(), list[int]()
    while (share := potentials.max() / highest) >= 0.15:
        row = int(potentials.argmax())
        if share > 0.5 or np.linalg.norm(Z[chosen] - Z[row], axis=1).min() / 2 + share >= 1:
            chosen.append(row)
            potentials -= potentials[row] * np.exp(-((Z - Z[row]) ** 2).sum(1) / 1.25**2)
        else:
            potentials[row] = 0
    return X[chosen]


def gustafson_kessel(name: str, library: Any, rows: int, columns: int, count: int) -> Result:
    X = uniform(rows, columns)

    def centers(X: Any, count: int, iterations: int) -> Any:
        if name == "anfis":
            settings = {"m": 2, "init": X[:count], "max_iter": iterations, "tol": 0, "regularization": 1e-6}
            return library.FuzzyCMeans(method="gustafson-kessel", **settings).fit(X).cluster_centers_
        model = library.GK(n_clusters=count, max_iter=iterations, error=1e-9, random_state=0)
        model.fit(X)
        return model.centers

    seconds = slope(lambda iterations: centers(X, count, iterations), 2, 102 if name == "anfis" else 10)
    # The two start differently, so they can agree only on where the centers come to rest.
    groups = uniform(600, 2) @ np.array([[1, 0.5], [0, 1]]) + np.tile([[0, 0], [3, 0], [0, 4]], (200, 1))
    return {"seconds": seconds, "result": sorted(centers(groups, 3, 1000).tolist())}


def subtractive(
    name: str, library: Any, rows: int, all_pairs: bool = False, threads: int | None = None
) -> Result:
    X = blobs(rows, 8)
    runs: dict[str, Callable[[], Any]] = {
        "anfis": lambda: (
            library.SubtractiveClustering(all_pairs=all_pairs, n_jobs=threads).fit(X).cluster_centers_
        ),
        "fuzzytool": lambda: library.subtractive_clustering(X),
        "tiled NumPy": lambda: tiled_subtractive(X, 0.5),
    }
    start_counting_memory()
    seconds, centers = least(runs[name])
    return {"seconds": seconds, "bytes": peak_bytes(), "result": centers.tolist()}


def hybrid(
    name: str, library: Any, rows: int, columns: int, clusters: int = 0, threads: int | None = None
) -> Result:
    X, y = waves(rows, columns)

    def error(epochs: int) -> float:
        if name == "anfis":
            shape = {"partition": "fcm", "n_rules": clusters} if clusters else {"n_mfs": 2}
            model = library.AnfisRegressor(
                **shape, trainer="hybrid", epochs=epochs, validation_fraction=0, n_jobs=threads
            )
            history = model.fit(X, y).history_.training
        else:
            shape = {"partition": "cluster", "n_rules": clusters} if clusters else {"n_mf": 2}
            history = library.ANFIS(columns, **shape, ridge=1e-9).fit(X, y, epochs=epochs).history_
        assert len(history) == epochs
        return float(min(history))

    start_counting_memory()
    seconds = slope(error, 2, 2 + max(6, 40_000 // rows) * (10 if name == "anfis" else 1))
    return {"seconds": seconds, "bytes": peak_bytes(), "result": error(20)}


def mackey_glass(name: str, library: Any, series: str) -> Result:
    x, t = np.loadtxt(series, delimiter=",", skiprows=1)[:, 1], np.arange(118, 1118)
    X, y = np.c_[x[t - 18], x[t - 12], x[t - 6], x[t]], x[t + 6]

    def ours() -> Any:
        return library.AnfisRegressor(n_rules=16, trainer="lm").fit(X[:500], y[:500]).predict(X[500:])

    def theirs() -> Any:
        """Trains until the test error is reached, which only helps the peer."""
        torch = import_module("torch")
        torch.manual_seed(0)
        inputs, targets = torch.tensor(X), torch.tensor(y)
        model = library.h_ANFIS(4, 2, dtype=torch.float64)
        model.init_premises(inputs[:500])
        rows = torch.utils.data.DataLoader(
            torch.utils.data.TensorDataset(inputs[:500], targets[:500]), batch_size=500
        )
        for _ in range(200):
            library.Hybrid_learning_algorithm(50, torch.nn.MSELoss(), optimizer_params={"lr": 0.01})(
                model, rows, verbose=False
            )
            predicted = np.asarray(model.predict(inputs[500:])).ravel()
            if np.sqrt(np.mean((predicted - y[500:]) ** 2)) <= 0.0015:
                break
        return predicted

    start_counting_memory()
    seconds, predicted = least(ours if name == "anfis" else theirs)
    return {
        "seconds": seconds,
        "bytes": peak_bytes(),
        "result": float(np.sqrt(np.mean((predicted - y[500:]) ** 2))),
    }


def inference(
    name: str, library: Any, rows: int, system: str, one_by_one: bool = False, threads: int | None = None
) -> Result:
    """Every library gets the same grid of 16 rules: ours as a file, and the others from its numbers."""
    X, names = uniform(rows, 4), ["x1", "x2", "x3", "x4"]
    with open(system) as file:
        base = json.load(file)["predictor"]["rules"]
    sets = np.array([[it["parameters"] for it in variable["sets"]] for variable in base["inputs"]])
    lines = np.array([term["coefficients"] for term in base["outputs"][0]["terms"]])
    predict: Callable[[Any], Any]
    if name == "anfis":
        model = library.load(system).set_params(n_jobs=threads)
        predict = model.predict_one if one_by_one else model.predict
    elif name == "fuzzytool":
        model = library.ANFIS(4, n_mf=2).fit(X[:200], X[:200, 0], epochs=1)
        model.sigmas_, model.centers_, model.coeffs_ = sets[..., 0], sets[..., 1], lines
        engine, columns = model.to_tsk(names), dict(zip(names, X.T.copy(), strict=True))
        predict = lambda _: engine.predict(**columns)  # noqa: E731
    else:
        predict = ferrifuzz_system(library, names, sets, lines).evaluate
    start_counting_memory()
    seconds, outputs = per_row(predict, X.tolist()) if one_by_one else least(lambda: predict(X))
    return {"seconds": seconds, "bytes": peak_bytes(), "result": np.ravel(outputs[:100]).tolist()}


def ferrifuzz_system(library: Any, names: list[str], sets: Array, lines: Array) -> Any:
    system, output = (
        library.FuzzySystem(and_method="product", defuzz_method="weighted_average"),
        library.Variable("y", -99, 99),
    )
    for name, own in zip(names, sets, strict=True):
        variable = library.Variable(name, 0, 1)
        for place, (width, center) in enumerate(own):
            variable[f"s{place}"] = library.mf.gaussian(center, width)
        system.add_input(variable)
    for rule in range(len(lines)):
        output[f"r{rule}"] = library.mf.singleton(0)
    system.add_output(output)
    for rule, line in enumerate(lines):
        system.add_consequent("y", f"r{rule}", dict(zip(names, line[:-1], strict=True)), bias=line[-1])
        conditions = " AND ".join(
            f"{name} IS s{digit}" for name, digit in zip(names, f"{rule:04b}", strict=True)
        )
        system += f"IF {conditions} THEN y IS r{rule}"
    return system


def default_fit(
    name: str, library: Any, rows: int = 0, columns: int = 8, table: str = "", predict: bool = False
) -> Result:
    """The whole default fit, of generated rows or of a table with its target last."""
    X, y = waves(rows, columns)
    kind = "Classifier" if "classification" in table else "Regressor"
    if table:
        pandas = import_module("pandas")
        *inputs, target = (frame := pandas.read_csv(table)).columns
        X, y = frame[inputs], frame[target].to_numpy()
        X = X if MODULES[name] == "anfis_rs" else pandas.get_dummies(X).to_numpy(float)
    makers: dict[str, tuple[str, dict[str, Any]]] = {
        "random forest": ("RandomForest", {"n_jobs": -1}),
        "FIGS": ("FIGS", {"max_rules": 16}),
        "LightGBM": ("LGBM", {"verbose": -1}),
    }
    prefix, settings = makers.get(name, ("Anfis", {"style": "auto" if name == "anfis" else name}))
    model = getattr(library, prefix + kind)(random_state=0, **settings)
    start_counting_memory()
    seconds, _ = least(lambda: model.fit(X, y), 0.6 if table else 4)
    return {
        "seconds": least(lambda: model.predict(X))[0] if predict else seconds,
        "bytes": peak_bytes(),
        "result": None,
    }


if __name__ == "__main__":
    job, contender, arguments = sys.argv[1:]
    module = import_module(MODULES.get(contender, contender))
    print(json.dumps(globals()[job](contender, module, **json.loads(arguments))))
