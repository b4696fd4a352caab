"""What a long run's history takes, and how long the worst refinement to an exact step is.

Both runs are really trained, as the window trains them. The reader's size runs on 256 samples, so that 1,000 epochs
are quick; its refinement on all of MNIST is the same gap in epochs, timed on all of MNIST.
"""

import copy
import gc
import time
import tracemalloc

import numpy as np

from backscope.model.data.builtin import mnist
from backscope.model.data.dataset import Dataset
from backscope.model.data.toys import toy
from backscope.model.training.learner import Learner
from backscope.model.training.metrics import marks
from backscope.model.training.progress import train_through
from backscope.model.training.run import Run
from backscope.model.training.settings import Settings, settings_for
from backscope.model.training.threads import blas_threads
from tests.benchmarks.timing import duration

HEADINGS = ("Run", "Checkpoints", "History", "Longest replay")


def held_by(run):
    """The bytes that Python and numpy allocate for a copy of the whole history."""
    gc.collect()
    tracemalloc.start()
    copied = copy.deepcopy(run.segments)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del copied
    return size


def train(title, data, settings, steps):
    """Returns the table's row, and the longest gap between checkpoints, in epochs."""
    run = Run.begin(data, settings)
    branch = run.branches[0]
    segment = run.ready_to_train(branch)
    plan = segment.plan
    for progress in train_through(plan, data, segment.checkpoints[0], marks(plan, 0, steps), interval=0.08):
        run.record(segment, progress)
    kept = branch.checkpoint_steps
    at = int(np.diff(kept).argmax())
    began = time.process_time()
    replayed = run.replay(segment, segment.checkpoints[at], kept[at + 1])
    seconds = time.process_time() - began
    is_exact = replayed.parameters.tobytes() == segment.checkpoints[at + 1].parameters.tobytes()
    assert is_exact
    row = (
        title,
        f"{len(kept)}",
        f"{held_by(run) / 1e6:.1f} MB",
        f"{kept[at + 1] - kept[at]:,} steps in {duration(seconds)}",
    )
    return row, (kept[at + 1] - kept[at]) / plan.steps_per_epoch


def seconds_for(epochs):
    start = Run.begin(mnist(), Settings()).branches[0].tip
    learner = Learner(start.plan, mnist().train, start.checkpoints[0])
    learner.advance(1)
    began = time.process_time()
    learner.advance(start.plan.step_of_epoch(epochs))
    return time.process_time() - began


def measure():
    with blas_threads():
        whole = mnist()
        few = Dataset("MNIST", whole.source, whole.train.head(256), whole.test.head(256), whole.signature)
        row, gap = train("784-128-64-10, Adam, 1,000 epochs", few, Settings(), 2000)
        yield *row[:3], f"{gap:g} epochs of MNIST in {duration(seconds_for(gap))}"
        spiral = toy("spiral")
        yield train("2-8-8-3 on the spiral, a million steps", spiral, settings_for(spiral), 1_000_000)[0]
