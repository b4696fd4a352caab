"""The actions of exporting and presenting, and of help."""

from backscope.gui.actions.spec import Action
from backscope.gui.state.state import AppState


def _export(state: AppState) -> None:
    from backscope.gui.export.dialog import ExportDialog

    ExportDialog(state).open()


def _present(state: AppState) -> None:
    from backscope.gui.present.presenter import Presenter

    if state.presenting.is_on:
        state.presenting.turn(False)
    else:
        Presenter(state)


def _shortcuts(state: AppState) -> None:
    from backscope.gui.present.shortcuts import ShortcutSheet

    ShortcutSheet(state).open()


def _about(state: AppState) -> None:
    from backscope.gui.present.about import About

    About(state).open()


# fmt: off
SHARING: tuple[Action, ...] = (
    Action("export", "File", "Export…", "Write a picture, an animation, the network or its metrics", _export,
           ("Ctrl+E",), starts_group=True),
    Action("clicker_back", "Pass", "Clicker: back", "One operation back in a small network, one layer in a large one",
           lambda s: s.presenting.click(-1), ("PgUp",), enabled=lambda s: not s.shown.is_blank, starts_group=True),
    Action("clicker_on", "Pass", "Clicker: on", "One operation on in a small network, one layer in a large one",
           lambda s: s.presenting.click(1), ("PgDown",), enabled=lambda s: not s.shown.is_blank),
    Action("present", "View", lambda s: "Leave" if s.presenting.is_on else "Present",
           "Present full screen, or leave", _present, ("P", "F5"), on_bar=True, starts_group=True),
    Action("show_shortcuts", "Help", "Shortcuts", "List every key and gesture", _shortcuts, ("F1", "?")),
    Action("show_about", "Help", "About Backscope", "The version and the credits", _about),
)
# fmt: on
