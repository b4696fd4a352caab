"""What the Export dialog offers."""

from typing import NamedTuple

from backscope.gui.export.options import FILMS, STILLS


class Kind(NamedTuple):
    title: str
    ending: str
    about: str
    is_time_lapse: bool = False

    @property
    def is_picture(self) -> bool:
        return self.ending in STILLS | FILMS


KINDS = (
    Kind("Picture (PNG)", ".png", "The input, position and selection on screen."),
    Kind("Vector drawing (SVG)", ".svg", "Shapes and text, sharp at any size."),
    Kind("Animation of the pass (GIF)", ".gif", "It plays anywhere."),
    Kind("Animation of the pass (WebP)", ".webp", "It has full colour."),
    Kind("Training time-lapse (GIF)", ".gif", "This input at each checkpoint.", True),
    Kind("Training time-lapse (WebP)", ".webp", "This input at each checkpoint.", True),
    Kind("Network (ONNX)", ".onnx", "For onnxruntime and most other tools: one float32 input of any number of rows."),
    Kind("Network (PyTorch script)", ".py", "A readable module with its weights and a short training loop."),
    Kind("Weights (safetensors)", ".safetensors", "A PyTorch state dict, with matrices as [to][from]."),
    Kind("Weights (NumPy)", ".npz", "The arrays W1, b1, W2 and so on, with matrices as [from][to]."),
    Kind("Metrics (CSV)", ".csv", "A row for each point on the charts of each branch."),
)
