"""Reads a column of labels. What a value means is never guessed."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from weibofilter_gui.errors import InputError
from weibofilter_gui.i18n import _
from weibofilter_gui.words import KEEP, NOISE, UNLABELLED, Label

PLAIN_VALUES = {"": UNLABELLED, "keep": KEEP, "保留": KEEP, "noise": NOISE, "噪声": NOISE, "噪音": NOISE}


def tidy_values(cells: pl.Series) -> pl.Series:
    """Labels as they are compared. A column with gaps often comes back from pandas with 1 as 1.0."""
    return cells.fill_null("").str.strip_chars().str.to_lowercase().str.replace(r"^(-?\d+)\.0$", "$1")


def unknown_values(cells: pl.Series) -> list[str]:
    return sorted(set(tidy_values(cells).unique()) - set(PLAIN_VALUES))


def read_labels(cells: pl.Series, meanings: Mapping[str, str], file_name: str) -> np.ndarray:
    """The class of each cell. `meanings` maps further values to `keep`, `noise` or "" for no label."""
    values = tidy_values(pl.Series([str(value) for value in meanings], dtype=pl.String))
    given = [Label.parse(meaning).code if meaning else UNLABELLED for meaning in meanings.values()]
    classes = PLAIN_VALUES | dict(zip(values, given, strict=True))
    # Most cells are alike, so only the different ones are looked at.
    distinct = cells.fill_null("").unique(maintain_order=True)
    tidy = tidy_values(distinct)
    read = tidy.replace_strict(classes, default=None, return_dtype=pl.Int8)
    if read.has_nulls():
        message = _("Column {column!r} of {file} holds {values}. Say which values mean keep and which mean noise.")
        unknown = tidy.filter(read.is_null()).unique(maintain_order=True).str.head(20).head(5)
        raise InputError(message.format(column=cells.name, file=file_name, values=", ".join(map(repr, unknown))))
    return cells.fill_null("").replace_strict(distinct, read).to_numpy()
