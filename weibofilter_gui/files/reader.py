"""What a reader of one file format provides."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator
from typing import ClassVar

from weibofilter_gui.files.rows import Rows
from weibofilter_gui.files.stream import TextStream

BATCH_ROWS = 4096


class Reader(ABC):
    format: ClassVar[str]
    rows_type: ClassVar[type[Rows]]

    def __init__(self, stream: TextStream, expected_names: Collection[str]) -> None:
        """`expected_names` are columns that the user asked for, which help to find the header."""
        self.stream = stream
        self.expected_names = expected_names
        # The header grows when a later row has a column that the earlier ones lacked.
        self.header: list[str] = []
        # Whatever was unusual, by the names in `source.REMARKS`.
        self.remarks: Counter[str] = Counter()

    @staticmethod
    @abstractmethod
    def recognises(stream: TextStream) -> bool: ...

    @abstractmethod
    def batches(self) -> Iterator[Rows]:
        """Every post of the file, in batches that are not empty."""
