"""Opening and saving a problem, and writing it up, each with its file chooser."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from backscope.gui.state.state import AppState
from backscope.gui.widgets.file_chooser import choose_to_open, choose_to_save, file_name
from backscope.model.arrays import Report
from backscope.model.errors import BackscopeError
from backscope.model.files.atomic import atomic_write

WRITE_UPS = {"Markdown": ".md", "LaTeX": ".tex"}


def choose_problem(state: AppState) -> None:
    choose_to_open(state.window, "Open a problem", {"Problems": (".json",)}, state.files.open, state.files.folder)


def choose_problem_target(state: AppState) -> None:
    _choose_target(state, "Save the problem", "Problems", ".json", partial(_save, state))


def choose_write_up(state: AppState, kind: str, *, solved: bool) -> None:
    title, ending = ("Export the worked solution", " solution") if solved else ("Export the question", "")
    _choose_target(state, title, kind, ending + WRITE_UPS[kind], partial(_write_up, state, solved=solved))


def _choose_target(state: AppState, title: str, kind: str, ending: str, write: Callable[[Path], None]) -> None:
    def chosen(path: Path) -> None:
        with state.notices.refusing():
            write(path)

    state.training.pause()
    name = file_name(state.homework.problem().title)
    choose_to_save(state.window, title, kind, state.files.folder / (name + ending), chosen)


def _save(state: AppState, path: Path) -> None:
    from backscope.model.problems.problem_file import save_problem

    save_problem(state.homework.problem(), path)
    state.homework.note_saved()
    state.files.remember(path)
    state.notices.tell(f"Saved the problem as {path.name}.")


def _write_up(state: AppState, path: Path, *, solved: bool) -> None:
    """Write the worked solution, or only the question, in the format of the file's extension."""
    from backscope.model.problems.document import SUFFIXES, write_up
    from backscope.model.problems.solution import Solution

    if path.suffix.lower() not in SUFFIXES:
        raise BackscopeError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")
    solution, digits = Solution(state.homework.problem(), state.inspecting.notation), state.inspecting.digits

    def write(report: Report) -> None:
        text = write_up(solution, SUFFIXES[path.suffix.lower()], digits, solved=solved, report=report)
        with atomic_write(path) as file:
            file.write(text.encode())

    done = f"Saved the {'worked solution' if solved else 'question'} as {path.name}."
    state.jobs.submit(f"write {path}", write, lambda _: state.notices.tell(done), title=f"Writing {path.name}")
