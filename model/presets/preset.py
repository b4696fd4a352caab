"""What a preset is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from backscope.model.data.dataset import Dataset
from backscope.model.network.model import Model
from backscope.model.network.network import Network
from backscope.model.training.run import Run
from backscope.model.training.settings import Settings


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    group: str
    """The heading that it stands under in the window's menu."""
    about: str
    """What to look for, as plain text."""
    data: Callable[[], Dataset]
    settings: Callable[[Dataset], Settings]
    """Its settings, which may depend on the data that it is given."""
    network: Callable[[], Network] | None = None
    """Its first weights, if they are not random."""
    notation: str = "column"

    def begin(self, data: Dataset | None = None, **changes: Any) -> Run:
        """A run at step 0. Given weights are kept unless `data` or `changes` need another network."""
        chosen = data or self.data()
        usual = self.settings(chosen)
        settings = usual.changed(**changes)
        signature = chosen.scaled_as(settings.input_scale)
        network = self.network() if self.network and not changes.keys() & {"init", "init_range", "seed"} else None
        if network and network.architecture == settings.architecture(signature):
            run = Run.of_model(Model(network, signature), settings, chosen, self.title)
        else:
            run = Run.begin(chosen, settings, self.title)
        run.about, run.notation = self.about, self.notation
        return run
