import os
import shutil

import numpy as np
import pandas as pd
import pytest

os.environ["MPLBACKEND"] = "agg"


def tool(name):
    """An outside program. A strict run fails without it, and any other skips the test."""
    path = name and shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("ANFIS_STRICT_TESTS") else pytest.skip)(f"{name} is not installed")
    return path


@pytest.fixture
def program():
    return tool(os.environ.get("ANFIS_PROGRAM", "anfis"))


@pytest.fixture
def browser():
    return tool("chromium")


@pytest.fixture
def waves():
    random = np.random.default_rng(0)
    X = random.uniform(size=(300, 3))
    return X, np.sin(5 * X[:, 0]) + X[:, 1] * X[:, 2] + 0.05 * random.normal(size=300)


@pytest.fixture
def shop(waves):
    """A frame with a category and missing cells, its prices, and their classes."""
    X, y = waves
    frame = pd.DataFrame({"size": X[:, 0], "age": X[:, 1], "color": np.where(X[:, 2] > 0.6, "red", "blue")})
    frame.loc[::7, "color"] = "green"
    frame.loc[::31, "age"] = np.nan
    return (
        frame,
        pd.Series(y, name="price"),
        pd.Series(np.digitize(y, [0, 0.8]), name="grade").map("cba".__getitem__),
    )
