"""Prints each clustering's adjusted Rand index on labelled sets, with the count left to it."""

import sys
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sets import Labelled, generated, real
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture

from anfis_rs import FuzzyCMeans

Points = NDArray[np.float64]
MOST_CLUSTERS = 20
# The seed of the generated sets in each part. The rules for the count were worked out on the first.
PARTS = {"tuned": 0, "fresh": 101}


def counts(X: Points, least: int) -> range:
    return range(least, min(MOST_CLUSTERS, len(X) // 2) + 1)


def k_means(X: Points) -> Any:
    labels = (KMeans(count, n_init=10, random_state=0).fit_predict(X) for count in counts(X, 2))
    return max(labels, key=lambda it: silhouette_score(X, it))


def mixture(X: Points) -> Any:
    models = (GaussianMixture(count, n_init=3, random_state=0).fit(X) for count in counts(X, 1))
    return min(models, key=lambda it: it.bic(X)).predict(X)


CONTENDERS: dict[str, Callable[[Points], Any]] = {
    "C-means": FuzzyCMeans().fit_predict,
    "Gustafson-Kessel": FuzzyCMeans(method="gustafson-kessel").fit_predict,
    "Gath-Geva": FuzzyCMeans(method="gath-geva").fit_predict,
    "k-means, silhouette": k_means,
    "Mixture, BIC": mixture,
}


def line(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def labels_from(cluster: Callable[[Points], Any], X: Points) -> Any:
    """A refusal counts as one cluster, which scores 0."""
    try:
        return cluster(X)
    except ValueError as error:
        print(error, file=sys.stderr)
        return np.zeros(len(X))


def scores(name: str, X: Points, y: NDArray[Any]) -> list[float]:
    found = [labels_from(cluster, X) for cluster in CONTENDERS.values()]
    indices = [adjusted_rand_score(y, labels) for labels in found]
    line(
        [
            f"{name} ({len(set(y))})",
            *(f"{a:.2f} ({len(set(b))})" for a, b in zip(indices, found, strict=True)),
        ]
    )
    return indices


def main() -> None:
    warnings.simplefilter("ignore")
    line(["Set (clusters)", *CONTENDERS])
    line(["---"] * (len(CONTENDERS) + 1))
    for part, seed in PARTS.items():
        kinds: dict[str, Iterable[Labelled]] = {"real": real(part), "generated": generated(seed)}
        for kind, sets in kinds.items():
            table = [scores(*labelled) for labelled in sets]
            line(
                [f"**Mean of {len(table)} {kind}, {part}**", *(f"{it:.3f}" for it in np.mean(table, axis=0))]
            )


if __name__ == "__main__":
    main()
