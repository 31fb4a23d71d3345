"""Reads the times that crawlers write, as Beijing time. A time without a year stays unknown."""

import polars as pl

_BEIJING = pl.duration(hours=8)
_YEAR_FIRST = (
    r"(?P<year>(?:19|20)\d\d)\s?[-/.年]\s?(?P<month>\d\d?)\s?[-/.月]\s?(?P<day>\d\d?)日?"
    r"(?:[\sT]*(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"\s?(?P<half>[AaPp][Mm])?\s?(?P<offset>Z|[+-]\d\d:?\d\d)?)?"
)


def _year_first(cells: pl.Series) -> pl.Series:
    parts = cells.str.extract_groups(_YEAR_FIRST).struct.unnest()
    hour, half = pl.col("hour").cast(pl.Int32).fill_null(0), pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    offset = pl.col("offset").fill_null("+0800").str.replace("Z", "+0000").str.replace(":", "")
    minute, second = pl.col("minute").fill_null("00"), pl.col("second").fill_null("00")
    spelled = pl.format("{}-{}-{} {}:{}:{} {}", "year", "month", "day", hour, minute, second, offset)
    return parts.select(spelled).to_series()


def _in_utc(cells: pl.Series, form: str) -> pl.Series:
    return cells.str.to_datetime(form, time_unit="ms", strict=False).dt.replace_time_zone(None)


def parse_times(cells: pl.Series) -> pl.Series:
    """Naive datetimes, null where a cell holds no full date."""
    cells = cells.str.strip_chars()
    epoch_seconds = cells.str.extract(r"^(1\d{9})(?:\d{3}|\.\d+)?$").cast(pl.Int64)
    readings = (
        _in_utc(_year_first(cells), "%Y-%m-%d %H:%M:%S %z"),
        _in_utc(cells, "%a %b %d %H:%M:%S %z %Y"),
        (epoch_seconds * 1000).cast(pl.Datetime("ms")),
    )
    return pl.select(pl.coalesce(*map(pl.lit, readings)) + _BEIJING).to_series()
