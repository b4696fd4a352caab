"""What every table's model needs before it has anything to say: a shape, and Qt's ways of asking for it."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class FlatTable(QAbstractTableModel):
    shape = (0, 0)
    """Rows and columns. Change it only while the model is being reset."""

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.shape[0]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.shape[1]

    def tell_cells_changed(self) -> None:
        rows, columns = self.shape
        if rows and columns:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))
