"""The recipe of the shipped reader: gather the sources, train a teacher, label a pool, and train the reader on it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np

from backscope.model.arrays import Report, frozen
from backscope.model.data.builtin import mnist
from backscope.model.data.dataset import Dataset, Split
from backscope.model.errors import BackscopeError
from backscope.model.files.manifest import View
from backscope.model.handwriting.frame import SIDE
from backscope.model.handwriting.reader import corpus
from backscope.model.handwriting.reader.corpus import Samples, Source
from backscope.model.handwriting.reader.pool import Pool
from backscope.model.handwriting.reader.student import Basis, Student
from backscope.model.handwriting.reader.teacher import Teacher
from backscope.model.handwriting.unipen import PenDigit
from backscope.model.handwriting.verdict import SURE
from backscope.model.network.model import Model
from backscope.model.network.network import Network
from backscope.model.training.learner import Checkpoint
from backscope.model.training.metrics import Score, measure, score
from backscope.model.training.plan import Plan
from backscope.model.training.run import Branch, Run
from backscope.model.training.segment import Segment
from backscope.model.training.settings import Settings

ABOUT = (
    "Trained on distorted MNIST digits, pen strokes and non-digits, each labelled by a larger network. "
    "The charts show its loss and accuracy on plain MNIST."
)
FINGERPRINT = "made by `backscope retrain`, whose samples are not kept, so it cannot be replayed"
_HELD_OUT = 12  # every twelfth of MNIST's training digits is for validation
_ROUNDS = 12
_KEPT_BATCHES, _KEPT_EPOCHS = (0, 1, 2, 5, 10, 20, 50, 100), (1, 2, 3, 5, 10, 30, 100, 300, 700)

Stage = Callable[[str], AbstractContextManager[Report]]
"""Given its title, a stage of the work to report progress in."""


@dataclass(frozen=True)
class Recipe:
    """How much of everything. An epoch is as many samples as MNIST has to train on, drawn from the pool."""

    drawings: int = 240_000
    teacher_samples: int = 2_000_000
    pool: int = 5_500_000
    epochs: int = 1500
    seed: int = 0

    def scaled(self, effort: float) -> "Recipe":
        sizes = (max(1000, round(size * effort)) for size in (self.drawings, self.teacher_samples, self.pool))
        drawings, teacher_samples, pool = sizes
        return Recipe(drawings, teacher_samples, pool, max(1, round(self.epochs * effort)), self.seed)


@dataclass(frozen=True)
class Outcome:
    run: Run
    digits: Score
    strokes: Score
    """The chosen weights on the validation digits of MNIST, and on the validation writers."""


def make_reader(
    pen_digits: Sequence[PenDigit],
    recipe: Recipe,
    train_teacher: Callable[[Sequence[Source], int, np.random.Generator, Report], Teacher],
    stage: Stage,
) -> Outcome:
    """Only the charts' test figures come from MNIST's test set, and nothing comes from the test writers."""
    rng, data = np.random.default_rng(recipe.seed), mnist()
    written, unseen, _ = corpus.split_writers(pen_digits)
    if not written or not unseen:
        raise BackscopeError("the strokes need writers to train on and to validate with, such as numbers 1 and 3")
    assert data.train.targets is not None
    held = np.arange(len(data.train)) % _HELD_OUT == 0
    known = Samples(data.train.inputs[~held].reshape(-1, SIDE, SIDE), data.train.targets[~held])
    with stage("Writing") as report:
        sources = _sources(known, written, recipe.drawings, rng, report)
    with stage("Teacher") as report:
        teacher = train_teacher(sources, recipe.teacher_samples, rng, report)
    basis = Basis.of(corpus.mix(sources, min(recipe.pool, 60_000), rng).images)
    pool = Pool(sources, teacher, basis, recipe.pool)
    strokes = corpus.as_written(unseen)
    validation = [Split(data.train.inputs[held], data.train.targets[held]), Split(strokes.images, strokes.labels)]
    settings = Settings(lr=0.008, batch_size=500, epochs=recipe.epochs, horizon=recipe.epochs, seed=recipe.seed)
    plan = Plan(settings.architecture(data.signature), data.signature, settings, len(known.labels))
    charted = Dataset(data.title, data.source, Split(data.train.inputs[~held], known.labels), data.test, data.signature)
    with stage("Reader") as report:
        networks = _train(Student(plan, basis), pool, recipe.pool, rng, report)
    both = Split(
        np.concatenate([data.train.inputs[held], strokes.images.reshape(-1, SIDE**2)]),
        np.concatenate([data.train.targets[held], strokes.labels]),
    )
    segment = _history(plan, networks, charted, both)
    run = Run("Digit reader", [Branch("Main", segment)], data.source, data, ABOUT)
    return Outcome(run, *(score(run.model, split, settings.loss) for split in validation))


def opening_view(run: Run) -> View:
    """The first screen: of the test digits that it reads rightly and just surely, the one with the strongest rival."""
    result = score(run.model, run.require_data().test, "cross-entropy")
    rival, best = np.sort(result.predictions)[:, -2:].T
    return View(sample=int((rival * ((result.answers == result.labels) & (best >= SURE))).argmax()))


def _sources(
    known: Samples, written: Sequence[PenDigit], drawings: int, rng: np.random.Generator, report: Report
) -> list[Source]:
    sources = [Source(known, 0.67, (0, 0.5, 0.6, 0.8, 0.9, 1, 1, 1.1, 1.2, 1.3, 1.4, 1.6))]
    sources.append(Source(corpus.rewritten(written, drawings // 4, rng), 0.1, (0, 0.6, 1)))
    report(0.25)
    sources.append(Source(corpus.synthetic(drawings // 2, rng), 0.14, (0, 0.6, 1)))
    report(0.75)
    return [*sources, Source(corpus.non_digits(drawings // 4, rng), 0.09, (0, 0.6, 1))]


def _train(student: Student, pool: Pool, size: int, rng: np.random.Generator, report: Report) -> dict[int, Network]:
    """The network at each step that is kept, charted or may end the run."""
    plan, epochs = student.plan, student.plan.settings.epochs
    marked = (*_KEPT_EPOCHS, *np.geomspace(1, epochs, 50), *np.linspace(0, epochs, 51), *_endings(epochs))
    marks = {*_KEPT_BATCHES, *(plan.step_of_epoch(round(epoch)) for epoch in marked)}
    networks = {0: student.network}
    for done, end in enumerate(np.linspace(0, plan.step_of_epoch(epochs), _ROUNDS + 1)[1:]):
        if done:
            pool.review(student.logits, rng)
        # A quarter of the pool is there from the start, and all of it for the last third of the training.
        pool.grow(round(size * min(1, 0.25 + 0.75 * done / (_ROUNDS * 2 / 3))), rng)
        while student.step < end:
            student.learn(*pool.batch(plan.batch_size, rng))
            if student.step in marks:
                networks[student.step] = student.network
        report((done + 1) / _ROUNDS)
    return networks


def _endings(epochs: int) -> list[int]:
    return [round(epoch) for epoch in np.linspace(0.95 * epochs, epochs, 16)]


def _history(plan: Plan, networks: dict[int, Network], charted: Dataset, validation: Split) -> Segment:
    """The run up to whichever of its last epochs has the least validation loss."""
    models = {
        step: Model(networks[step], plan.signature) for step in map(plan.step_of_epoch, _endings(plan.settings.epochs))
    }
    last = min(models, key=lambda step: score(models[step], validation, plan.settings.loss).loss)
    networks = {step: network for step, network in networks.items() if step <= last}
    kept = sorted({*_KEPT_BATCHES, *map(plan.step_of_epoch, _KEPT_EPOCHS), last} & networks.keys())
    checkpoints = [Checkpoint(step, frozen(networks[step].parameters)) for step in kept]
    metrics = [measure(plan, network, step, charted) for step, network in networks.items()]
    return Segment(plan, checkpoints, fingerprint=FINGERPRINT, metrics=metrics)
