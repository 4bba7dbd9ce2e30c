"""Generated data, and how a call is timed."""

import resource
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Result = dict[str, Any]
_baseline = [0]


def uniform(rows: int, columns: int) -> Array:
    """C-means settles slowly on this, so that no peer stops early."""
    return np.random.default_rng(0).random((rows, columns))


def blobs(rows: int, columns: int) -> Array:
    random = np.random.default_rng(0)
    points = random.normal(scale=0.05, size=(rows, columns))
    for first, center in enumerate(random.random((10, columns))):
        points[first::10] += center
    return points


def waves(rows: int, columns: int) -> tuple[Array, Array]:
    X = uniform(rows, columns)
    y = np.random.default_rng(1).normal(scale=0.05, size=rows)
    for column in range(columns):
        y += np.sin(3 * X[:, column]) + X[:, column] * X[:, column - 1]
    return X, y


def _status(field: str) -> int:
    with open("/proc/self/status") as lines:
        return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


def start_counting_memory() -> None:
    """Resets the process's peak, so that only what a job adds is counted. Linux alone can."""
    try:
        with open("/proc/self/clear_refs", "w") as control:
            control.write("5")
        _baseline[0] = _status("VmRSS")
    except OSError:
        _baseline[0] = -1


def peak_bytes() -> int:
    return _status("VmHWM") - _baseline[0] if _baseline[0] >= 0 else resource.getrusage(0).ru_maxrss


def least(call: Callable[[], Any], budget: float = 1.5) -> tuple[float, Any]:
    """The shortest of as many runs as fit in the budget, and the result."""
    times: list[float] = []
    while sum(times) < budget:
        result = None
        started = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - started)
    return min(times), result


def slope(run: Callable[[int], Any], few: int, many: int) -> float:
    """The seconds per iteration, without set-up."""
    return (least(lambda: run(many))[0] - least(lambda: run(few), 0.7)[0]) / (many - few)


def per_row(predict: Callable[[Any], Any], rows: list[Any]) -> tuple[float, list[Any]]:
    seconds, results = least(lambda: [predict(row) for row in rows])
    return seconds / len(rows), results
