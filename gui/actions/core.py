"""The actions of the pad, the pass, training and the view."""

from backscope.gui.actions.focus import focus_region
from backscope.gui.actions.spec import Action
from backscope.gui.state.script import Phase
from backscope.gui.state.state import AppState
from backscope.gui.state.teaching import Stage


def _phase(phase: Phase, key: str, tip: str) -> Action:
    return Action(
        f"play_{phase.value}",
        "Pass",
        phase.value.title(),
        tip,
        lambda s: s.playback.play(phase),
        (key,),
        enabled=lambda s: s.playback.can_play(phase),
        checked=lambda s: not s.shown.is_blank and s.playback.beat.phase is phase,
    )


def _theme(name: str, title: str) -> Action:
    return Action(
        f"theme_{name}",
        "View",
        title,
        f"Use the {name} colours",
        lambda s: s.preferences.choose(theme=name),
        checked=lambda s: s.preferences.choices.theme == name,
        starts_group=name == "system",
    )


def _escape(state: AppState) -> None:
    if state.notices.current:
        state.notices.dismiss()
    elif state.handwriting.teaching.stage is not Stage.IDLE:
        state.handwriting.teaching.call_off()
    elif state.jobs.shown:
        state.jobs.cancel_shown()
    elif state.presenting.is_on:
        state.presenting.turn(False)
    else:
        state.selection.select(None)


def _training_title(state: AppState) -> str:
    return "Pause" if state.training.is_running else "Train from scratch" if state.document.is_reader else "Train"


def _has_labels(state: AppState) -> bool:
    return state.timeline.has_targets and state.timeline.signature.task == "classify"


# fmt: off
CORE = (
    Action("undo", "Edit", "Undo", "Take back the last stroke or change", lambda s: s.undo(), ("Ctrl+Z",),
           enabled=lambda s: s.can_undo),
    Action("deselect", "Edit", "Dismiss, cancel or deselect", "Close the notice, stop long work, or drop the selection",
           _escape, ("Esc",)),

    Action("clear_pad", "Input", "Clear the pad", "Empty the pad", lambda s: s.inputs.clear(), ("C", "Del"),
           enabled=lambda s: s.timeline.signature.reads_digits, short="Clear"),
    Action("previous_sample", "Input", "Previous test sample", "Show the previous test sample",
           lambda s: s.browsing.step(-1), ("Shift+S",), enabled=lambda s: s.timeline.data, icon="chevron-left",
           starts_group=True),
    Action("next_sample", "Input", "Next test sample", "Show the next test sample", lambda s: s.browsing.step(1),
           ("S",), enabled=lambda s: s.timeline.data, icon="chevron-right"),
    Action("show_mistake", "Input", "Show a mistake", "Find the next test sample that the network gets wrong",
           lambda s: s.browsing.show_mistake(), ("M",), enabled=_has_labels),

    _phase(Phase.FORWARD, "F", "Send the input through the network"),
    _phase(Phase.BACKWARD, "B", "Send the error back from the target"),
    _phase(Phase.UPDATE, "U", "Show what one update would do to the weights and the loss"),
    Action("toggle_pass", "Pass", lambda s: "Pause the pass" if s.playback.is_playing else "Play the pass",
           "Play or pause the whole pass", lambda s: s.playback.toggle(), ("Space",),
           enabled=lambda s: s.playback.limit, icon=lambda s: "pause" if s.playback.is_playing else "play",
           starts_group=True),
    Action("pass_back", "Pass", "One layer back", "Step the pass one layer back", lambda s: s.playback.step_back(),
           (",",), enabled=lambda s: s.playback.position > 0, icon="step-back"),
    Action("pass_forward", "Pass", "One layer on", "Step the pass one layer on", lambda s: s.playback.step_forward(),
           (".",), enabled=lambda s: s.playback.position < s.playback.limit or s.shown.wants_target,
           icon="step-forward"),

    Action("toggle_training", "Training", _training_title, "Start or pause training", lambda s: s.toggle_training(),
           ("T",), enabled=lambda s: s.document.is_reader or s.training.can_train or s.files.data.is_lacking),
    Action("step_back", "Training", "Step back", "Go back through the run", lambda s: s.training.step_back(), ("[",),
           enabled=lambda s: s.training.can_step_back, icon="chevron-left"),
    Action("step_forward", "Training", "Step forward", "Go on through the run, training if need be",
           lambda s: s.training.step_forward(), ("]",), enabled=lambda s: s.training.can_step_forward,
           icon="chevron-right"),
    Action("rewind", "Training", "Back to the start", "Go back to the same first weights",
           lambda s: s.timeline.seek(0), ("R",), enabled=lambda s: s.timeline.goal > 0, icon="rotate-ccw"),
    Action("new_run", "Training", "New run", "Start again at epoch 0, from the random weights that the seed gives",
           lambda s: s.building.new_run(), ("Ctrl+N",), starts_group=True),
    Action("show_reader", "Training", "Back to the digit reader", "Show the trained digit reader; this run stays open",
           lambda s: s.show_document(s.reader), ("Ctrl+R",), enabled=lambda s: not s.document.is_reader,
           short="Reader"),

    Action("zoom_in", "View", "Zoom in", "Zoom in; the wheel does too", lambda s: s.selection.zoom(1.6), ("+", "=")),
    Action("zoom_out", "View", "Zoom out", "Zoom out", lambda s: s.selection.zoom(1 / 1.6), ("-",)),
    Action("fit", "View", "Fit the network", "Show the whole network. The wheel zooms, and dragging pans",
           lambda s: s.selection.zoom(0), ("Ctrl+0",), icon="scan"),
    Action("next_region", "View", "Next region", "Move the keyboard's focus to the next region of the window",
           lambda s: focus_region(s.window, 1), ("F6",), enabled=lambda s: not s.presenting.is_on, starts_group=True),
    Action("previous_region", "View", "Previous region", "Move the keyboard's focus to the region before",
           lambda s: focus_region(s.window, -1), ("Shift+F6",), enabled=lambda s: not s.presenting.is_on),
    _theme("system", "Theme of the system"),
    _theme("dark", "Dark theme"),
    _theme("light", "Light theme"),
)
# fmt: on
