"""The actions of homework."""

from backscope.gui.actions.spec import Action, page_action
from backscope.gui.homework.files import WRITE_UPS, choose_problem, choose_problem_target, choose_write_up
from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState


def _new(state: AppState) -> None:
    from backscope.gui.homework.dialog import new_problem

    new_problem(state)


def _edit(state: AppState) -> None:
    from backscope.gui.homework.dialog import edit_problem

    edit_problem(state)


def _step(state: AppState, by: int) -> None:
    if state.side.page is Page.STEPS:
        state.homework.step(by)
    else:
        state.side.show(Page.STEPS)


def _copy(state: AppState, *, in_latex: bool) -> None:
    from backscope.gui.inspector.clipboard import copy_formula

    if (formula := state.homework.formula) is not None:
        copy_formula(state, formula, in_latex=in_latex)


def _can_step(state: AppState) -> bool:
    return state.homework.can_step


def _is_a_problem(state: AppState) -> bool:
    return _can_step(state) or (state.timeline.data is not None and state.timeline.data.is_carried)


def _write_up(kind: str, *, solved: bool) -> Action:
    what = "solution" if solved else "question"
    return Action(
        f"export_{what}_{kind.lower()}",
        "Problem",
        f"Export the {what} as {kind}…",
        "Write the problem with every step worked out" if solved else "Write the problem without its solution",
        lambda s: choose_write_up(s, kind, solved=solved),
        enabled=_is_a_problem,
    )


def _has_room(state: AppState, by: int) -> bool:
    """The solution is made only for the page that shows it."""
    if state.side.page is not Page.STEPS:
        return _can_step(state)
    return 0 <= state.homework.index + by < len(state.homework.solution or ())


# fmt: off
HOMEWORK: tuple[Action, ...] = (
    Action("new_problem", "Problem", "New problem…", "Type or paste a homework problem, or make one from a seed", _new,
           ("Ctrl+Shift+N",), on_bar=True, starts_group=True),
    Action("open_problem", "Problem", "Open a problem…", "Open a problem file", choose_problem),
    Action("edit_problem", "Problem", "Edit the problem…", "Change the numbers on show in the problem's grids", _edit,
           ("Ctrl+Shift+M",), enabled=_is_a_problem, starts_group=True),
    Action("save_problem", "Problem", "Save the problem…", "Save the network and samples on show as a problem file",
           choose_problem_target, enabled=_is_a_problem),
    *(_write_up(kind, solved=solved) for solved in (True, False) for kind in WRITE_UPS),
    Action("copy_step", "Edit", "Copy the step", "Copy the current step as text",
           lambda s: _copy(s, in_latex=False), enabled=_can_step),
    Action("copy_step_latex", "Edit", "Copy the step as LaTeX", "Copy the current step as LaTeX",
           lambda s: _copy(s, in_latex=True), enabled=_can_step),
    Action("check_answers", "Problem", lambda s: "Show the values" if s.values_hidden else "Check my answers",
           "Hide every value and type your own for any step, or show them again",
           lambda s: s.homework.check(not s.values_hidden), ("Ctrl+Shift+A",),
           enabled=lambda s: s.values_hidden or _can_step(s), starts_group=True),
    Action("forget_answers", "Problem", "Clear my answers", "Take back every answer to this problem",
           lambda s: s.homework.forget_answers(), enabled=lambda s: s.values_hidden and s.homework.has_answers),
    page_action("show_steps", Page.STEPS, "Steps", "Work through the pass one operation at a time", "W",
                lambda s: s.homework.is_small),
    Action("previous_step", "Pass", "One operation back", "Go back to the step before", lambda s: _step(s, -1),
           ("Shift+N",), enabled=lambda s: _has_room(s, -1), short="Back", starts_group=True),
    Action("next_step", "Pass", "One operation on", "Go on to the next step", lambda s: _step(s, 1), ("N",),
           enabled=lambda s: _has_room(s, 1), short="Next"),
)
# fmt: on
