"""Tells the ids that a spreadsheet has rounded, which no longer name one post."""

import polars as pl

# A spreadsheet keeps 15 digits: it writes 4.81E+15, or zeros for the rest.
_SCIENTIFIC = r"^\d(?:[.,]\d+)?[eE]\+\d+$"
_ZEROS_PAST_15 = r"^\d{15}0+(?:\.0)?$"
# One intact id in ten ends in 0 by chance.
_CHANCE_SHARE, _FEWEST_TO_TELL = 0.9, 3


def is_damaged(ids: pl.Series) -> pl.Series:
    """Judge a stretch of one file's column at a time."""
    long, zeroed = ids.str.contains(r"^\d{16,}(?:\.0)?$").sum(), ids.str.contains(_ZEROS_PAST_15).fill_null(False)
    rounded = zeroed.sum() >= max(_CHANCE_SHARE * int(long), _FEWEST_TO_TELL)
    return ids.str.contains(_SCIENTIFIC).fill_null(False) | (zeroed & rounded)


def is_intact(ids: pl.Series) -> pl.Series:
    return ids.is_not_null() & ~is_damaged(ids)
