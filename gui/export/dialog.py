"""The Export dialog: every format, with a preview of what is on screen."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QListWidget, QSpinBox

from backscope.gui.export.kinds import KINDS, Kind
from backscope.gui.export.options import FILMS, LEAST_SIZE, MOST_SIZE, USUAL_SIZE, Options, picture_formats
from backscope.gui.export.preview import Preview
from backscope.gui.export.shot import Shot
from backscope.gui.state.playback import SPEEDS
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import THEMES
from backscope.gui.theme.measures import GAP
from backscope.gui.theme.type import SMALL
from backscope.gui.widgets.controls import choice_box, column, described, dialog_button, holding, label, row, set_role
from backscope.gui.widgets.file_chooser import choose_to_save
from backscope.model.arrays import Report
from backscope.model.exchange.exporting import FORMATS, export, format_of

_SCALES = (0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0)


class ExportDialog(QDialog):
    def __init__(self, state: AppState) -> None:
        super().__init__(state.window)
        state.playback.pause()
        self._state, self._shot = state, Shot.on_screen(state)
        self.setObjectName("export_dialog")
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._kinds = described(QListWidget(), "What to export")
        self._kinds.setObjectName("export_kind")
        self._kinds.addItems([kind.title for kind in KINDS])
        self._kinds.setStyleSheet(
            "QListWidget { border: 1px solid transparent; border-radius: 6px; outline: none } "
            f"QListWidget:focus {{ border-color: {state.theme.muted} }} ::item {{ padding: 4px 6px }}"
        )
        self._kinds.setTextElideMode(Qt.TextElideMode.ElideRight)
        self._preview = Preview(state)
        self._note = label("", SMALL + 1, role="muted", wrap=True)
        self._note.setObjectName("export_note")
        self._go = dialog_button("Export…", "Choose the file to write", self._choose_file, is_default=True)
        self._go.setObjectName("export_go")
        cancel = dialog_button("Cancel", "", self.reject)
        left = holding(column(self._kinds, self._make_form(), spacing=12))
        left.setFixedWidth(270)
        ending = row(self._note, cancel, self._go)
        ending.setStretch(0, 1)
        right = column(self._preview, ending, spacing=12)
        right.setStretch(0, 1)
        self.setLayout(row(left, right, spacing=2 * GAP, margin=2 * GAP))
        self.resize(1000, 540)
        self._kinds.currentRowChanged.connect(self._change_kind)
        self._preview.described.connect(self._say)
        self._kinds.setCurrentRow(0)

    @property
    def kind(self) -> Kind:
        return KINDS[self._kinds.currentRow()]

    @property
    def options(self) -> Options:
        return Options(
            size=None if self._automatic.isChecked() else (self._width.value(), self._height.value()),
            scale=_SCALES[self._scale.currentIndex()],
            theme=list(THEMES)[self._theme.currentIndex()],
            caption=self._caption.isChecked(),
            time_lapse=self.kind.is_time_lapse,
            speed=SPEEDS[self._speed.currentIndex()],
        )

    def write(self, path: Path) -> None:
        """Close, and write the file in the background. Its ending has the last word on the format."""
        state, shot, options = self._state, self._shot, self.options
        formats = FORMATS | picture_formats(lambda _: shot, lambda: options)
        self.accept()
        # It closes together with its file chooser, and some window managers then hand the keyboard to neither.
        QTimer.singleShot(0, state.window, state.window.activateWindow)

        def work(report: Report) -> str:
            export(shot.subject, path, report, formats)
            remark = format_of(path, formats).remark
            size = path.stat().st_size
            weight = f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f} kB"
            return f"Exported {path.name} ({weight})." + (f" {remark(shot.subject)}" if remark else "")

        state.jobs.submit(f"write {path}", work, state.notices.tell, title=f"Exporting {path.name}")

    def done(self, result: int) -> None:
        self._preview.stop()
        super().done(result)

    def _make_form(self) -> QFormLayout:
        def box(name: str, tip: str, titles: list[str], chosen: int) -> QComboBox:
            result = choice_box(name, tip, dict.fromkeys(titles), lambda _: self._refresh())
            result.setObjectName(f"export_{name.lower()}")
            result.setCurrentIndex(chosen)
            return result

        themes, state = list(THEMES), self._state
        self._theme = box("Theme", "The colours", [name.title() for name in themes], themes.index(state.theme.name))
        self._scale = box("Scale", "More pixels for the same layout", [f"{each:g}×" for each in _SCALES], 0)
        self._speed = box("Speed", "How fast it plays", [f"{each:g}×" for each in SPEEDS], SPEEDS.index(1))
        self._automatic = described(QCheckBox("Automatic"), "Automatic size", "Large enough for the weights' labels")
        self._caption = described(QCheckBox("With the caption"), "Caption", "The line that says what is shown")
        self._automatic.setObjectName("export_automatic")
        self._width, self._height = sides = QSpinBox(), QSpinBox()
        for side, name, *values in zip(sides, ("Width", "Height"), LEAST_SIZE, MOST_SIZE, USUAL_SIZE, strict=True):
            described(side, name, f"{name} of the layout, before the scale").setRange(*values[:2])
            side.setObjectName(f"export_{name.lower()}")
            side.setValue(values[2])
            side.setSingleStep(20)
            side.setKeyboardTracking(False)
            side.valueChanged.connect(self._refresh)
        for check in (self._automatic, self._caption):
            check.setChecked(True)
            check.toggled.connect(self._refresh)
        self._sides = holding(row(self._width, label("×"), self._height, spacing=4))
        self._form = form = QFormLayout(verticalSpacing=6)
        form.addRow("Theme", self._theme)
        form.addRow("Size", self._automatic)
        form.addRow("", self._sides)
        form.addRow("Scale", self._scale)
        form.addRow("Speed", self._speed)
        form.addRow("", self._caption)
        return form

    def _change_kind(self) -> None:
        self._scale.setCurrentIndex(_SCALES.index(Options().scale_for(self.kind.ending)))
        self._refresh()

    def _refresh(self) -> None:
        kind = self.kind
        for field in (self._theme, self._automatic, self._scale):
            self._form.setRowVisible(field, kind.is_picture)
        self._form.setRowVisible(self._sides, kind.is_picture and not self._automatic.isChecked())
        self._form.setRowVisible(self._speed, kind.ending in FILMS)
        self._form.setRowVisible(self._caption, kind.is_picture and not kind.is_time_lapse)
        self._preview.show_kind(self._shot, kind, self.options)

    def _say(self, text: str, is_possible: bool) -> None:
        self._note.setText(text)
        set_role(self._note, "muted" if is_possible else "danger")
        self._go.setEnabled(is_possible)

    def _choose_file(self) -> None:
        kind, title = self.kind, self._shot.subject.run.title
        name = "-".join(re.findall(r"\w+", title.lower()))[:60] or "network"
        suggested = self._state.files.folder / f"{name}{'-training' * kind.is_time_lapse}{kind.ending}"
        choose_to_save(self, "Export", kind.title, suggested, self.write)
