"""The steps from a drawing or a picture to what the network receives, and the switch that skips them."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.input.pictures import colour_image, draw_fitted, ink_image
from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import faded
from backscope.gui.theme.measures import GAP, PADDING
from backscope.gui.theme.type import BODY, BOLD, MEDIUM, SMALL, TITLE, font
from backscope.gui.widgets.controls import STRETCH, Panel, column, described, label, plain_button, row, set_role
from backscope.gui.widgets.text import write
from backscope.model.handwriting.preparation import Preparation, Step, prepare_strokes

_JOB = "preparation"
_LARGEST = 112
_ON = "The network learnt from digits that were all the same size and in the middle, so yours is made to match."
_OFF = "Preparation is off. Draw small, or in a corner: the network has never seen ink there."
_INVITATION = "Draw a digit, or open a picture, to see its steps. The data's own samples come prepared."
_SHRUNK = "Only shrunk: not cropped, scaled or centred. This is what the network receives."


class PreparationPage(Panel):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__("Preparation")
        self._state, switch = state, actions["prepare"]
        self._switch = described(QCheckBox(switch.text()), switch.text())
        self._switch.setToolTip(switch.toolTip())
        self._switch.setObjectName("preparation_switch")
        self._switch.setFont(font(BODY, MEDIUM))
        self._switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._switch.clicked.connect(state.inputs.set_prepared)
        self._advice, self._steps = label(size=SMALL + 1, wrap=True), StepPictures(state)
        close = plain_button("✕", "Back to the inspector (X)", actions["show_preparation"].trigger, "quiet")
        close.setAccessibleName("Close the preparation")
        self.fill(
            column(row(label("Preparation", TITLE, BOLD), STRETCH, close), self._switch, self._advice, self._steps)
        )
        state.passed.connect(self._refresh)
        state.opened.connect(self._make_way)

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def _make_way(self) -> None:
        state = self._state
        if state.side.page is Page.PREPARATION and not state.timeline.signature.reads_digits:
            state.side.show(Page.INSPECTOR)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        state, inputs, signature = self._state, self._state.inputs, self._state.shown.signature
        self._switch.setChecked(inputs.is_prepared)
        self._advice.setText(_ON if inputs.is_prepared else _OFF)
        set_role(self._advice, "muted" if inputs.is_prepared else "danger")
        if inputs.drawing and not state.shown.is_blank:
            strokes, side = inputs.drawing.arrays, signature.input_shape[0]
            state.jobs.submit(_JOB, lambda _: prepare_strokes(strokes, side), self._show, streaming=True)
        else:
            state.jobs.cancel(_JOB)
            picture = inputs.picture
            self._show(picture.preparation if picture else Preparation(None, None, ()))

    def _show(self, preparation: Preparation) -> None:
        steps = preparation.steps
        if not self._state.inputs.is_prepared and preparation.unprepared is not None:
            steps = (steps[0], Step("Shrink", _SHRUNK, preparation.unprepared))
        self._steps.show_steps(steps)


class StepPictures(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.steps: tuple[Step, ...] = ()
        self.setObjectName("preparation_steps")
        described(self, "Steps of the preparation", "Each step, from the top down")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_steps(self, steps: tuple[Step, ...]) -> None:
        self.steps = steps
        self.setAccessibleDescription(" ".join(f"{step.name}: {step.caption}" for step in steps))
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme, wrapped = self._state.theme, Qt.TextFlag.TextWordWrap
        with QPainter(self) as painter:
            if not self.steps:
                painter.setFont(font(BODY))
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | wrapped, _INVITATION)
                return
            side = min((self.height() + GAP) // len(self.steps) - GAP, _LARGEST)
            for number, step in enumerate(self.steps):
                place = QRectF(0, number * (side + GAP), side, side)
                image = colour_image(step.image) if step.image.ndim == 3 else ink_image(step.image, 255, theme)
                painter.fillRect(place, faded(theme.well, 0.4))
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, max(step.image.shape) > 32)
                painter.setPen(QColor(theme.line))
                painter.drawRect(draw_fitted(painter, place, image).adjusted(0, 0, -1, -1))
                left, top = side + PADDING, max(place.center().y() - 28, place.top())
                write(painter, left, top + 8, f"{number + 1}  {step.name}", theme.text, BODY, MEDIUM, align="left")
                painter.setFont(font(SMALL + (side > 70)))
                painter.setPen(QColor(theme.muted))
                painter.drawText(QRectF(left, top + 19, self.width() - left, side), wrapped, step.caption)
