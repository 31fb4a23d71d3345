"""What is worth telling about a file that was read. No row is left out without one of these."""

from collections import Counter
from collections.abc import Mapping

import polars as pl

from weibofilter_gui.files.fields import Fields
from weibofilter_gui.files.ids import is_damaged
from weibofilter_gui.files.times import lacks_year
from weibofilter_gui.i18n import N_, _

REMARKS = {
    "blank": N_("Blank texts, which count as noise: {count:,}."),
    "copies": N_("Copies of an earlier post, all imported: {count:,}."),
    "title_rows": N_("Title rows skipped above the header: {count:,}."),
    "repeated_headers": N_("Repeated headers skipped: {count:,}."),
    "empty_rows": N_("Empty rows skipped: {count:,}."),
    "other_sheets": N_("Rows on other sheets, not read: {count:,}."),
    "other_objects": N_("JSON objects that are not posts, skipped: {count:,}."),
    "long_rows": N_("Rows with more cells than the header, kept whole: {count:,}."),
    "damaged_ids": N_("Damaged ids, which a spreadsheet has rounded: {count:,}."),
    "undecodable": N_("Characters that could not be decoded, shown as �: {count:,}."),
    "yearless_times": N_("Times without a year, left unknown: {count:,}."),
    "unread_times": N_("Times that are unclear, left unknown (write them as 2024-08-12 17:00): {count:,}."),
}


def remark_sentences(counts: Mapping[str, int]) -> list[str]:
    return [_(sentence).format(count=counts[name]) for name, sentence in REMARKS.items() if counts.get(name)]


def remarks_on_fields(fields: Fields, times: pl.Series) -> Counter[str]:
    found: Counter[str] = Counter()
    if fields.roles.id:
        found["damaged_ids"] = int(is_damaged(fields.field("id")).sum())
    if fields.roles.time:
        cells = fields.cells("time")
        unknown = cells.filter(times.is_null() & (cells.str.strip_chars() != ""))
        found["yearless_times"] = int(lacks_year(unknown).sum())
        found["unread_times"] = len(unknown) - found["yearless_times"]
    return found
