"""Translation for every layer, so that an error raised far from Qt is in the user's language too."""

import json
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from weibofilter_gui.resources import resource


def system_language() -> str:
    """Either zh or en. Windows spells the first as `Chinese (Simplified)_China`."""
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


_chosen = system_language()
_for_now: ContextVar[str | None] = ContextVar("language", default=None)


def language() -> str:
    return _for_now.get() or _chosen


def set_language(name: str) -> None:
    global _chosen
    _chosen = name


@contextmanager
def speaking(name: str | None) -> Iterator[None]:
    """Another language for this thread alone, such as a report's."""
    token = _for_now.set(name)
    try:
        yield
    finally:
        _for_now.reset(token)


@cache
def catalogue(name: str) -> dict[str, str]:
    return {} if name == "en" else json.loads(resource(f"translations/{name}.json").read_bytes())


def _(message: str) -> str:
    return catalogue(language()).get(message, message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """The form that suits `count`, which also fills its `{count}` field. Chinese has one, listed under the plural."""
    return catalogue(language()).get(plural, singular if count == 1 else plural).format(count=f"{count:,}")


def joined(*sentences: str) -> str:
    """Chinese puts no space between sentences. Empty ones are left out."""
    return ("" if language() == "zh" else " ").join(filter(None, sentences))


def N_(message: str) -> str:
    """Mark a constant for extraction; `_` translates it where it is shown."""
    return message
