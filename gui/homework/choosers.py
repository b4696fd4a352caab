"""Asking where a problem or its solution is, or is to go."""

from collections.abc import Callable
from pathlib import Path

from backscope.gui.state.state import AppState
from backscope.gui.widgets.file_chooser import choose_to_open, choose_to_save, file_name

WRITE_UPS = {"Markdown": ".md", "LaTeX": ".tex"}


def choose_problem(state: AppState) -> None:
    choose_to_open(state.window, "Open a problem", {"Problems": (".json",)}, state.files.open, state.files.folder)


def choose_problem_target(state: AppState) -> None:
    def save(path: Path) -> None:
        state.homework.save_file(path)
        state.files.remember(path)

    _choose_target(state, "Save the problem", "Problems", ".json", save)


def choose_write_up(state: AppState, kind: str, *, solved: bool) -> None:
    title, ending = ("Export the worked solution", " solution") if solved else ("Export the question", "")
    _choose_target(
        state, title, kind, ending + WRITE_UPS[kind], lambda path: state.homework.export(path, solved=solved)
    )


def _choose_target(state: AppState, title: str, kind: str, ending: str, write: Callable[[Path], None]) -> None:
    def chosen(path: Path) -> None:
        with state.notices.refusing():
            write(path)

    state.training.pause()
    name = file_name(state.homework.problem().title)
    choose_to_save(state.window, title, kind, state.files.folder / (name + ending), chosen)
