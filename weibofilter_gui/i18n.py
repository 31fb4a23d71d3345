"""Translation for every layer, so that an error raised far from Qt is in the user's language too."""

import gettext

from weibofilter_gui.resources import resource

_catalogue = gettext.translation("weibofilter", resource("translations"), fallback=True)


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """The form that suits `count`, which also fills its `{count}` field."""
    return _catalogue.ngettext(singular, plural, count).format(count=f"{count:,}")


def N_(message: str) -> str:
    """Mark a constant for extraction; `_` translates it where it is shown."""
    return message
