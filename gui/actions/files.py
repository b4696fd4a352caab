"""The actions of opening and saving."""

from backscope.gui.actions.spec import Action

# fmt: off
FILES = (
    Action("open", "File", "Open…", "Open a run, a network, a problem, a picture or data; or drop it on the window",
           lambda s: s.files.choose(), ("Ctrl+O",)),
    Action("open_recent", "File", "Open recent", "Open a file that was used lately",
           lambda s: s.files.open(s.files.recent[0]), enabled=lambda s: s.preferences.choices.recent),
    Action("find_data", "File", "Give this run its data…", "Choose the data to test and train this network on",
           lambda s: s.files.data.ask(), enabled=lambda s: s.files.data.is_lacking),
    Action("save", "File", "Save", "Save the whole run, with its history and the drawing",
           lambda s: s.files.saving.save(s.document), ("Ctrl+S",), starts_group=True),
    Action("save_as", "File", "Save as…", "Save the whole run under another name",
           lambda s: s.files.saving.save_as(s.document), ("Ctrl+Shift+S",)),
    Action("recover", "File", "Recover work from last time", "Open what was unsaved when Backscope ended",
           lambda s: s.files.recovery.recover(), enabled=lambda s: s.files.recovery.left, starts_group=True),
    Action("discard_recovery", "File", "Discard work from last time…", "Delete what was unsaved when Backscope ended",
           lambda s: s.files.recovery.discard(), enabled=lambda s: s.files.recovery.left),
)
CLOSING = (
    Action("close_run", "File", "Close run", "Close the run on show", lambda s: s.files.close_run(), ("Ctrl+W",),
           enabled=lambda s: not s.document.is_reader, starts_group=True),
    Action("quit", "File", "Quit", "Close the window", lambda s: s.window.close(), ("Ctrl+Q",)),
)
# fmt: on
