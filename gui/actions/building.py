"""The actions of building networks and branching runs."""

from backscope.gui.actions.spec import Action, page_action
from backscope.gui.files.run_data import choose_data
from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState


def _choose_data(state: AppState, *, folder: bool) -> None:
    from backscope.gui.build.data_dialog import open_data

    choose_data(state.window, state.files.folder, lambda path: open_data(state, path), images=folder)


def _rename_branch(state: AppState) -> None:
    from backscope.gui.time.naming import ask_branch_name

    ask_branch_name(state)


def _remove_branch(state: AppState) -> None:
    name = state.timeline.branch.name
    state.notices.tell(f"{name} is removed.", ("Bring it back", state.timeline.remove_branch()))


def _has_branches(state: AppState) -> bool:
    return len(state.timeline.run.branches) > 1


# fmt: off
BUILDING: tuple[Action, ...] = (
    page_action("edit_network", Page.BUILD, "Edit network", "Change the layers, the data and the settings", "E"),
    Action("open_data", "Training", "Your own file…", "Learn from a CSV or TSV table, an IDX set or an .npz archive",
           lambda s: _choose_data(s, folder=False), starts_group=True),
    Action("open_data_folder", "Training", "Your own images…", "Learn from a folder with a folder for each class",
           lambda s: _choose_data(s, folder=True)),
    Action("branch_here", "Training", "Branch here", "Go on from this step on a new branch, and keep this one as it is",
           lambda s: s.timeline.branch_here(), ("Ctrl+B",), enabled=lambda s: s.training.can_train, starts_group=True),
    Action("rename_branch", "Training", "Rename this branch…", "Give the branch on show another name", _rename_branch,
           enabled=_has_branches),
    Action("remove_branch", "Training", "Remove this branch", "Remove the branch on show", _remove_branch,
           enabled=_has_branches),
    Action("stop_comparing", "Training", "Stop comparing", "Chart only the branch on show",
           lambda s: s.comparing.clear(), enabled=lambda s: s.comparing.rivals),
)
# fmt: on
