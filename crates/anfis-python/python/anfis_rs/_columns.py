"""The columns of any frame as numbers, dates, or labels that the library types as it does a file's cells."""

from __future__ import annotations

from collections.abc import Collection
from decimal import Decimal
from numbers import Real
from typing import Any

import narwhals as nw
import numpy as np

from ._data import Column, Dates, Integers, Labels


def of_series(name: str, series: nw.Series[Any], as_numbers: bool | None = None) -> Column:
    """`as_numbers` says what a fitted model holds in this column."""
    dtype = series.dtype
    if dtype.is_numeric() and as_numbers is not False:
        return Integers(_numbers(series)) if dtype.is_integer() else _numbers(series)
    if dtype in (nw.Date, nw.Datetime):
        return Dates(_numbers(series.dt.timestamp("ms")))
    if dtype == nw.Duration:
        return _numbers(series.dt.total_milliseconds()) / 3_600_000
    if dtype.is_nested() or dtype == nw.Binary:
        raise ValueError(f'column "{name}" holds {dtype}; drop it, or make numbers or categories of it')
    cells = series.to_list()
    for row in np.flatnonzero(series.is_null().to_numpy()):
        cells[row] = None
    return of_cells(cells, as_numbers, declared=dtype in (nw.Categorical, nw.Enum))


def of_cells(cells: Collection[Any], as_numbers: bool | None = None, declared: bool = False) -> Column:
    """The same for Python objects."""
    kinds = set(map(type, cells))
    if kinds - {str, type(None)}:
        cells = [None if _is_missing(cell) else cell for cell in cells]
        kinds = set(map(type, cells))
    kinds.discard(type(None))
    are_booleans = bool(kinds) and kinds <= {bool, np.bool_}
    are_numbers = all(issubclass(kind, Real | Decimal) and kind is not bool for kind in kinds)
    if (as_numbers and (are_numbers or are_booleans)) or (
        as_numbers is None and are_numbers and not declared
    ):
        return np.array([np.nan if cell is None else float(cell) for cell in cells], dtype=np.float64)
    places: dict[str, int] = {}
    codes = [-1 if cell is None else places.setdefault(str(cell), len(places)) for cell in cells]
    return Labels(np.array(codes, dtype=np.intp), list(places), declared or are_booleans)


def _numbers(series: nw.Series[Any]) -> Any:
    return np.array(series.cast(nw.Float64).to_numpy(), dtype=np.float64)


def _is_missing(cell: Any) -> bool:
    """None, NaN, and pandas' own two, which cannot be compared with themselves."""
    return cell is None or type(cell).__name__ in ("NAType", "NaTType") or bool(cell != cell)
