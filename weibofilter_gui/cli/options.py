"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from weibofilter_gui.errors import InputError
from weibofilter_gui.filters.registry import METHODS
from weibofilter_gui.i18n import _
from weibofilter_gui.words import CopyChoice, Pile

ProjectPath = Annotated[Path, Argument(metavar="PROJECT", help=_("A project file, *.wbf."))]
Files = Annotated[
    list[Path], Argument(metavar="FILE...", help=_("Files or folders: CSV, text, JSON, Excel or Parquet."))
]

Text = Annotated[str | None, Option(metavar="COLUMN", help=_("The column with the text of the post."))]
Id = Annotated[str | None, Option("--id", metavar="COLUMN", help=_("The column with its id."))]
Time = Annotated[str | None, Option(metavar="COLUMN", help=_("The column with its time."))]
Author = Annotated[str | None, Option(metavar="COLUMN", help=_("The column with its author."))]
Repost = Annotated[str | None, Option(metavar="COLUMN", help=_("The column with the text that it reposts."))]
LABEL = Option(metavar="COLUMN", help=_("The column with labels: keep, noise or nothing."))
LabelValues = Annotated[
    list[str] | None,
    Option("--label-value", metavar="VALUE=LABEL", help=_("What another value of that column means, as in 1=noise.")),
]
Encoding = Annotated[str | None, Option(metavar="NAME", help=_("The files' encoding, if the guess is wrong."))]
Sheet = Annotated[str | None, Option(metavar="NAME", help=_("The sheet of a workbook, if the guess is wrong."))]

Method = Annotated[str, Option(metavar="NAME", help=_("One of: {names}.").format(names=", ".join(METHODS)))]
Seed = Annotated[int, Option(metavar="N", help=_("The same seed gives the same result."))]
Settings = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help=_("A setting of the method."))]

OUTPUT_HELP = _("The file to write: .xlsx, .csv, .jsonl, .parquet, .csv.gz or .jsonl.gz.")
Output = Annotated[Path, Option("--output", "-o", metavar="OUT", help=OUTPUT_HELP)]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="NAME", help=_("A column to write. Repeat it for several. All by default.")),
]
Posts = Annotated[Pile, Option(help=_("Which posts to write."))]
Copies = Annotated[
    CopyChoice, Option(help=_("Write one post of each group of near-copies, or each fetched post once."))
]
Audited = Annotated[int | None, Option("--audit", metavar="N", help=_("Use the decisions that audit N froze."))]
ExactText = Annotated[bool, Option("--exact-text", help=_("In CSV, do not guard text that looks like a formula."))]


def pairs(assignments: list[str] | None) -> dict[str, str]:
    """`NAME=VALUE` options as a mapping."""
    for assignment in assignments or []:
        if "=" not in assignment:
            raise InputError(
                _("{assignment!r} lacks an = between the name and the value.").format(assignment=assignment)
            )
    return dict(assignment.rsplit("=", 1) for assignment in assignments or [])
