"""DecisionMap."""

from PySide6.QtWidgets import QWidget

from backscope.gui.state.state import AppState


class DecisionMap(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()

    @staticmethod
    def suits(state: AppState) -> bool:
        return False
