"""The parts of a post, read from rows by the roles of their columns."""

from dataclasses import dataclass

import polars as pl

from weibofilter_gui.files.roles import Roles
from weibofilter_gui.files.rows import Rows
from weibofilter_gui.files.times import parse_times
from weibofilter_gui.text.copies import with_repost


@dataclass(frozen=True)
class Fields:
    rows: Rows
    roles: Roles

    def field(self, role: str) -> pl.Series:
        """Null where there is none, except that a missing text is blank. Only the time is not text."""
        cells = self.cells(role)
        if role == "text":
            return cells.fill_null("")
        if role == "time":
            return parse_times(cells)
        cells = cells.str.strip_chars().replace("", None)
        # pandas writes a column of ids with a gap in it as floats.
        return cells.str.strip_suffix(".0") if role == "id" else cells

    def cells(self, role: str) -> pl.Series:
        if not (column := getattr(self.roles, role)):
            return pl.repeat(None, len(self.rows), dtype=pl.String, eager=True)
        return self.rows.prose(column) if role in ("text", "repost") else self.rows.column(column)

    def whole_texts(self) -> pl.Series:
        return with_repost(self.field("text"), self.field("repost")) if self.roles.repost else self.field("text")
