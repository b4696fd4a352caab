import os
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QRectF

from backscope.gui.theme.colours import DARK, LIGHT, channels
from backscope.gui.theme.type import MEDIUM, text_width
from backscope.model.files.run_file import load_run

SVG = "{http://www.w3.org/2000/svg}"
SMALL = ("--size", "480x320")


@pytest.fixture
def export(qapp, backscope, tmp_path):
    def run(name, *words):
        outcome = backscope("export", tmp_path / name, *words)
        assert outcome.status == 0, outcome.err
        return tmp_path / name

    return run


def pixels(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGB"), int)


def frames(path):
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        return [(np.array(each.convert("RGB"), int), each.info["duration"]) for each in ImageSequence.Iterator(image)]


def texts(path):
    return [each.text for each in ElementTree.parse(path).iter(f"{SVG}text")]


def test_a_picture_needs_no_display(tmp_path):
    broken = {"DISPLAY": "nonsense", "QT_QPA_PLATFORM": "xcb", "QT_QPA_PLATFORMTHEME": "gtk3"}
    code = "import sys; from backscope.gui.entry import main; sys.exit(main())"
    words = [sys.executable, "-c", code, "export", tmp_path / "a.PNG"]
    done = subprocess.run(words, env=os.environ | broken, capture_output=True, check=True)
    image = pixels(tmp_path / "a.PNG")
    assert done.stderr == b"" and image.shape == (1080, 1800, 3)
    assert (image == channels(DARK.forward.positive)).all(axis=2).sum() > 1000


def test_size_scale_theme_and_phase(export):
    image = pixels(export("a.png", "--size", "600×400", "--scale", 1.5, "--theme", "Light", "--phase", "backward"))
    assert image.shape == (600, 900, 3) and (image[-1, -1] == channels(LIGHT.background)).all()
    assert (image == channels(LIGHT.gradient.positive)).all(axis=2).any()


def test_a_small_network_is_all_vectors_with_its_weights_and_gradients(export):
    path = export("a.svg", "--preset", "mazur", "--phase", "backward")
    assert not list(ElementTree.parse(path).iter(f"{SVG}image"))
    assert {"0.15", "0.2", "0.25", "0.3", "0.4", "0.45", "0.5", "0.55", "0.0822"} <= set(texts(path))
    assert "Backward pass done" in texts(path)[-1]
    assert not any("pass done" in text for text in texts(export("b.svg", "--preset", "mazur", "--no-caption")))


def test_the_figure_grows_until_every_weight_has_a_label_of_its_own(export, backscope, tmp_path):
    weights = (np.arange(101, 101 + 2 * 49) * 2 + 1).reshape(2, 7, 7) / 1000
    problem = tmp_path / "p.json"
    problem.write_text(f'{{"inputs": [{[1] * 7}], "weights": {weights.tolist()}, "activations": ["tanh", "linear"]}}')
    boxes = {}
    for each in ElementTree.parse(export("a.svg", "--model", problem, "--phase", "input")).iter(f"{SVG}text"):
        size = int(each.get("font-size"))
        boxes[each.text] = QRectF(float(each.get("x")), float(each.get("y")), text_width(each.text, size, MEDIUM), size)
    labels = [boxes[f"{weight:g}"] for weight in weights.ravel()]
    assert not any(one.intersects(other) for one, other in combinations(labels, 2))
    assert "with no target" in backscope("export", tmp_path / "b.svg", "--model", problem, "--phase", "backward").err


def test_names_from_a_table_stay_text(export, backscope, tmp_path):
    rows = [f"{n},{n % 3},{n % 5},{'<b>&' if n % 2 else 'a' + chr(1) + 'b'}" for n in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(["<i>,&lt;,c,kind", *rows]))
    words = ("--data", tmp_path / "t.csv", "--target", "kind", "--hidden", 2, "--epochs", 1)
    assert backscope("train", *words, "--out", tmp_path / "t.backscope").status == 0
    written = texts(export("a.svg", "--model", tmp_path / "t.backscope", "--data", tmp_path / "t.csv"))
    assert {"<i>", "&lt;", "<b>&"} <= set(written)


@pytest.mark.parametrize("ending", [".gif", ".webp"])
def test_an_animation_rests_on_the_pictures_of_the_pass(export, ending):
    words = ("--preset", "mazur", *SMALL, "--fps", 5)
    film = frames(export(f"a{ending}", *words))
    forward = frames(export(f"b{ending}", *words, "--phase", "forward", "--speed", 2))
    assert len(film) > 3 * len(forward) > 9 and min(duration for _, duration in film) >= 20
    assert film[-1][1] == 2600 and forward[-1][1] == 1300
    # Without a caption, a still and an animation have the same layout.
    last = frames(export(f"c{ending}", *words, "--no-caption"))[-1][0]
    ends = [
        pixels(export("a.png", "--preset", "mazur", *SMALL, "--scale", 1, "--no-caption", "--phase", phase))
        for phase in ("update", "backward")
    ]
    assert (np.abs(last - ends[0]) > 60).mean() < 0.001 and (np.abs(last - ends[1]) > 60).mean() > 0.01


def test_a_time_lapse_has_a_frame_for_each_checkpoint(export, backscope, tmp_path):
    backscope("train", "--data", "moons", "--hidden", 3, "--epochs", 3, "--out", tmp_path / "m.backscope")
    film = frames(export("a.gif", "--model", tmp_path / "m.backscope", "--time-lapse", *SMALL))
    assert len(film) == len(load_run(tmp_path / "m.backscope")[0].branches[0].checkpoint_steps) > 3
    assert all((one[0][-66:] != other[0][-66:]).any() for one, other in combinations(film, 2))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("a.png --size 4000x4000 --scale 3", "pixels are more than the limit"),
        ("a.gif --scale 5", "pixels in a frame"),
        ("a.png --size 10x10", "the width must be from 480"),
        ("a.png --size big", "not two whole numbers"),
        ("a.png --scale nan", "the scale must be"),
        ("a.png --scale 0", "the scale must be"),
        ("a.png --sample 0", "test samples 1 to 10,000"),
        ("a.png --neuron 9,1", "has no neuron"),
        ("a.png --time-lapse", "--time-lapse is only for .gif, .webp"),
        ("a.onnx --no-caption", "--no-caption is only for"),
        ("a.png --preset mazur --position 9", "positions 0 to 8, not 9"),
        ("a.gif --preset xor --time-lapse", "has not been trained"),
        ("a.png --preset xor --model m.npz", "not both"),
        ("a.jpg", ".png"),
    ],
)
def test_a_refusal_is_one_line_and_leaves_the_old_file(qapp, backscope, tmp_path, words, cause):
    name, *options = words.split()
    (path := tmp_path / name).write_text("old")
    outcome = backscope("export", path, *options)
    assert outcome.status and cause in outcome.err and outcome.err.count("\n") == 1
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
