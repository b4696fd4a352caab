"""The branches, of this run or of other open ones, that the charts show beside the one on show."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from backscope.gui.state.document import Document
from backscope.model.training.run import Branch, describe_setting

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

_SERIES = (5, 2, 3, 7, 4)
"""Places in the theme's series. Its blue and its oranges are left out: beside the graph they would read as − and +."""
MOST_COMPARED = len(_SERIES)


@dataclass(frozen=True, eq=False)
class Rival:
    """A branch that can be compared."""

    document: Document
    branch: Branch
    title: str


class Comparing(QObject):
    changed = Signal()

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self._colours: dict[Branch, int] = {}
        """The compared branches, oldest first, each with its place in the theme's series."""
        self._source = state.timeline.run.source
        state.opened.connect(self._leave_other_data)
        state.timeline.forked.connect(self.add)
        state.changed.connect(self._forget_closed)

    @property
    def candidates(self) -> list[Rival]:
        """Every trained branch of every open run, but for the one on show. Those on the same data come first."""
        state, rivals = self._state, []
        for document in state.documents:
            run = document.run
            for branch in run.branches:
                parts = [run.title] * (document is not state.document) + [branch.name] * (len(run.branches) > 1)
                if branch.end and branch is not state.timeline.branch:
                    rivals.append(Rival(document, branch, " › ".join(parts)))
        return sorted(rivals, key=lambda rival: rival.document.run.source != state.timeline.run.source)

    @property
    def rivals(self) -> list[Rival]:
        return [rival for rival in self.candidates if rival.branch in self._colours] if self._colours else []

    def colour_of(self, branch: Branch) -> str | None:
        """None for a branch that is not compared."""
        return self._state.theme.series[self._colours[branch]] if branch in self._colours else None

    def difference(self, rival: Rival) -> str:
        """The settings that the rival ends with and the branch on show does not, as in "optimizer sgd"."""
        ours, theirs = self._state.timeline, rival.document.run
        if theirs.source != ours.run.source:
            return f"on {theirs.data.title if theirs.data else 'other data'}"
        settings = rival.branch.tip.plan.settings
        return ", ".join(
            describe_setting(settings, name) for name in settings.differences(ours.branch.tip.plan.settings)
        )

    def add(self, branch: Branch) -> None:
        """Compare `branch` too. When the charts are full, the one that has been there longest makes way."""
        if branch not in self._colours:
            if len(self._colours) >= MOST_COMPARED:
                del self._colours[next(iter(self._colours))]
            self._colours[branch] = next(at for at in _SERIES if at not in self._colours.values())
            self.changed.emit()

    def toggle(self, branch: Branch) -> None:
        if self._colours.pop(branch, None) is None:
            self.add(branch)
        else:
            self.changed.emit()

    def clear(self) -> None:
        self._colours.clear()
        self.changed.emit()

    def show(self, document: Document, branch: Branch) -> None:
        """Put a branch on show, at its end. If it was being compared, the one that was on show takes its place."""
        state, left = self._state, self._state.timeline.branch
        was_compared = branch in self._colours

        def arrive() -> None:
            self._colours.pop(branch, None)
            state.timeline.seek(branch.end, branch=branch)
            if was_compared and left is not branch:
                self.add(left)
            self.changed.emit()

        if document is state.document:
            arrive()
        else:
            document.view = replace(document.view, branch=document.run.branches.index(branch), step=None)
            state.show_document(document, arrive)

    def _leave_other_data(self) -> None:
        source, self._source = self._source, self._state.timeline.run.source
        if source != self._source or self._state.document.is_reader:
            self.clear()

    def _forget_closed(self) -> None:
        """So that a closed run's checkpoints are freed."""
        if self._colours:
            still_open = {branch for document in self._state.documents for branch in document.run.branches}
            if not self._colours.keys() <= still_open:
                self._colours = {branch: at for branch, at in self._colours.items() if branch in still_open}
                self.changed.emit()
