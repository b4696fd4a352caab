"""The first layer's weights, a picture for each neuron."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox

from backscope.gui.graph.names import neuron_name
from backscope.gui.input.pictures import draw_fitted
from backscope.gui.lab.cells import NeuronCells
from backscope.gui.lab.pager import Pager
from backscope.gui.lab.section import Section
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import image_of, signed_colours
from backscope.gui.theme.type import SMALL, font
from backscope.gui.widgets.controls import STRETCH, column, described, row
from backscope.model.analysis.layers import WeightPictures, weight_pictures
from backscope.model.analysis.moment import Moment
from backscope.model.arrays import Array
from backscope.model.numbers import figures

_PAGE, _TILE = 30, 56


class Gallery(NeuronCells):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Weight gallery", "The weight from each pixel to a neuron of the first layer.", 1)
        self.weights: WeightPictures | None = None
        self._colours: tuple[str, Array] | None = None

    @property
    def columns(self) -> int:
        return min((5, 6, 10), key=lambda n: abs(self.width() / n - _TILE))

    def show_page(self, weights: WeightPictures, shown: range) -> None:
        self.weights, self.start, self._colours = weights, shown.start, None
        self.set_count(len(shown))

    def draw_cells(self, painter: QPainter) -> None:
        theme = self._state.theme
        assert self.weights
        if not self._colours or self._colours[0] != theme.name:
            pictures = self.weights.pictures[self.start : self.start + self.count]
            self._colours = theme.name, signed_colours(pictures, self.weights.reach, theme.forward, theme.well)
        for index, pixels in enumerate(self._colours[1]):
            draw_fitted(painter, self.place_of(index).adjusted(2, 2, -2, -2), image_of(pixels))

    def describe(self, index: int | None) -> str:
        shown = self._state.shown
        if index is None or self.start + index >= shown.trace.network.sizes[1]:
            reach = figures(self.weights.reach if self.weights else 0, 2)
            return f"Blue is −{reach}, and orange +{reach}"
        name = neuron_name(shown.signature, shown.trace.network.sizes, 1, self.start + index)
        return name if shown.is_blank else f"{name}: a is {figures(shown.trace.a[1][shown.sample, self.start + index])}"


class GallerySection(Section):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "First-layer weights", "What each neuron of the first layer looks for")
        self._gallery, self._pager = Gallery(state), Pager("neurons", _PAGE, self._turn)
        self._weights: WeightPictures | None = None
        self._only_learned = False
        tip = "Take the random weights of the start away, so that only what training has added is left"
        self._learned = described(QCheckBox("Only what was learned"), "Only what was learned", tip)
        self._learned.setObjectName("only_learned")
        self._learned.setFont(font(SMALL))
        self._learned.toggled.connect(self._choose)
        self.fill(column(row(self._learned, STRETCH, self._pager, spacing=0), self._gallery, spacing=2))

    def suits(self, moment: Moment) -> bool:
        return moment.model.signature.is_picture

    def compute(self, moment: Moment) -> WeightPictures | None:
        return weight_pictures(moment.model, moment.first if self._only_learned else None)

    def display(self, figures: WeightPictures, moment: Moment) -> None:
        self._weights = figures
        self._learned.setEnabled(moment.first is not None)
        self._pager.set_total(len(figures.pictures))
        self._turn()

    def _choose(self, only_learned: bool) -> None:
        self._only_learned = only_learned
        self.recompute()

    def _turn(self) -> None:
        if self._weights:
            self._gallery.show_page(self._weights, self._pager.shown)
