"""How well the reader reads: MNIST, unseen writers' strokes, pictures, non-digits, and after lessons.

python -m tests.benchmarks.handwriting [--strokes pendigits-orig.tra.gz] [--pictures FOLDER] [--model FILE]

A picture's name starts with its digit. Every drawing goes through one `pad` function, from strokes between 0 and 1
to ten probabilities, so `measure_drawings` can be given a real pad in place of `model_pad`.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from backscope.assets import READER
from backscope.model.data.builtin import digits8, mnist
from backscope.model.errors import BackscopeError
from backscope.model.files.run_file import load_run
from backscope.model.handwriting.calibration import calibration_error, flagged
from backscope.model.handwriting.lesson import plan_lesson
from backscope.model.handwriting.preparation import PAD_PEN, prepare_picture, shrink_strokes
from backscope.model.handwriting.reader.corpus import split_writers
from backscope.model.handwriting.reader.penmanship import scribble, shake, write_digit, write_number, write_other
from backscope.model.handwriting.strokes import render_strokes, unit_strokes
from backscope.model.handwriting.unipen import read_unipen
from backscope.model.handwriting.verdict import read_digit
from backscope.model.training.threads import blas_threads
from tests.model.handwriting.scenes import SCENES

SEED = 2718  # not the recipe's
PAD_PIXELS = 280


def model_pad(model):
    return lambda strokes: read_digit(model, render_strokes(strokes, dot=PAD_PEN))


def placed(strokes, rng):
    """At a random size and place on the pad, in whole pixels."""
    size = rng.uniform(0.2, 0.9)
    middle = rng.uniform(size / 2 + 0.03, 0.97 - size / 2, 2)
    return [np.rint((line * size + middle) * PAD_PIXELS) / PAD_PIXELS for line in unit_strokes(strokes)]


def wander(rng):
    """A scribble of a kind that the recipe does not make: a pen that turns at random, and is pulled to the middle."""
    place, velocity, points = np.zeros(2), np.zeros(2), []
    for _ in range(rng.integers(40, 160)):
        velocity = 0.93 * velocity - 0.04 * place + rng.standard_normal(2)
        points.append(place := place + velocity)
    return [np.array(points)]


def report_digits(title, probabilities, labels):
    probabilities, labels = np.array(probabilities), np.array(labels)
    right, unsure = probabilities.argmax(axis=1) == labels, flagged(probabilities)
    print(
        f"{title:<44}{right.mean():8.2%} of {len(right):<6} not sure {unsure.mean():6.2%}  "
        f"sure and wrong {np.mean(~right & ~unsure):6.2%}  ECE {calibration_error(probabilities, labels):.2%}"
    )


def report_flagged(title, probabilities):
    print(f"{title:<44}{flagged(np.array(probabilities)).mean():8.2%} of {len(probabilities):<6} flagged")


def measure_drawings(pad, digits, count=1000):
    rng = np.random.default_rng(SEED)
    if digits:
        labels = [digit.label for digit in digits]
        report_digits("Unseen writers", [pad(placed(digit.strokes, rng)) for digit in digits], labels)
        shaky = [pad(placed(shake(unit_strokes(digit.strokes), rng), rng)) for digit in digits]
        report_digits("Unseen writers, with a mouse's tremor", shaky, labels)
    labels = np.arange(count) % 10
    report_digits("Synthetic styles, new seed", [pad(placed(write_digit(n, rng), rng)) for n in labels], labels)
    makers = {
        "Scribbles, a kind not trained on": wander,
        "Scribbles, new seed": scribble,
        "Letters and signs, new seed": write_other,
        "Two or three digits, new seed": write_number,
    }
    for title, make in makers.items():
        report_flagged(title, [pad(placed(make(rng), rng)) for _ in range(count)])
    report_flagged("Dots", [pad([rng.uniform(0.1, 0.9, 2) + rng.normal(0, 0.004, (3, 2))]) for _ in range(100)])


def read_picture(model, source):
    """A picture that is refused or found blank gets no probability for any digit, and so counts as wrong."""
    try:
        image = prepare_picture(source).image
    except BackscopeError:
        image = None
    return np.zeros(10) if image is None else read_digit(model, image)


def report_pictures(title, model, sources, labels):
    start = time.process_time()
    found = np.array([read_picture(model, source) for source in sources])
    each = (time.process_time() - start) / len(found)
    right = (found.argmax(axis=1) == labels) & found.any(axis=1)
    wrong = np.mean(~right & ~flagged(found))
    print(f"{title:<44}{right.mean():8.2%} of {len(right):<6} sure and wrong {wrong:6.2%}  {1000 * each:.0f} ms each")


def printed(letter):
    picture = Image.new("L", (120, 120), 255)
    ImageDraw.Draw(picture).text((60, 60), letter, 0, ImageFont.load_default(70), "mm")
    return np.asarray(picture)


def measure_pictures(model, folder, digits):
    if folder:
        paths = sorted(path for path in folder.iterdir() if path.name[0].isdigit())
        report_pictures("People's pictures", model, paths, [int(path.name[0]) for path in paths])
    small = digits8().test
    enlarged = [Image.fromarray(np.pad(row.reshape(8, 8), 2) * 15).resize((72, 72)) for row in small.inputs]
    report_pictures("UCI 8×8 digits, enlarged", model, map(np.asarray, enlarged), small.targets)
    rng = np.random.default_rng(SEED)
    for title, scene in SCENES.items() if digits else ():
        chosen = [digits[number] for number in rng.choice(len(digits), 40, replace=False)]
        sources = [scene(digit.strokes, rng) for digit in chosen]
        report_pictures(f"Made-up picture: {title}", model, sources, [digit.label for digit in chosen])
    for title, letters in {
        "unlike a digit": "ACEFHKLMNPRUVWXacdefhkmnprtuvwx",
        "like one": "BDGIJOQSTYZbgijloqsyz",
    }.items():
        report_flagged(f"Printed letters {title}", [read_picture(model, printed(letter)) for letter in letters])


def measure_lessons(model, digits, trials=20, lessons=5):
    """Lessons in a row, on drawings that the reader misreads and on clear ones given a false label."""
    rng, test = np.random.default_rng(SEED), mnist().test
    drawn = [(render_strokes(digit.strokes), digit.label) for digit in digits]
    drawn += [(render_strokes(write_digit(n % 10, rng)), n % 10) for n in range(4000)]
    kinds = {
        "misread drawings": [(image, label) for image, label in drawn if read_digit(model, image).argmax() != label],
        "false labels": [(image, (label + int(rng.integers(1, 10))) % 10) for image, label in drawn[:200]],
    }
    for title, cases in kinds.items():
        accuracies, learnt = np.zeros((trials, lessons)), []
        for trial in range(trials):
            taught = model
            for turn, number in enumerate(rng.choice(len(cases), lessons, replace=False)):
                lesson = plan_lesson(taught, *cases[number])
                taught = lesson.model
                learnt.append(lesson.learnt and lesson.verdict.sure)
                accuracies[trial, turn] = np.mean(taught.predict(test.inputs).argmax(axis=1) == test.targets)
        after = [f"after {n}: {np.median(accuracies[:, n - 1]):.2%} ({accuracies[:, n - 1].min():.2%})" for n in (1, 5)]
        print(f"Lessons on {title}: {np.mean(learnt):.0%} learnt; MNIST median (worst) {', '.join(after)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", type=Path, default=READER)
    parser.add_argument("--strokes", type=Path)
    parser.add_argument("--pictures", type=Path)
    arguments = parser.parse_args()
    blas_threads()
    model, test, rng = load_run(arguments.model)[0].model, mnist().test, np.random.default_rng(SEED)
    digits = split_writers(read_unipen(arguments.strokes))[2] if arguments.strokes else []
    report_digits("MNIST test", model.predict(test.inputs), test.targets)
    measure_drawings(model_pad(model), digits)
    if digits:
        shrunk = [read_digit(model, shrink_strokes(placed(digit.strokes, rng))) for digit in digits]
        report_digits("Unseen writers, unprepared", shrunk, [digit.label for digit in digits])
    measure_pictures(model, arguments.pictures, digits)
    measure_lessons(model, digits)


if __name__ == "__main__":
    main()
