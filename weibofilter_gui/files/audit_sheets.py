"""The sheet on which a colleague codes an audit's sample. It shows no decision, score or earlier answer."""

from collections.abc import Collection, Sequence
from pathlib import Path

import polars as pl

from weibofilter_gui.errors import InputError
from weibofilter_gui.files.labels import PLAIN_VALUES, tidy_values
from weibofilter_gui.files.roles import Roles
from weibofilter_gui.files.source import ReadOptions, open_file
from weibofilter_gui.files.writers import write_tables
from weibofilter_gui.i18n import _
from weibofilter_gui.words import UNLABELLED, Answer

_ANSWERS = {
    **{value: Answer.of(code) for value, code in PLAIN_VALUES.items() if code != UNLABELLED},
    **dict.fromkeys(
        ("unsure", "can't tell", "can’t tell", "cant tell", "?", "？", "无法判断", "不确定"), Answer.UNSURE
    ),
}


def _key(token: str, number: int | str) -> str:
    """Names the audit too, so that a sheet cannot be read into another. No spreadsheet takes it for a number."""
    return f"a{token}-{number}"


def write_sheet(path: Path, token: str, numbers: Sequence[int], texts: Sequence[str], definition: str) -> None:
    how = _("Under “answer”, write keep, noise or unsure for each post.")
    notes = [how + (" " + _("What counts as noise: {definition}").format(definition=definition) if definition else "")]
    columns = {
        "post": [_key(token, number) for number in numbers],
        "text": texts,
        "answer": [None] * len(texts),
        "instructions": notes + [None] * (len(texts) - 1),
    }
    schema = dict.fromkeys(columns, pl.String)
    write_tables(path, schema, [pl.DataFrame(columns, schema)])


def read_sheet(path: Path, token: str, numbers: Collection[int]) -> dict[int, str]:
    """The answers that it holds. The rows may have been sorted, and some left out."""
    known, answers = {_key(token, number): number for number in numbers}, dict[int, str]()
    with open_file(path, ReadOptions(Roles(text="answer", id="post"))) as file:
        for fields in file.batches():
            for key, value in zip(fields.field("id"), tidy_values(fields.field("text")), strict=True):
                # She may have stopped the audit short of this post.
                if not value or (key and key not in known and key.startswith(_key(token, ""))):
                    continue
                if key not in known:
                    raise InputError(_("{file} is not a sheet of this audit.").format(file=path.name))
                if value not in _ANSWERS or answers.setdefault(known[key], _ANSWERS[value]) != _ANSWERS[value]:
                    message = _("{file} answers {value!r} for {key}. Give each post one of keep, noise and unsure.")
                    raise InputError(message.format(file=path.name, value=value[:20], key=key))
    if not answers:
        raise InputError(_("{file} holds no answers.").format(file=path.name))
    return answers
