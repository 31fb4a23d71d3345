"""Finds which column holds the text, the id, the time and the author, by name and by content."""

import re
from dataclasses import asdict, dataclass, replace

import polars as pl

from weibofilter_gui.errors import InputError
from weibofilter_gui.files.times import parse_times
from weibofilter_gui.i18n import _

# Each list is in order of preference, and spelled as `name_key` spells.
_TEXT = (
    "微博正文 正文 微博内容 微博中文内容 全文内容 内容 內容 文本 博文 fulltext textraw text content txt tweet tweettext"
)
_MAYBE_TEXT = "title comment 标题 评论 评论内容 post message body review"
_ID = "微博id idstr id noteid tweetid wid weiboid postid mid mblogid bid"
_TIME = (
    "完整日期 发布时间 微博发布时间 发布日期 createdatetime createdat publishtime posttime time datetime "
    "时间 日期 date from1 timestamp createtime"
)
_AUTHOR = (
    "用户昵称 昵称 发布者 作者 博主 用户名 author nickname screenname username usernickname userscreenname "
    "authorusername user 用户 标题 userid 用户id uid authorid"
)
_REPOST = "源微博正文 被转发微博原文 retweettext retweetedstatustextraw retweetedstatusfulltext retweetedstatustext"
_PROFILE = "粉丝数 关注数 微博数 简介 followerscount followcount statusescount description"
_LABEL = "label 标签"

_TEXT_NAMES = set(_TEXT.split())
KNOWN_NAMES = set(f"{_TEXT} {_MAYBE_TEXT} {_ID} {_TIME} {_AUTHOR} {_REPOST} {_LABEL}".split())


@dataclass(frozen=True)
class Roles:
    """The column that plays each part. When asking, None means "guess" and "" means "there is none"."""

    text: str | None = None
    id: str | None = None
    time: str | None = None
    author: str | None = None
    repost: str | None = None
    label: str | None = None

    def named(self) -> dict[str, str]:
        return {role: column for role, column in asdict(self).items() if column}


def name_key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def names_text(name: str) -> bool:
    return name_key(name) in _TEXT_NAMES


def _named(sample: pl.DataFrame, names: str) -> list[str]:
    # Mongo's `_id` gives way to a post's own `id`.
    ranked = sorted(sample.columns, key=lambda column: column.startswith("_"))
    by_key = {name_key(column): column for column in reversed(ranked)}
    return [by_key[name] for name in names.split() if name in by_key]


def _wordiness(cells: pl.Series) -> float:
    """The mean number of letters in a cell. Links and one-word codes do not count."""
    prose = cells.fill_null("").str.replace_all(r"https?://\S+|^[A-Za-z_-]*\d[A-Za-z0-9_-]*$", "")
    return float(prose.str.count_matches(r"\p{L}").sum()) / len(cells)


def _guess_text(sample: pl.DataFrame, others: set[str | None]) -> str | None:
    # Crawlers save a list of accounts beside the posts, whose profiles would pass for texts.
    if len(_named(sample, _PROFILE)) >= 3 and not _named(sample, _TEXT):
        return None
    # Sure names outweigh any other content, unless their column turns out to hold next to no words.
    favour = dict.fromkeys(_named(sample, _MAYBE_TEXT), 1.5) | dict.fromkeys(_named(sample, _TEXT), 50.0)
    scores = {
        column: (_wordiness(sample[column]) + (0.001 if column in favour else 0)) * favour.get(column, 1)
        for column in sample.columns
        if column not in others and not column.startswith(("wf_", "retweeted_status.", "retweet.", "源微博"))
    }
    # Where two columns hold the same post, the one with HTML in it would win by its markup.
    sure = [column for column in _named(sample, _TEXT) if scores.get(column, 0) * 4 > max(scores.values(), default=0)]
    best = sure[0] if sure else max(scores, key=lambda column: scores[column], default=None)
    return best if best and (scores[best] or sample.width == 1) else None


def _guess_time(sample: pl.DataFrame) -> str | None:
    def holds_dates(column: str) -> bool:
        cells = sample[column].drop_nulls()
        is_date = parse_times(cells).is_not_null() & cells.str.contains(r"^\D*\d{1,4}\D") & (cells.str.len_chars() < 40)
        return is_date.sum() > len(cells) / 2

    unnamed = (column for column in sample.columns if not re.search("crawl|爬取|采集", column.lower()))
    return next(iter(_named(sample, _TIME)), None) or next(filter(holds_dates, unnamed), None)


def _alike(sample: pl.DataFrame, wanted: str) -> list[str]:
    return [column for column in sample.columns if column.strip().casefold() == wanted.strip().casefold()]


def _find(sample: pl.DataFrame, wanted: str, file_name: str) -> str:
    alike = _alike(sample, wanted)
    if wanted in sample.columns:
        return wanted
    if len(alike) == 1:
        return alike[0]
    message = _("{file} has no column {name!r}. Its columns are: {columns}.")
    raise InputError(message.format(file=file_name, name=wanted, columns=", ".join(sample.columns)))


def resolve_roles(sample: pl.DataFrame, asked: Roles, file_name: str, label_is_optional: bool = False) -> Roles:
    """Check the columns that were asked for and guess the rest. Labels are never guessed."""
    if label_is_optional and asked.label and not _alike(sample, asked.label):
        asked = replace(asked, label=None)
    found = {role: _find(sample, column, file_name) for role, column in asked.named().items()}
    if asked.text is None and (text := _guess_text(sample, {*found.values(), *_named(sample, _REPOST)})):
        found["text"] = text
    rest = sample.select(sample[column] for column in sample.columns if column not in found.values())
    guesses = Roles(
        id=next(iter(_named(rest, _ID)), None),
        time=_guess_time(rest),
        author=next(iter(_named(rest, _AUTHOR)), None),
        repost=next(iter(_named(rest, _REPOST)), None),
    )
    guessed = {role: column for role, column in guesses.named().items() if getattr(asked, role) is None}
    return replace(Roles(), **guessed, **found)
