"""Works out from its first lines how a table was saved: its separator, and which row is the header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from weibofilter_gui.files.limits import MAX_CELL_LENGTH
from weibofilter_gui.files.roles import KNOWN_NAMES, name_key, names_text

_SAMPLE_ROWS = 200

_SEPARATORS = ",\t;|"
_MAX_TITLE_ROWS = 10
_LONGEST_NAME = 40
_REGULAR_SHARE = 0.9
_LOOKS_LIKE_DATA = re.compile(r"^[\d\s.,:/+-]+$|\d{4}|[，。！？#@]|https?:")

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))


@dataclass(frozen=True)
class Layout:
    title_rows: int = 0
    has_header: bool = False


@dataclass(frozen=True)
class Dialect:
    # None means that each line is one post, commas and quotes included.
    separator: str | None
    quoted: bool = True
    layout: Layout = Layout()

    def split(self, lines: Iterable[str]) -> Iterator[list[str]]:
        if self.separator is None:
            return ([line] if line.strip() else [] for line in (line.rstrip("\r\n") for line in lines))
        # Strict, because otherwise one stray quote silently swallows the rows after it.
        quoting = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, strict=True)  # type: ignore[arg-type]


def _sample(head: str, is_whole: bool, dialect: Dialect) -> tuple[list[list[str]], bool]:
    """The first rows, and whether their quoting was sound."""
    lines = io.StringIO(head, newline="")
    rows: list[list[str]] = []
    try:
        rows.extend(islice(filter(any, dialect.split(lines)), _SAMPLE_ROWS))
    except csv.Error:
        return rows, not is_whole and not lines.read(1)
    return rows, True


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _named_header(rows: list[list[str]], names: set[str]) -> tuple[int, int]:
    """How many known column names the likeliest header has, and how many titles stand above it."""
    for place, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        known = sum(name_key(cell) in names for cell in row)
        if known and all(_filled(title) < _filled(row) for title in rows[:place]):
            return known, place
    return 0, 0


def _could_be_header(row: list[str], below: list[list[str]]) -> bool:
    if any(len(cell) > _LONGEST_NAME or _LOOKS_LIKE_DATA.search(cell) for cell in row):
        return False
    # Names differ in kind from the cells below them, and do not come again there.
    pairs = [(name, cell) for other in below if other != row for name, cell in zip(row, other, strict=False)]
    repeated = any(name and name == cell for name, cell in pairs)
    return not repeated and any(_LOOKS_LIKE_DATA.search(cell) or len(cell) > _LONGEST_NAME for _name, cell in pairs)


def _as_table(rows: list[list[str]], names: set[str]) -> tuple[tuple[int, float, int], Layout] | None:
    """How well these rows fit a table of several columns, and its layout."""
    if not rows:
        return None
    width, count = Counter(map(len, rows)).most_common(1)[0]
    known, titles = _named_header(rows, names)
    if known and len(rows[titles]) > 1:
        return (known, count / len(rows), width), Layout(titles, True)
    first = next(place for place, row in enumerate(rows) if len(row) == width)
    if known or width == 1 or len(rows) == 1 or count < _REGULAR_SHARE * (len(rows) - min(first, _MAX_TITLE_ROWS)):
        return None
    # A spreadsheet pads a title to the width of the table.
    first = next((place for place in range(first, min(len(rows), _MAX_TITLE_ROWS)) if _filled(rows[place]) > 1), first)
    has_header = _could_be_header(rows[first], rows[first + 1 :])
    return (0, count / len(rows), width), Layout(first if has_header else 0, has_header)


def _names(expected_names: Collection[str]) -> set[str]:
    return KNOWN_NAMES | {name_key(name) for name in expected_names}


def _one_column(rows: list[list[str]], names: set[str], may_have_title: bool = True) -> Layout:
    """Nothing but its name tells the header of a lone column from a post."""
    for place, row in enumerate(rows[: 1 + may_have_title]):
        if len(row) == 1 and (names_text(row[0]) if place else name_key(row[0]) in names):
            return Layout(place, True)
    return Layout()


def detect_layout(rows: list[list[str]], expected_names: Collection[str]) -> Layout:
    """For the first rows of a sheet."""
    table = _as_table(rows, names := _names(expected_names))
    return table[1] if table else _one_column(rows, names)


def detect_dialect(head: str, is_whole: bool, file_name: str, expected_names: Collection[str]) -> Dialect:
    names = _names(expected_names)
    is_plain_text = ".txt" in file_name.lower()
    tables = []
    for separator in _SEPARATORS:
        rows, sound = _sample(head, is_whole, Dialect(separator))
        # Scripts often join cells with tabs and quote nothing.
        quoted = sound or separator != "\t"
        if not quoted:
            rows, _sound = _sample(head, is_whole, Dialect(separator, quoted=False))
        if table := _as_table(rows, names):
            fit, layout = table
            # In a text file, a comma on every line is more likely prose than a column.
            if fit[0] or not is_plain_text or separator == "\t":
                tables.append((fit, Dialect(separator, quoted, layout)))
    if tables:
        return max(tables, key=lambda table: table[0])[1]

    rows, sound = _sample(head, is_whole, Dialect(","))
    layout = _one_column(rows, names, may_have_title=not is_plain_text)
    is_csv = sound and all(len(row) == 1 for row in rows) and (layout.has_header or not is_plain_text)
    return Dialect("," if is_csv else None, layout=layout)
