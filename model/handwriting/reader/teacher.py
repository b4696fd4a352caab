"""A small convolutional network that labels the reader's training images. It is never shipped.

A distortion can turn a 4 into a 9, and a scribble can come out as a 2. The teacher's output says what each image has
become and how nearly it is something else, which a small network learns from far better than from labels.
"""

from collections.abc import Callable, Sequence
from importlib import import_module

import numpy as np

from backscope.model.arrays import Array, Report
from backscope.model.errors import BackscopeError
from backscope.model.handwriting.reader.corpus import TARGETS, Source, mix

_BATCH, _ROUND = 128, 100
_CONVOLUTIONS = [(1, 32, 5, 2), (32, 32, 3, 1), (32, 64, 3, 2), (64, 64, 3, 1), (64, 96, 3, 2)]

Teacher = Callable[[Array], Array]
"""From (n, 28, 28) uint8 images to (n, 10) logits."""


def require_torch() -> None:
    try:
        import_module("torch")
    except ImportError as error:
        raise BackscopeError("retraining needs PyTorch for its teacher: install Backscope's 'peers' extra") from error


def train_teacher(sources: Sequence[Source], samples: int, rng: np.random.Generator, report: Report) -> Teacher:
    torch = import_module("torch")
    nn = torch.nn
    torch.set_num_threads(1)
    torch.manual_seed(int(rng.integers(2**31)))
    layers = []
    for before, after, kernel, stride in _CONVOLUTIONS:
        layers += [nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(after), nn.ReLU()]
    layers += [nn.Flatten(), nn.Linear(96 * 4 * 4, 128, bias=False), nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, 10)]
    network = nn.Sequential(*layers).to(memory_format=torch.channels_last)

    def logits(images: Array):  # type: ignore[no-untyped-def]  # torch is optional, so its types are not known
        with torch.autocast("cpu", torch.bfloat16):
            return network((torch.from_numpy(images)[:, None] / 255).to(memory_format=torch.channels_last)).float()

    rounds = max(1, samples // (_BATCH * _ROUND))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=rounds * _ROUND, pct_start=0.15)
    for done in range(rounds):
        drawn = mix(sources, _BATCH * _ROUND, rng)
        for images, labels in zip(
            *(np.array_split(part, _ROUND) for part in (drawn.images, drawn.labels)), strict=True
        ):
            optimizer.zero_grad()
            nn.functional.cross_entropy(logits(images), torch.from_numpy(TARGETS[labels])).backward()
            optimizer.step()
            schedule.step()
        report((done + 1) / rounds)
    network.eval()
    for at in range(0, 3 * len(_CONVOLUTIONS), 3):  # folding each normalisation into its convolution saves time
        network[at], network[at + 1] = nn.utils.fuse_conv_bn_eval(network[at], network[at + 1]), nn.Identity()

    def teach(images: Array) -> Array:
        with torch.no_grad():
            return torch.cat([logits(images[at : at + 256].copy()) for at in range(0, len(images), 256)]).numpy()

    return teach
