"""A rule: all of these words and none of those, so keep or noise. Its words are normalised text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from weibofilter_gui.errors import InputError
from weibofilter_gui.i18n import _
from weibofilter_gui.rules.words import holds
from weibofilter_gui.text.normalise import normalise_one
from weibofilter_gui.words import Label

MAX_LENGTH = 1000

_OPENERS, _MINUS = '"“”＂「', "-－−–—"
_TERM = re.compile(
    rf"""(?P<minus>[{_MINUS}])?
    (?:"(?P<straight>(?:[^"]|"")*)"|[“”＂「](?P<curly>[^“”＂」"]*)[“”＂」"]|(?P<bare>[^{_MINUS}\s{_OPENERS}]\S*))
    (?:\s+|$)""",
    re.VERBOSE,
)
_LIST_MARKS = re.compile("[,、;|]")


def quoted(word: str) -> str:
    """The word as she would type it in a rule."""
    if word[0] in _OPENERS + _MINUS or re.search(r"\s", word) or _LIST_MARKS.search(word):
        return '"' + word.replace('"', '""') + '"'
    return word


def _typed_terms(text: str) -> Iterable[tuple[bool, str]]:
    """Each word or phrase, and whether a minus stands before it."""
    place = 0
    while place < len(text):
        found = _TERM.match(text, place)
        if not found:
            if text[place:].lstrip(_MINUS)[:1] in tuple(_OPENERS):
                raise InputError(_("Close the quotation marks, and put a space after them."))
            raise InputError(_("Put a word right after the minus, as in -求助."))
        if found["bare"] and _LIST_MARKS.search(normalise_one(found["bare"])):
            raise InputError(_("Separate words with spaces. To match a comma or the like, put the phrase in quotes."))
        yield bool(found["minus"]), found["bare"] or found["curly"] or (found["straight"] or "").replace('""', '"')
        place = found.end()


@dataclass(frozen=True)
class Rule:
    required: tuple[str, ...]
    excluded: tuple[str, ...] = ()
    label: Label = Label.NOISE
    enabled: bool = True

    @classmethod
    def parse(cls, text: str, label: str = Label.NOISE, enabled: bool = True) -> Self:
        """Read `领券 私信 -求助`, with quotes around a phrase."""
        if len(text) > MAX_LENGTH:
            raise InputError(_("A rule can be at most {limit:,} characters long.").format(limit=MAX_LENGTH))
        terms = list(_typed_terms(text.encode(errors="ignore").decode().strip()))
        words = [normalise_one(term) for _minus, term in terms]
        if "" in words:
            raise InputError(_("{word!r} has nothing in it to match.").format(word=terms[words.index("")][1]))
        required, excluded = (
            tuple(dict.fromkeys(word for (minus, _term), word in zip(terms, words, strict=True) if minus == side))
            for side in (False, True)
        )
        if not required:
            raise InputError(_("A rule needs at least one word that must appear."))
        for word in excluded:
            if any(holds(other, word) for other in required):
                raise InputError(_("No post can match: {word!r} must both appear and not appear.").format(word=word))
        return cls(required, excluded, Label.parse(label), enabled)

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> Self:
        return cls(tuple(stored[0]), tuple(stored[1]), Label(stored[2]), stored[3])

    def to_json(self) -> list[Any]:
        return [self.required, self.excluded, self.label.value, self.enabled]

    @property
    def text(self) -> str:
        return " ".join([*map(quoted, self.required), *("-" + quoted(word) for word in self.excluded)])

    @property
    def key(self) -> tuple[frozenset[str], frozenset[str], Label]:
        """The same for rules that do the same, whether switched on or off."""
        return frozenset(self.required), frozenset(self.excluded), self.label

    def __str__(self) -> str:
        return f"{self.label}{'' if self.enabled else ' (off)'}: {self.text}"


def with_added(rules: Sequence[Rule], added: Iterable[Rule]) -> list[Rule]:
    """New noise rules go above the keep rules, since adverts carry the topic's words too. `added` keeps its order.

    A rule that is already there stays in its place, and is switched on or off as the new one is.
    """
    new = {rule.key: rule for rule in added}
    old = [new.pop(rule.key, rule) for rule in rules]

    def first_keep(among: Sequence[Rule]) -> int:
        return next((place for place, rule in enumerate(among) if rule.label == Label.KEEP), len(among))

    rest = list(new.values())
    return old[: first_keep(old)] + rest[: first_keep(rest)] + old[first_keep(old) :] + rest[first_keep(rest) :]
