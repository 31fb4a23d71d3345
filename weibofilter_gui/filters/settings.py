"""One setting of a method: its default, and how a typed value is checked."""

from dataclasses import dataclass, replace
from typing import Any, Self

from weibofilter_gui.errors import InputError
from weibofilter_gui.i18n import _

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Setting:
    name: str
    type: type
    title: str
    default: Any
    # The paper's value, where it differs.
    published: Any = None
    minimum: float = 0
    maximum: float = 1e9
    choices: tuple[str, ...] = ()

    def when_published(self, value: object) -> Self:
        return replace(self, published=value)

    def default_for(self, as_published: bool) -> Any:
        return self.published if as_published and self.published is not None else self.default

    def parse(self, value: object) -> Any:
        """Take a Python value, or its spelling on the command line."""
        text = str(value).strip().lower()
        parsed: object
        if self.type is bool:
            parsed, allowed = _BOOLEANS.get(text), _("true or false")
        elif self.choices:
            parsed, allowed = text if text in self.choices else None, " / ".join(self.choices)
        else:
            parsed = self._number(text)
            kind = _("a whole number from {low:g} to {high:g}") if self.type is int else _("from {low:g} to {high:g}")
            allowed = kind.format(low=self.minimum, high=self.maximum)
        if parsed is None:
            message = _("{name} must be {allowed}, not {value!r}.")
            raise InputError(message.format(name=self.name, allowed=allowed, value=value))
        return parsed

    def _number(self, text: str) -> Any:
        try:
            number = self.type(text)
        except ValueError:
            return None
        return number if self.minimum <= number <= self.maximum else None
