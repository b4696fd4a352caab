"""What is wrong with the run, in plain words, with something to try."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from backscope.gui.state.state import AppState
from backscope.gui.theme.type import BODY, BOLD, SMALL
from backscope.gui.widgets.controls import STRETCH, as_menu_text, column, described, label, plain_button, row
from backscope.model.analysis.hints import Hint
from backscope.model.errors import BackscopeError
from backscope.model.training.run import describe_changes


class Offer(NamedTuple):
    title: str
    tip: str
    accept: Callable[[], object]


class Card(QFrame):
    """It is kept and rewritten while training, so that a click on a button is never lost."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self._title, self._text = label("", BODY, BOLD, wrap=True), label("", SMALL + 1, wrap=True)
        self._title.setObjectName("hint_title")
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers: list[Offer] = []
        self._buttons = [plain_button("", "", partial(self._accept, n), role) for n, role in enumerate(("primary", ""))]
        self._buttons[0].setObjectName("hint_offer")
        self.setLayout(column(self._title, self._text, row(*self._buttons, STRETCH, spacing=4), spacing=6, margin=10))

    def tell(self, title: str, text: str, offers: list[Offer]) -> None:
        self._title.setText(title)
        self._text.setText(text)
        self._offers = offers
        for number, each in enumerate(self._buttons):
            each.setVisible(number < len(offers))
        for each, offer in zip(self._buttons, offers, strict=False):
            described(each, offer.title, offer.tip).setText(as_menu_text(offer.title))

    def _accept(self, number: int) -> None:
        self._offers[number].accept()


class HintCards(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._cards: list[Card] = []
        self._column = column(spacing=6)
        self.setLayout(self._column)
        state.lab.changed.connect(self._refresh)
        state.timeline.arrived.connect(self._refresh)

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        lab = self._state.lab
        hints = [hint for hint in lab.hints if not (lab.divergence and hint.kind == "blow-up")]
        contents = [self._of_hint(hint) for hint in hints]
        if divergence := lab.divergence:
            rate = divergence.settings.lr if divergence.settings else None
            offers = [Offer(f"Go back with rate {rate:g}", divergence.advice, lab.go_back)] if rate else []
            contents.insert(0, ("Training has diverged", f"{divergence.text}\n\n{divergence.advice}", offers))
        while len(self._cards) < len(contents):
            self._cards.append(Card())
            self._column.addWidget(self._cards[-1])
        for number, card in enumerate(self._cards):
            card.setVisible(number < len(contents))
        for card, content in zip(self._cards, contents, strict=False):
            card.tell(*content)

    def _of_hint(self, hint: Hint) -> tuple[str, str, list[Offer]]:
        state, offers, text = self._state, [], hint.text
        if hint.kind == "blow-up":
            offers.append(
                Offer("Find a rate that works", "Try lower rates from a healthy step", state.lab.find_way_back)
            )
        elif changes := self._changes(hint):
            tip = "Train a new run with that change. This one stays open."
            offers.append(Offer("Try the fix", tip, partial(state.lab.try_remedy, hint)))
            text += f"\n\nFix: {changes}."
        if hint.step is not None:
            offers.append(
                Offer("Go to the best step", "Where the test loss was lowest", partial(state.timeline.seek, hint.step))
            )
        return hint.title, text, offers

    def _changes(self, hint: Hint) -> str:
        settings = self._state.timeline.settings
        try:
            changes = ", ".join(describe_changes(settings, settings.changed(**hint.remedy)))
        except BackscopeError:  # the remedy does not go with the other settings
            return ""
        return changes.replace("→ default", "→ all") if "train_size" in hint.remedy else changes
