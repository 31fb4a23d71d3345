"""A table of posts that stays quick at a million rows: only the rows in sight are ever read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from weibofilter_gui.gui.post_widgets import class_name, readable
from weibofilter_gui.gui.theme import colours
from weibofilter_gui.rules.words import find_spans

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_PAGE_ROWS = 32
_MAX_PAGES = 32
_LONGEST_CELL, _LONGEST_SEARCHED = 200, 2000
_LEAD = 10
_PADDING = 9


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    # In characters. The column with 0 takes the room that is left.
    width: int = 0
    explanation: str = ""


@dataclass(frozen=True)
class Cell:
    text: str
    colour: str | None = None
    # Stretches of the text to highlight.
    spans: Sequence[tuple[int, int]] = ()


def class_cell(code: int) -> Cell:
    """Empty for `UNLABELLED`."""
    return Cell(class_name(code), colours().of_class(code)) if code >= 0 else Cell("")


def score_cell(score: float) -> Cell:
    return Cell(f"{class_name(int(score > 0))} {score:+.2f}", colours().of_class(int(score > 0)))


def one_line(content: str) -> str:
    return " ".join(readable(content[:_LONGEST_CELL]).split())


def excerpt_cell(content: str, words: Sequence[str]) -> Cell:
    """One line of a post with these words highlighted, cut so that the first of them is in sight."""
    line = " ".join(readable(content[:_LONGEST_SEARCHED]).split())
    spans = find_spans(line, words)
    start = spans[0][0] - _LEAD if spans and spans[0][0] > 2 * _LEAD else 0
    opening = "…" if start else ""
    shift = len(opening) - start
    return Cell(
        opening + line[start : start + _LONGEST_CELL], spans=[(low + shift, high + shift) for low, high in spans]
    )


class _Highlighter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        cell, shown = index.data(Role.UserRole), QStyleOptionViewItem(option)
        if not cell.spans:
            super().paint(painter, option, index)
            return
        self.initStyleOption(shown, index)
        shown.text = ""
        option.widget.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, shown, painter, option.widget)
        box, width = option.rect.adjusted(_PADDING, 4, -_PADDING, -4), option.fontMetrics.horizontalAdvance
        painter.save()
        painter.setClipRect(box)
        for low, high in cell.spans:
            left = width(cell.text[:low])
            painter.fillRect(box.x() + left, box.y(), width(cell.text[:high]) - left, box.height(), colours().highlight)
        painter.setPen(QColor(colours().text))
        elided = option.fontMetrics.elidedText(cell.text, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, elided)
        painter.restore()


class PagedModel(QAbstractTableModel):
    """`read_rows` gives the cells of a slice of the rows."""

    def __init__(
        self, parent: QObject, columns: Sequence[Column], read_rows: Callable[[slice], list[list[Cell]]]
    ) -> None:
        super().__init__(parent)
        self.columns, self._read_rows = columns, read_rows
        self._count = 0
        self._pages: dict[int, list[list[Cell]]] = {}

    def reset(self, count: int) -> None:
        self.beginResetModel()
        self._count, self._pages = count, {}
        self.endResetModel()

    def forget_cells(self) -> None:
        self._pages = {}

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else self._count

    def columnCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column = self.columns[section]
        return {Role.DisplayRole: column.title, Role.ToolTipRole: column.explanation or None}.get(Role(role))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self._cell(index).text
        if role == Role.UserRole:
            return self._cell(index)
        if role == Role.ForegroundRole and (colour := self._cell(index).colour):
            return QColor(colour)
        return None

    def _cell(self, index: Index) -> Cell:
        page, place = divmod(index.row(), _PAGE_ROWS)
        if page not in self._pages:
            if len(self._pages) > _MAX_PAGES:
                self._pages.clear()
            self._pages[page] = self._read_rows(slice(page * _PAGE_ROWS, (page + 1) * _PAGE_ROWS))
        return self._pages[page][place][index.column()]


def style_table(table: QTableView, name: str) -> None:
    table.setAccessibleName(name)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    table.verticalHeader().hide()
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 14)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


class PostTable(QTableView):
    def __init__(self, name: str, columns: Sequence[Column], read_rows: Callable[[slice], list[list[Cell]]]) -> None:
        super().__init__()
        self.rows = PagedModel(self, columns, read_rows)
        self.setModel(self.rows)
        style_table(self, name)
        header = self.horizontalHeader()
        # Otherwise the header asks about every selected row as it paints, and select-all takes many seconds.
        header.setSelectionModel(QItemSelectionModel(self.rows, self))
        for place, column in enumerate(columns):
            if column.width:
                needed = self.fontMetrics().horizontalAdvance
                header.resizeSection(place, max(needed("0" * column.width), needed(column.title) + 8) + 22)
            else:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)

    def allow_highlights(self, column: int) -> None:
        self.setItemDelegateForColumn(column, _Highlighter(self))

    def redraw(self) -> None:
        """Read the cells again, keeping the selection and the place."""
        self.rows.forget_cells()
        self.viewport().update()

    def selected_rows(self) -> np.ndarray:
        chosen = np.zeros(self.rows.rowCount(), dtype=bool)
        selection = self.selectionModel().selection()
        for place in range(selection.count()):
            chosen[selection.at(place).top() : selection.at(place).bottom() + 1] = True
        return np.flatnonzero(chosen)

    def go_to(self, row: int) -> None:
        if 0 <= row < self.rows.rowCount():
            flags = QItemSelectionModel.SelectionFlag
            self.selectionModel().setCurrentIndex(self.rows.index(row, 0), flags.ClearAndSelect | flags.Rows)
            self.scrollTo(self.rows.index(row, 0))

    def keyboardSearch(self, search: str) -> None:
        """Off, because Qt would read every row to find one that starts with a stray key."""
