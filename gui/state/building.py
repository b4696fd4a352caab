"""Changing the network, its data and its settings: in mid-run where that can be done, and otherwise as a new run."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from backscope.gui.state.document import Document
from backscope.model.data.builtin import mnist
from backscope.model.data.dataset import Dataset
from backscope.model.errors import BackscopeError
from backscope.model.training.editing import LayerShape, layer_changes, layers_of, mended, needs_new_run, settings_on
from backscope.model.training.run import Run, describe_changes
from backscope.model.training.settings import Settings, settings_for

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

BREATH_SECONDS = 0.8
"""Training that carries on in a new run waits this long, so that quick clicks on + do not each leave a trained run."""


class Building(QObject):
    changed = Signal()

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self._wanted: tuple[Settings, Dataset] | None = None
        """What is being built."""
        self._wait: float | None = None
        """Seconds before the run that is being built starts training, if it is to."""
        state.opened.connect(self._drop_order)
        state.jobs.cancelled.connect(self._give_up)

    @property
    def settings(self) -> Settings:
        """Those on show, or those of the network that is being built, so that quick changes add up."""
        return self._wanted[0] if self._wanted else self._state.timeline.settings

    @property
    def layers(self) -> list[LayerShape]:
        if self._wanted:
            settings, data = self._wanted
            return layers_of(settings.architecture(data.signature))
        return layers_of(self._state.timeline.plan.architecture)

    @property
    def data(self) -> Dataset | None:
        """What a new run would learn from."""
        if self._wanted:
            return self._wanted[1]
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
        if not (self._wanted or state.document.is_reader or needs_new_run(state.timeline.plan, settings)):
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

    def new_run(self, settings: Settings | None = None, *, train: bool = False) -> None:
        """A live run from random weights, on the data and with the settings on show, or else on MNIST."""
        state, timeline = self._state, self._state.timeline
        own = timeline.data if timeline.has_targets and not state.document.is_reader else None
        data = own or mnist()
        state.training.pause()
        self._order(data, settings or (timeline.settings if own else settings_for(data)), 0 if train else None)

    def begin(self, data: Dataset, settings: Settings) -> None:
        """Start a new run from random weights. Training that is on carries on in it."""
        carries_on = self._state.training.is_running or (self._wanted is not None and self._wait is not None)
        self._order(data, settings, BREATH_SECONDS if carries_on else None)

    def _order(self, data: Dataset, settings: Settings, wait: float | None) -> None:
        state = self._state
        is_small = state.is_quick(settings.architecture(data.signature))
        state.training.pause()
        self._wanted, self._wait = (settings, data), wait
        state.jobs.submit(
            "build",
            lambda _: Document(Run.begin(data, settings)).prepared(),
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
        state, run, wait = self._state, document.run, self._wait
        old, branch = state.document, state.timeline.branch
        is_only_set_up = old.revision == len(old.changes) and not old.run.has_history
        if is_only_set_up and not (old.is_reader or old.path):
            old.revision = old.saved_revision = 0  # nothing of it would be missed, so showing another closes it
        run.title, run.notation = state.documents.unused_title, old.run.notation
        state.show_document(document)
        if not old.is_reader and old.run.data is run.data and branch.end:
            state.comparing.add(branch)
        if state.training.can_train:
            state.training.warm_up()
        if wait is not None:
            state.training.start(after=wait)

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
