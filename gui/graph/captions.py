"""One line, in plain words, on what the graph is showing."""

import math

from backscope.gui.graph.names import class_name, in_notation, layer_name
from backscope.gui.state.passing import Pass
from backscope.gui.state.script import Beat, Move, script
from backscope.gui.state.state import AppState
from backscope.model.network.optimizers import OPTIMIZERS
from backscope.model.numbers import figures, percent, stated


def caption(shown: Pass, position: float, *, is_asking: bool = False, values_hidden: bool = False) -> str:
    if shown.is_blank:
        invitation = "Draw a digit" if shown.signature.reads_digits else "Choose an input"
        return f"{invitation} to send it through. The edges show the weights."
    if is_asking:
        if shown.signature.reads_digits:
            return "Backward needs the right answer: click the digit that you meant, on the right, or type it."
        return "Backward needs the right answer: click the class that you meant, on the right."
    beat, is_over = script(shown.trace.depth)[math.ceil(position)], float(position).is_integer()
    if is_over and not values_hidden and (outcome := _outcome(shown, beat)):
        return outcome
    return _action(shown, beat)


def caption_now(state: AppState) -> str:
    playback = state.playback
    is_asking = playback.awaited is not None and not playback.is_playing
    text = caption(
        state.shown, playback.position, is_asking=is_asking, values_hidden=state.values_hidden or state.awaits_update
    )
    return in_notation(text, state.inspecting.notation)


def _action(shown: Pass, beat: Beat) -> str:
    trace = shown.trace

    def name(layer: int) -> str:
        title = layer_name(layer, trace.depth).lower()
        return title if 0 < layer < trace.depth else f"the {title}"

    match beat.move:
        case Move.INPUT:
            return "The input is ready. The faint edges are the weights that it will meet."
        case Move.SIGNAL:
            activation = trace.network.layer(beat.layer).activation.title
            bias = "" if trace.network.layer(beat.layer).biases is None else " and its bias"
            return f"Each neuron of {name(beat.layer)} adds up its a·w{bias}, then applies {activation}."
        case Move.LOSS:
            rule = " (by the diagonal approximation)" if trace.objective.softmax_derivative == "diagonal" else ""
            return f"Comparing with the target gives each output its δ{rule}."
        case Move.ERROR:
            into = "the gradient of each input" if beat.layer == 1 else f"each δ of {name(beat.layer - 1)}, times f′(z)"
            return f"w·δ flows back from {name(beat.layer)} and adds up into {into}."
        case Move.GRADIENT:
            return f"Each weight into {name(beat.layer)} gets ∂E/∂w = a·δ: what it was fed, times the error."
        case Move.UPDATE:
            assert trace.rule is not None
            if trace.rule.optimizer == "sgd":
                return f"Each weight steps against its gradient: w ← w − α·∂E/∂w, with {stated('α', trace.rule.rate)}."
            optimizer = OPTIMIZERS[trace.rule.optimizer].title
            return f"{optimizer} turns each gradient into a step, with {stated('α', trace.rule.rate)}."


def _outcome(shown: Pass, beat: Beat) -> str | None:
    """What a phase has come to, if `beat` is its last."""
    trace, signature = shown.trace, shown.signature
    if beat == Beat(Move.SIGNAL, trace.depth):
        if shown.answer is None:
            outputs = ", ".join(map(figures, trace.output[shown.sample, :4])) + "…" * (trace.network.sizes[-1] > 4)
            return f"Forward pass done: the output is {outputs}."
        answer = (
            f"{class_name(signature, shown.answer)} comes out highest, at {percent(shown.prediction[shown.answer])}"
        )
        if shown.target in (None, shown.answer):
            return f"Forward pass done: {answer}."
        return f"Forward pass done: {answer}, but the target is {class_name(signature, shown.target or 0)}."
    if beat == Beat(Move.GRADIENT, 1):
        inputs = "pixel" if signature.is_picture else "input"
        return f"Backward pass done: the input now shows how each {inputs} moves the loss."
    if beat.move is Move.UPDATE:
        old, new = trace.loss, trace.update.loss
        moves = "falls" if new < old else "stays" if new == old else "rises"
        change = f"the loss {moves} " + (
            f"at {figures(old, 4)}" if new == old else f"from {figures(old, 4)} to {figures(new, 4)}"
        )
        if shown.is_real_step:
            return f"With this update {change}."
        return f"With this update {change}. (A preview: nothing is changed.)"
    return None
