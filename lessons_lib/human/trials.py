"""Tables of trials as experiments export them: whose rows are whose, and which hold no trial."""

import warnings
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import Any

import numpy as np
import pandas as pd

from lessons_kit.errors import require_one_of
from lessons_lib.common import Array
from lessons_lib.human.likelihood import Landscape


def groups(table: pd.DataFrame, column: str | None) -> Iterator[tuple[Any, Array]]:
    """Each value of a column, with the positions of its rows."""
    _require_table(table)
    if column is None:
        return iter([("all", np.arange(len(table)))])
    require_one_of("The column to group by", column, table.columns)
    nameless = _blank(table[column])
    if nameless.any():
        raise ValueError(f"Row {table.index[nameless][0]} has no {column}.")
    return iter(table.groupby(column, observed=True).indices.items())


def answered(table: pd.DataFrame, theories: Iterable[Any], by: str | None) -> pd.DataFrame:
    """The rows that have a value in every column that any of the theories reads."""
    _require_table(table)
    gappy = [column for column in table if _blank(table[column]).any()]
    if not gappy:
        return table
    sample = table.copy()  # with the blanks filled in, to see which columns the models read
    for column in gappy:
        sample[column] = _filled(table[column])
    people = [sample.iloc[rows] for _, rows in groups(sample, by)]
    landscapes = [Landscape(theory[0], theory[1], own) for theory in theories for own in people]
    read = [column for column in gappy if any(_reads(each, column) for each in landscapes)]

    lacking = np.zeros(len(table), bool)
    for column in read:
        lacking |= _blank(table[column])
    if not lacking.any():
        return table
    names = " or ".join(f"“{column}”" for column in read)
    if lacking.all():
        raise ValueError(f"Every row has a blank in {names}, which the model reads.")
    kept = table[~lacking].copy()
    for column in gappy:
        if not _blank(kept[column]).any():
            kept[column] = _as_if_whole(kept[column], table[column])
    gone = set(table[by].dropna()) - set(kept[by]) if by else ()
    warnings.warn(
        f"{lacking.sum():,} of {len(table):,} rows have a blank in {names}, and are left out. If a "
        "model should see them, as a learner sees a trial with no response, fill the blanks in and "
        "let it return 0 for those rows."
        + "".join(f" No row of {person} is left." for person in sorted(gone, key=str)),
        stacklevel=3,
    )
    return kept


def _require_table(table: Any) -> None:
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise ValueError("The trials must be a pandas DataFrame with at least one row.")


def _spaces(values: pd.Series) -> Array:
    if pd.api.types.is_numeric_dtype(values):
        return np.zeros(len(values), bool)
    return np.array([isinstance(value, str) and not value.strip() for value in values])


def _blank(values: pd.Series) -> Array:
    return values.isna().to_numpy() | _spaces(values)


def _filled(column: pd.Series) -> pd.Series:
    """Each blank takes the value before it, or failing that the one after."""
    blank = _blank(column)
    if blank.all():
        return column.mask(blank)
    # By position, since pandas 2 warns when it fills a column of mixed types.
    rows = pd.Series(np.where(blank, np.nan, np.arange(len(column)))).ffill().bfill()
    return _as_if_whole(column.iloc[rows.to_numpy(int)].set_axis(column.index), column)


def _as_if_whole(values: pd.Series, original: pd.Series) -> Any:
    """A column's values in the type that they would have had, had it held no blanks."""
    if _spaces(original).any():  # which made text of the numbers, and “0” would count as true
        text = values.to_csv(index=False)
        return pd.read_csv(StringIO(text), keep_default_na=False).iloc[:, 0].to_numpy()
    values = values.infer_objects()
    if values.dtype.kind == "f" and (values % 1 == 0).all():
        return values.to_numpy(int)
    return values.array


def _reads(landscape: Landscape, column: str) -> bool:
    """Does the model notice when a column has another name, and nonsense in it?"""
    rows = landscape.rows
    place = np.linspace(0.31, 0.43, len(landscape.names))  # at the middle, answers may not matter
    usual = landscape.of_rows(place, rows)
    spoiled = rows.copy()
    spoiled[column] = object()
    try:
        found = landscape.of_rows(place, spoiled.rename(columns={column: f"not {column}"}))
    except Exception:
        return True
    return not np.array_equal(usual, found)
