"""Reads the times that crawlers write, as Beijing time. A time without a year stays unknown."""

from datetime import timedelta
from functools import partial

import polars as pl

_BEIJING = timedelta(hours=8)
# 1 January 1970, in the days that a spreadsheet counts.
_EXCEL_EPOCH = 25_569
_CLOCK = (
    r"(?:[\sT,]*(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"\s?(?P<half>[AaPp][Mm])?\s?(?P<offset>Z|[+-]\d\d:?\d\d)?)?"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_YEAR_FIRST = _YEAR + r"\s?[-/.年]\s?(?P<month>\d\d?)\s?[-/.月]\s?(?P<day>\d\d?)日?"
_YEAR_LAST = r"^(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)[-/.]" + _YEAR
_MONTH_NAME = r"(?:(?P<before>\d\d?)[\s-])?(?P<name>[A-Za-z]{3})[a-z]*\.?[\s-](?:(?P<after>\d\d?),?\s)?" + _YEAR
_MONTHS = {name: number for number, name in enumerate("jan feb mar apr may jun jul aug sep oct nov dec".split(), 1)}


def _plain(form: str, cells: pl.Series) -> pl.Series:
    times = cells.str.to_datetime(form, time_unit="ms", strict=False, cache=False)
    # Otherwise 05-03-12 would be a day in the year 5.
    times = times.set(~(times.dt.year() >= 1900).fill_null(True), None)
    return times.dt.replace_time_zone(None) + _BEIJING if "%z" in form else times


def _by_pattern(date: str, month: pl.Expr, day: pl.Expr, cells: pl.Series) -> pl.Series:
    parts = cells.str.extract_groups(date + _CLOCK).struct.unnest()
    hour, half = pl.col("hour").cast(pl.Int32, strict=False).fill_null(0), pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    offset = pl.col("offset").fill_null("+0800").str.replace("Z", "+0000").str.replace(":", "")
    minute, second = pl.col("minute").fill_null("00"), pl.col("second").fill_null("00")
    spelled = pl.format("{}-{}-{} {}:{}:{} {}", "year", month, day, hour, minute, second, offset)
    return _plain("%Y-%m-%d %H:%M:%S %z", parts.select(spelled).to_series())


def _year_last(cells: pl.Series) -> pl.Series:
    """03/04/2024 may be March or April, and stays unknown. With dots, the day comes first."""
    one, other = (pl.col(name).cast(pl.Int32, strict=False) for name in ("one", "other"))
    day_first = (one > 12) | (one == other) | (pl.col("mark") == ".")
    month = pl.when(day_first).then(other).when(other > 12).then(one)
    return _by_pattern(_YEAR_LAST, month, one + other - month, cells)


def _from_numbers(cells: pl.Series) -> pl.Series:
    unix = cells.str.extract(r"^(1[0-9]{9})(?:[0-9]{3}|\.[0-9]+)?$").cast(pl.Int64) + int(_BEIJING.total_seconds())
    days = cells.str.extract(r"^([3-5][0-9]{4}(?:\.[0-9]+)?)$").cast(pl.Float64)
    return (unix.fill_null(((days - _EXCEL_EPOCH) * 86_400).round().cast(pl.Int64)) * 1000).cast(pl.Datetime("ms"))


# Each sees only the cells that those before it could not read, so the usual forms come first.
_READINGS = (
    partial(_plain, "%Y-%m-%d %H:%M"),
    partial(_plain, "%Y-%m-%d %H:%M:%S"),
    partial(_by_pattern, _YEAR_FIRST, pl.col("month"), pl.col("day")),
    partial(_plain, "%a %b %d %H:%M:%S %z %Y"),
    _from_numbers,
    _year_last,
    partial(
        _by_pattern,
        _MONTH_NAME,
        pl.col("name").str.to_lowercase().replace_strict(_MONTHS, default=None),
        pl.coalesce("before", "after"),
    ),
)


def parse_times(cells: pl.Series) -> pl.Series:
    """Naive datetimes, null where a cell holds no full date."""
    cells, times = cells.str.strip_chars(), pl.repeat(None, len(cells), dtype=pl.Datetime("ms"), eager=True)
    left = (cells != "").arg_true()
    for reading in _READINGS:
        if len(left):
            read = reading(cells.gather(left))
            times, left = times.scatter(left, read), left.filter(read.is_null())
    return times


def lacks_year(cells: pl.Series) -> pl.Series:
    """Such as `01月01日 23:38`, `05-03`, `昨天 04:44` and `3小时前`."""
    return cells.str.contains(r"^\s*(?:\d\d?[-/月]\d\d?(?:[日\s]|$)|[今昨前]天|\d+\s*\p{Han}{1,3}前|刚刚|\d\d?:\d\d)")
