"""The actions of pictures, preparation, evidence and lessons."""

from backscope.gui.actions.spec import Action
from backscope.gui.state.handwriting import PICTURE_SUFFIXES
from backscope.gui.state.side import Page
from backscope.gui.state.state import AppState
from backscope.gui.state.teaching import Stage, a_digit
from backscope.gui.widgets.file_chooser import choose_to_open


def _choose_picture(state: AppState) -> None:
    kinds = {"Pictures": PICTURE_SUFFIXES}
    choose_to_open(state.window, "Open a picture", kinds, state.handwriting.open_picture, state.files.folder)


def _reads_digits(state: AppState) -> bool:
    return state.timeline.signature.reads_digits


def _lesson_title(state: AppState) -> str:
    teaching = state.handwriting.teaching
    if teaching.is_under_way:
        return "Finish the lesson now"
    return "Teach it your digit…" if teaching.label is None else f"It is {a_digit(teaching.label)}: learn from it"


# fmt: off
HANDWRITING = (
    Action("open_picture", "Input", "Open a picture…", "Read a picture of a digit. You can also drop or paste one",
           _choose_picture, ("Ctrl+Shift+O",), icon="image", starts_group=True),
    Action("paste_picture", "Input", "Paste a picture", "Read the picture, or the picture's file, on the clipboard",
           lambda s: s.handwriting.paste(), ("Ctrl+V",)),
    Action("next_character", "Input", "Next digit in the picture", "In a picture with several digits, read the next",
           lambda s: s.handwriting.pick_next(), ("K",),
           enabled=lambda s: s.inputs.picture and s.inputs.picture.characters),

    Action("show_preparation", "Input", "Show the preparation", "Show how a digit is cropped, scaled and centred",
           lambda s: s.side.toggle(Page.PREPARATION), ("X",), enabled=_reads_digits,
           checked=lambda s: s.side.page is Page.PREPARATION, icon="crop", starts_group=True),
    Action("prepare", "Input", "Crop, scale and centre", "Turn it off to see a small or stray digit misread",
           lambda s: s.inputs.set_prepared(not s.inputs.is_prepared), ("Shift+X",), enabled=_reads_digits,
           checked=lambda s: s.inputs.is_prepared),

    Action("why", "Input", "Why this answer", "Show the pixels for and against the answer. Click a bar for another",
           lambda s: s.handwriting.reasons.toggle(), ("Y",), enabled=lambda s: s.handwriting.reasons.suits,
           checked=lambda s: s.handwriting.reasons.is_on, short="Why?", starts_group=True),
    Action("why_next", "Input", "Why, or why not, the next digit", "Show the pixels for and against the next class",
           lambda s: s.handwriting.reasons.step(1), ("Shift+Y",), enabled=lambda s: s.handwriting.reasons.suits),
    Action("learn", "Input", _lesson_title,
           "Watch one real step of learning on your drawing. It can be undone. A digit key names another digit",
           lambda s: s.handwriting.teaching.proceed(), ("A",),
           enabled=lambda s: _reads_digits(s) and not s.values_hidden
           and s.handwriting.teaching.stage is not Stage.PLANNING),
)
# fmt: on
