"""What the network gets wrong: the confusion matrix, and under it the worst mistakes or the samples of one cell."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from backscope.gui.lab.cells import Cells
from backscope.gui.lab.confusion import Confusion, Fit
from backscope.gui.lab.pager import Pager
from backscope.gui.lab.scatter import draw_sample
from backscope.gui.lab.section import Section
from backscope.gui.state.inputs import Sample
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import MEDIUM, SMALL, TINY
from backscope.gui.widgets.controls import ShortenedLabel, column, row
from backscope.gui.widgets.text import write
from backscope.model.analysis.mistakes import cell_samples, worst_mistakes
from backscope.model.analysis.moment import Moment
from backscope.model.arrays import Array
from backscope.model.numbers import figures, percent
from backscope.model.training.metrics import Score

_PAGE, _ACROSS, _CAPTION, _LINE = 12, 6, 14, 20


class SampleList(Cells):
    """Pictures as tiles, and other samples as lines."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Sample list", "The truth → the answer. Click to put the sample in the graph.")
        self.samples: list[int] = []
        self._verdicts: list[tuple[str, str, str]] = []
        state.passed.connect(self.update)

    @property
    def columns(self) -> int:
        return _ACROSS if self._state.timeline.signature.is_picture else 1

    @property
    def pitch(self) -> tuple[float, float]:
        across = self.width() / self.columns
        return across, _LINE if self.columns == 1 else min(across, 64) + _CAPTION

    @property
    def chosen(self) -> int | None:
        source = self._state.inputs.source
        return self.samples.index(source.index) if isinstance(source, Sample) and source.index in self.samples else None

    def show_samples(self, samples: list[int], score: Score, targets: Array) -> None:
        names = self._state.timeline.signature.output_names

        def verdict(sample: int) -> tuple[str, str, str]:
            said = score.predictions[sample]
            if score.labels is None:
                return figures(targets[sample, 0], 4), figures(said[0], 4), f"loss {figures(score.losses[sample])}"
            return names[targets[sample]], names[said.argmax()], f"{percent(said.max())} sure"

        self.samples, self._verdicts = samples, [verdict(sample) for sample in samples]
        self.set_count(len(samples))

    def pick(self, index: int) -> None:
        self._state.inputs.put(Sample(self.samples[index]))

    def describe(self, index: int | None) -> str:
        if index is None:
            return "Truth → answer, the largest loss first" if self.count else "None"
        true, answer, how = self._verdicts[index]
        return f"Sample {self.samples[index] + 1:,}: {true} → {answer}, {how}"

    def draw_cells(self, painter: QPainter) -> None:
        theme = self._state.theme
        for index, (sample, (true, answer, how)) in enumerate(zip(self.samples, self._verdicts, strict=True)):
            place, text = self.place_of(index).adjusted(1.5, 1, -1.5, -1), f"{true} → {answer}"
            if self.columns > 1:
                draw_sample(painter, place.adjusted(0, 0, 0, -_CAPTION), self._state, sample)
                write(painter, place.center().x(), place.bottom() - 7, text, theme.text, TINY, room=place.width())
                continue
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.well))
            painter.drawRoundedRect(place, 3, 3)
            y = place.center().y()
            left = 14 + max(write(painter, 7, y, f"{sample + 1:,}", theme.muted, TINY, align="left"), 22)
            right = write(painter, place.right() - 6, y, how, theme.muted, TINY, align="right") + 12
            write(painter, left, y, text, theme.text, SMALL, align="left", room=place.right() - left - right)


class MistakeSection(Section):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Mistakes", "What the network gets wrong among the test samples")
        self._matrix, self._fit, self._list = Confusion(state), Fit(state), SampleList(state)
        self._title, self._pager = ShortenedLabel(SMALL, MEDIUM), Pager("mistakes", _PAGE, self._list_samples)
        self._title.setObjectName("mistakes_title")
        self._title.setFixedHeight(26)
        self._scored: tuple[Score, Array] | None = None
        self._matrix.picked.connect(self._open_cell)
        heading = row(self._title, self._pager, spacing=0)
        heading.setStretch(0, 1)
        self.fill(column(self._matrix, self._fit, heading, self._list, spacing=0))

    def suits(self, moment: Moment) -> bool:
        return moment.has_test_targets

    def forget(self) -> None:
        super().forget()
        self._matrix.cell = self._scored = None

    def compute(self, moment: Moment) -> Score:
        return moment.score

    def display(self, figures: Score, moment: Moment) -> None:
        assert moment.data and moment.data.test.targets is not None
        targets, counts = moment.data.test.targets[: len(figures.losses)], figures.confusion
        self._scored = figures, targets
        self._matrix.setVisible(counts is not None)
        self._fit.setVisible(counts is None)
        if counts is None:
            self._fit.show_values(targets[:, 0], figures.predictions[:, 0])
        else:
            self._matrix.show_counts(counts, moment.model.signature.output_names)
        self._list_samples()

    def _open_cell(self) -> None:
        self._pager.set_total(0)
        self._list_samples()

    def _list_samples(self) -> None:
        if not self._scored:
            return
        (score, targets), cell, names = self._scored, self._matrix.cell, self._state.timeline.signature.output_names
        if cell is None:
            samples, title = worst_mistakes(score, len(score.losses)), "Worst mistakes"
        else:
            true, answer = cell
            samples = cell_samples(score, true, answer)
            title = f"{names[true]}, answered right" if true == answer else f"{names[true]}, taken for {names[answer]}"
        self._title.setText(title)
        self._pager.set_total(len(samples))
        shown = self._pager.shown
        self._list.show_samples(samples[shown.start : shown.stop].tolist(), score, targets)
