"""Changing the network, its data and its settings: in mid-run where that can be done, and otherwise as a new run."""

import time
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from backscope.gui.state.document import Document
from backscope.model.data.builtin import mnist
from backscope.model.data.dataset import Dataset
from backscope.model.errors import BackscopeError
from backscope.model.training.editing import LayerShape, layer_changes, layers_of, mended, needs_new_run, settings_on
from backscope.model.training.run import Run, describe_changes
from backscope.model.training.settings import Settings

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

PASSING_SECONDS = 2.0
"""A run that is replaced sooner than this was only a click on the way to another, and is not kept."""


class Building(QObject):
    changed = Signal()

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self._wanted: Settings | None = None
        self._made: tuple[Document, float] | None = None
        self._carry_on = False
        state.opened.connect(self._drop_order)
        state.jobs.cancelled.connect(self._give_up)

    @property
    def settings(self) -> Settings:
        """Those on show, or those of the network that is being built, so that quick changes add up."""
        return self._wanted or self._state.timeline.settings

    @property
    def layers(self) -> list[LayerShape]:
        return layers_of(self._state.timeline.plan, self.settings)

    @property
    def data(self) -> Dataset | None:
        """What a new run would learn from."""
        return mnist() if self._state.document.is_reader else self._state.timeline.data

    @property
    def can_attach(self) -> bool:
        return self.data is None

    def set_layers(self, layers: list[LayerShape]) -> None:
        self.change(**layer_changes(self.settings, layers))

    def change(self, **changes: Any) -> None:
        """Change settings by name, and say what else had to follow."""
        state, before, data = self._state, self.settings, self.data
        if "epochs" in changes and before.epochs == before.horizon and self._is_at_start:
            changes.setdefault("horizon", max(changes["epochs"], 1))
        settings = mended(before, data, changes)
        if settings == before:
            return
        if not (needs_new_run(state.timeline.plan, settings) or state.document.is_reader or self._wanted):
            state.change_settings(settings)
        elif data is None:
            raise BackscopeError("this change needs a new run, and so data to learn from; choose a data set first")
        else:
            self.begin(data, settings)
        followed = [name for name in before.differences(settings) if name not in changes]
        if followed and "hidden" not in changes:
            state.notices.tell(f"Changed to fit: {', '.join(describe_changes(before, settings, followed))}.")

    def use_data(self, data: Dataset) -> None:
        """Start a run on `data`, with the settings on show if they suit it."""
        self.begin(data, settings_on(data, self.settings, None if self._state.document.is_reader else self.data))

    def attach(self, data: Dataset) -> None:
        """Give `data` to the network on show, which keeps its weights."""
        from backscope.model.exchange.matching import matched

        state = self._state
        data = matched(data, state.timeline.signature)
        state.timeline.run.snapshot().attach(data)  # a refusal must leave the document as it is
        state.files.data.attach(state.document, data)

    def begin(self, data: Dataset, settings: Settings) -> None:
        """Start a new run from random weights. Training that is on carries on in it."""
        state = self._state
        is_small = state.is_quick(settings.architecture(data.signature))
        self._carry_on = state.training.is_running or (self._carry_on and self._wanted is not None)
        state.training.pause()
        self._wanted = settings
        state.jobs.submit(
            "build",
            lambda _: _prepared(Run.begin(data, settings)),
            self._show,
            failed=self._refuse,
            title="Building the network",
            inline=is_small and settings.input_scale is None,  # any other scale reads all of the data
        )
        self.changed.emit()

    @property
    def _is_at_start(self) -> bool:
        return self._state.document.is_reader or self._state.timeline.step == 0

    def _show(self, document: Document) -> None:
        state, run, carry_on = self._state, document.run, self._carry_on
        old, branch = state.document, state.timeline.branch
        is_passing = self._made and self._made[0] is old and time.monotonic() - self._made[1] < PASSING_SECONDS
        is_only_set_up = old.revision == len(old.changes) and not old.run.has_history
        is_kept = old.is_reader or old.path or not (is_passing or is_only_set_up)
        if not is_kept:
            old.revision = old.saved_revision = 0  # nothing of it would be missed, so showing another closes it
        run.title, run.notation = state.unused_title, old.run.notation
        state.show_document(document)
        self._made = (state.document, time.monotonic()) if carry_on else None
        if is_kept and not old.is_reader and old.run.data is run.data and branch.end:
            state.comparing.add(branch)
        if state.training.can_train:
            state.training.warm_up()
        if carry_on:
            state.training.start()

    def _refuse(self, error: BackscopeError) -> None:
        self._drop_order()
        self._state.notices.refuse(str(error))

    def _give_up(self, key: str) -> None:
        if key == "build":
            self._drop_order()

    def _drop_order(self) -> None:
        self._state.jobs.cancel("build")
        self._wanted = None
        self.changed.emit()


def _prepared(run: Run) -> Document:
    model = run.model
    model.network.exact  # noqa: B018  (copied now, and not on the window's thread)
    return Document(run, ready=model)
