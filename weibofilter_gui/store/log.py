"""The append-only log of the analyst's edits."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, func, insert, select

from weibofilter_gui.store.database import timestamp
from weibofilter_gui.store.schema import log


@dataclass(frozen=True)
class Entry:
    position: int
    action: str
    details: dict[str, Any]


def append_entry(connection: Connection, action: str, details: dict[str, Any]) -> None:
    connection.execute(insert(log).values(action=action, details=details, time=timestamp()))


def last_position(connection: Connection) -> int:
    return connection.scalar(select(func.max(log.c.position))) or 0


def read_entries(connection: Connection, after: int = 0) -> list[Entry]:
    query = select(log.c.position, log.c.action, log.c.details).where(log.c.position > after).order_by(log.c.position)
    return [Entry(*row) for row in connection.execute(query)]
