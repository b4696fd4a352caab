"""Choosing what the network learns from."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.build.data_dialog import summary_of
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import SMALL
from backscope.gui.widgets.controls import add_choice, as_menu_text, as_tip, column, label, menu_button
from backscope.model.data.builtin import BUILT_IN
from backscope.model.data.dataset import Dataset
from backscope.model.errors import BackscopeError

_NO_DATA = "This network has no data. Choose some that fits its inputs and outputs, to test it and train it on."


class DataChoice(QWidget):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state, self._actions = state, actions
        self._button, self._menu = menu_button("Data set", "Choose what the network learns from")
        self._button.setObjectName("data_set")
        self._button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._menu.aboutToShow.connect(self._list)
        # Its entries hold on to their data, whose runs may be closed.
        self._menu.aboutToHide.connect(self._menu.clear, Qt.ConnectionType.QueuedConnection)
        self._summary = label("", SMALL, role="muted", wrap=True)
        self._summary.setObjectName("data_summary")
        self.setLayout(column(self._button, self._summary, spacing=4))

    def refresh(self) -> None:
        data, source = self._state.building.data, self._state.timeline.run.source
        self._button.setText(as_menu_text(data.title) if data else "Attach data")
        missing = f"The run's data is missing: {source.name}. Choose it where it now is." if source else _NO_DATA
        self._summary.setText(summary_of(data) if data else missing)
        self._summary.setToolTip(as_tip("\n".join(data.notes)) if data and data.notes else "")

    def _list(self) -> None:
        state, menu = self._state, self._menu
        menu.clear()
        menu.setMinimumWidth(self._button.width())
        opened = (document.run.data for document in state.documents if not document.is_reader)
        sets = {data.source: data for data in (*(make() for make in BUILT_IN.values()), *opened) if data}
        for data in sets.values():
            if not data.is_carried:
                is_ticked = data is state.building.data
                add_choice(menu, data.title, partial(self._choose, data), is_ticked=is_ticked, tip=summary_of(data))
        menu.addSeparator()
        menu.addActions([self._actions["open_data"], self._actions["open_data_folder"]])

    def _choose(self, data: Dataset) -> None:
        building = self._state.building
        if data is building.data:
            return
        if not building.can_attach:
            with self._state.notices.refusing():
                building.use_data(data)
            return
        try:
            building.attach(data)
        except BackscopeError as error:
            self._state.notices.refuse(str(error), ("Start a new run on it", partial(building.use_data, data)))
