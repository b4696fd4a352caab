"""An MNIST epoch in Backscope, PyTorch and scikit-learn, side by side. Each peer gets its best thread count."""

import os
import statistics
import time
import warnings

import numpy as np
from threadpoolctl import threadpool_limits

from backscope.model.data.builtin import mnist
from backscope.model.training.run import Run
from backscope.model.training.settings import Settings
from backscope.model.training.training import train_run
from tests.benchmarks.timing import seconds

HEADINGS = ("Work", "Backscope", "Fastest peer", "Ratio", "Target")
CASES = [
    ((16, 16), 32, {"sgd": 4, "adam": 4}),
    ((128, 64), 64, {"sgd": 2, "adam": 2}),
    ((512, 256), 128, {"sgd": 1, "adam": 1.3}),
]
RATES = {"sgd": 0.05, "adam": 0.001}
EPOCHS = 7


def backscope(hidden, batch, optimizer):
    settings = Settings(hidden=hidden, batch_size=batch, optimizer=optimizer, lr=RATES[optimizer], schedule="constant")
    run = Run.begin(mnist(), settings)
    while True:
        (progress,) = train_run(run, run.branches[0], 1, early=False)
        yield progress.seconds


def pytorch(hidden, batch, optimizer, threads, x, y):
    """The data is already a float tensor, and there is no DataLoader: PyTorch at its quickest."""
    import torch
    from torch import nn

    x, y = torch.from_numpy(x), torch.from_numpy(y)
    net = nn.Sequential(nn.Linear(784, hidden[0]), nn.ReLU(), nn.Linear(*hidden), nn.ReLU(), nn.Linear(hidden[1], 10))
    rule = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[optimizer](net.parameters(), RATES[optimizer], fused=True)

    def epoch():
        for rows in torch.randperm(len(x)).split(batch):
            rule.zero_grad()
            nn.functional.cross_entropy(net(x.index_select(0, rows)), y.index_select(0, rows)).backward()
            rule.step()

    while True:
        torch.set_num_threads(threads)
        yield seconds(epoch)


def scikit_learn(hidden, batch, optimizer, threads, x, y):
    from sklearn.neural_network import MLPClassifier

    net = MLPClassifier(
        hidden,
        solver=optimizer,
        batch_size=batch,
        learning_rate_init=RATES[optimizer],
        alpha=0,
        momentum=0,
        nesterovs_momentum=False,
    )
    while True:
        with threadpool_limits(threads, "blas"), warnings.catch_warnings(action="ignore"):
            taken = seconds(lambda: net.partial_fit(x, y, classes=np.arange(10)))
        yield taken


def in_turns(trainers):
    """Each one's median epoch. They take turns, so that a slow spell of the machine falls on all alike."""
    times = {name: [] for name in trainers}
    for _ in range(EPOCHS):
        for name, epochs in trainers.items():
            time.sleep(0.2)  # until the threads of the one before have stopped spinning
            times[name].append(next(epochs))
    return {name: statistics.median(each) for name, each in times.items()}


def measure():
    x, y = mnist().train.inputs.astype(np.float32) / 255, mnist().train.targets.astype(np.int64)
    counts = sorted({1, 2, os.cpu_count()})
    for hidden, batch, targets in CASES:
        for optimizer, target in targets.items():
            trainers = {
                f"{name}, {threads} thread{'s' * (threads > 1)}": peer(hidden, batch, optimizer, threads, x, y)
                for name, peer in (("PyTorch", pytorch), ("scikit-learn", scikit_learn))
                for threads in counts
            }
            peers = in_turns(trainers | {"ours": backscope(hidden, batch, optimizer)})
            ours = peers.pop("ours")
            best = min(peers, key=peers.get)
            work = f"MNIST epoch, {hidden[0]}-{hidden[1]}, batch {batch}, {optimizer}"
            yield (
                work,
                f"{ours * 1000:.0f} ms",
                f"{peers[best] * 1000:.0f} ms ({best})",
                f"{peers[best] / ours:.1f}×",
                f"{target}×",
            )
