"""The actions of the inspector."""

from backscope.gui.actions.spec import Action
from backscope.gui.state.inspecting import DIGITS, Tab
from backscope.gui.state.selection import Edge
from backscope.gui.state.state import AppState


def _notation(name: str, tip: str) -> Action:
    return Action(
        f"{name}_notation",
        "View",
        f"{name.title()} notation",
        tip,
        lambda s: s.inspecting.set_notation(name),
        checked=lambda s: s.inspecting.notation == name,
        starts_group=name == "column",
    )


def _digits(name: str, by: int, key: str) -> Action:
    return Action(
        f"{name}_digits",
        "View",
        lambda s: f"{name.title()} digits" + (f" (now {s.inspecting.digits})" if by > 0 else ""),
        f"Show {name} significant figures",
        lambda s: s.inspecting.set_digits(s.inspecting.digits + by),
        (key,),
        enabled=lambda s: s.inspecting.digits + by in DIGITS,
    )


def _copy(state: AppState, *, in_latex: bool) -> None:
    from backscope.gui.inspector.clipboard import copy_all

    copy_all(state, in_latex=in_latex)


def _derive(state: AppState) -> None:
    if isinstance(state.inspecting.part, Edge):
        state.inspecting.step_derivation(1)
    else:
        state.inspecting.examine_weight(Tab.DERIVATION)


def _is_deriving(state: AppState) -> bool:
    return state.inspecting.tab is Tab.DERIVATION


def _can_derive(state: AppState) -> bool:
    inspecting = state.inspecting
    return inspecting.can_check and not (_is_deriving(state) and inspecting.move + 1 >= inspecting.move_count)


# fmt: off
INSPECTING = (
    Action("edit_parameter", "Edit", "Edit the weight or bias", "Type another value for the selected weight or bias",
           lambda s: s.inspecting.ask_to_edit(), ("F2",), enabled=lambda s: s.inspecting.parameter, starts_group=True),
    Action("switch_neuron", "Edit", lambda s: "Switch it on" if s.inspecting.is_switched_off else "Switch it off",
           "Hold the selected hidden neuron's activation at 0, or let it go again",
           lambda s: s.inspecting.switch_neuron(), ("O",), enabled=lambda s: s.inspecting.hidden_neuron),
    Action("undo_edit", "Edit", "Undo the change to the network", "Take back the last change to the network",
           lambda s: s.inspecting.undo_edit(), enabled=lambda s: s.timeline.last_change, icon="undo-2"),
    Action("copy_arithmetic", "Edit", "Copy the arithmetic as text",
           "Copy all that the inspector shows. A right click there copies one formula or value",
           lambda s: _copy(s, in_latex=False), starts_group=True),
    Action("copy_arithmetic_latex", "Edit", "Copy the arithmetic as LaTeX", "Copy all that it shows, as LaTeX",
           lambda s: _copy(s, in_latex=True)),

    Action("check_gradient", "Pass", "Check the gradient",
           "Set backpropagation beside a finite difference, for the selected weight or the steepest one",
           lambda s: s.inspecting.examine_weight(Tab.CHECK), ("G",), enabled=lambda s: s.inspecting.can_check,
           starts_group=True),
    Action("next_move", "Pass", lambda s: "Next move" if _is_deriving(s) else "Derive the gradient",
           "Derive the selected weight's gradient, move by move", _derive, ("D",), enabled=_can_derive),
    Action("previous_move", "Pass", "Previous move", "Go one move back in the derivation",
           lambda s: s.inspecting.step_derivation(-1), ("Shift+D",),
           enabled=lambda s: s.inspecting.move and _is_deriving(s), icon="chevron-left"),

    _notation("column", "Activations are columns: a = f(Wᵀa + b)"),
    _notation("row", "Activations are rows: l = f(l w + b)"),
    _digits("more", 1, "Alt+."),
    _digits("fewer", -1, "Alt+,"),
    Action("widen_inspector", "View", lambda s: "Narrow inspector" if s.inspecting.is_wide else "Wide inspector",
           "Give the inspector room for matrices, or take that back", lambda s: s.inspecting.toggle_width(), ("I",),
           icon=lambda s: "chevrons-right" if s.inspecting.is_wide else "chevrons-left"),
    Action("inspect_back", "View", "Back to the last selection", "Go back to what was selected before",
           lambda s: s.inspecting.go_back(), ("Alt+Left",), enabled=lambda s: s.selection.part, icon="arrow-left"),
)
# fmt: on
