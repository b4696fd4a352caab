"""Write a network, a run, a figure of the graph or an animation, in the format that OUT's ending names."""

import argparse
import re
from dataclasses import fields, replace
from functools import partial
from typing import TYPE_CHECKING

from backscope.assets import READER
from backscope.gui.export.options import FILMS, STILLS, USUAL_SIZE, Options, picture_formats
from backscope.gui.state.script import Phase, span
from backscope.model.commands import export
from backscope.model.errors import BackscopeError
from backscope.model.exchange.exporting import FORMATS, Format, format_of
from backscope.model.exchange.subject import Subject

if TYPE_CHECKING:
    from backscope.gui.export.shot import Shot

_FOR_FILMS = ("time_lapse", "fps", "speed")
_FOR_PICTURES = ("size", "scale", "theme", "caption", "sample", "neuron", "phase", "position")


def configure(parser: argparse.ArgumentParser) -> None:
    export.configure(parser, _formats(argparse.Namespace()))
    add = parser.add_argument_group("pictures and animations").add_argument
    size_help = "the room to lay the figure out in; {}x{}, or more if weight labels need it".format(*USUAL_SIZE)
    add("--size", metavar="WxH", type=partial(_two_numbers, "900x540"), help=size_help)
    add("--scale", metavar="X", type=float, help="pixels for each unit of the size; 2 for .png and 1 for the rest")
    add("--theme", type=str.lower, choices=("dark", "light"), help="dark if left out")
    add("--no-caption", dest="caption", action="store_const", const=False, help="leave out the line under the graph")
    add("--sample", metavar="N", type=int, help="the test sample, from 1; the input that the run opens on if left out")
    add("--neuron", metavar="LAYER,N", type=partial(_two_numbers, "1,3"), help="light one neuron; the input is layer 0")
    phases = ("input", *(phase.value for phase in Phase))
    add("--phase", type=str.lower, choices=phases, help="show the end of this phase, or animate the pass up to there")
    add("--position", metavar="X", type=float, help="in place of --phase: the number of beats into the pass")
    add = parser.add_argument_group("animations").add_argument
    add("--time-lapse", action="store_const", const=True, help="animate the training in place of the pass")
    add("--fps", metavar="N", type=int, help=f"frames a second of the pass; {Options.fps} if left out")
    add("--speed", metavar="X", type=float, help="2 is twice as fast")


def execute(arguments: argparse.Namespace) -> int:
    formats, ending = _formats(arguments), arguments.out.suffix.lower()
    format_of(arguments.out, formats)
    for names, endings in ((_FOR_FILMS, FILMS), (_FOR_PICTURES, STILLS | FILMS)):
        if ending not in endings and (given := [name for name in names if getattr(arguments, name) is not None]):
            option = given[0].replace("caption", "no_caption").replace("_", "-")
            raise BackscopeError(f"{arguments.out}: --{option} is only for {', '.join(endings)}")
    if arguments.phase and arguments.position is not None:
        raise BackscopeError("give --phase or --position, not both")
    return export.execute(arguments, formats)


def _formats(arguments: argparse.Namespace) -> dict[str, Format]:
    return FORMATS | picture_formats(partial(_shot, arguments), partial(_options, arguments))


def _options(arguments: argparse.Namespace) -> Options:
    given = {field.name: getattr(arguments, field.name) for field in fields(Options)}
    return Options(**{name: value for name, value in given.items() if value is not None})


def _shot(arguments: argparse.Namespace, subject: Subject) -> "Shot":
    from PySide6.QtWidgets import QApplication

    from backscope.gui.export.shot import Shot
    from backscope.gui.state.selection import Neuron, exists
    from backscope.gui.state.state import PLAIN_RATE

    if QApplication.instance() is None:  # fonts need one; a desktop's theme plug-in would look for a display
        QApplication(["backscope", "-platform", "offscreen", "-platformtheme", "offscreen"])
    is_reader = arguments.model == READER and arguments.preset is None
    shot = Shot.of(
        subject, None if arguments.sample is None else arguments.sample - 1, PLAIN_RATE if is_reader else None
    )
    network, position = shot.shown.trace.network, arguments.position
    if arguments.phase:
        position = 0 if arguments.phase == "input" else span(Phase(arguments.phase), network.depth)[1]
    if position is not None:
        shot = replace(shot.at(position), until=max(round(position), 1))
    if arguments.neuron:
        layer, number = arguments.neuron
        shot = replace(shot, focus=(neuron := Neuron(layer, number - 1)))
        if number < 1 or not exists(neuron, network.architecture):
            sizes = ", ".join(map(str, network.sizes))
            raise BackscopeError(f"layer {layer} has no neuron {number}; layers 0 to {network.depth} have {sizes}")
    return shot


def _two_numbers(example: str, text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[x×,:]\s*(\d{1,9})\s*", text, re.IGNORECASE)):
        raise argparse.ArgumentTypeError(f"{text!r} is not two whole numbers, as in {example}")
    return int(match[1]), int(match[2])
