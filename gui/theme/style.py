"""How a theme dresses Qt's own widgets. A widget picks a variant with its `role` property."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

from backscope.assets import ASSETS
from backscope.gui.theme.colours import Theme
from backscope.gui.theme.measures import GAP, RADIUS


def dress(window: QWidget, theme: Theme) -> None:
    """Dress a window, with its dialogs and menus."""
    window.setStyleSheet("")  # replacing a sheet restyles each widget once for every ancestor, which is slower
    window.setPalette(_palette(theme))
    window.setStyleSheet(_sheet(theme))


def _palette(theme: Theme) -> QPalette:
    palette, role = QPalette(QColor(theme.control), QColor(theme.background)), QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText), theme.text),
        ((role.Base,), theme.well),
        ((role.AlternateBase, role.ToolTipBase), theme.panel),
        ((role.Highlight,), theme.hover),
        ((role.PlaceholderText,), theme.faint),
        ((role.Link, role.Accent), theme.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette


def _sheet(t: Theme) -> str:
    icons = (ASSETS / "icons").as_posix()
    return f"""
    QWidget {{ color: {t.text}; selection-background-color: {t.hover}; selection-color: {t.text}; }}
    QWidget:disabled {{ color: {t.faint}; }}
    QMainWindow {{ background: {t.background}; }}
    QDialog {{ background: {t.panel}; }}
    QFrame[role="panel"] {{ background: {t.panel}; border-radius: {RADIUS}px; }}
    QFrame[role="well"] {{ background: {t.well}; border-radius: {RADIUS}px; }}
    QFrame[role="bar"] {{ background: {t.panel}; }}
    QFrame[role="notice"], QFrame[role="error"] {{
        background: {t.panel}; border: 1px solid {t.faint}; border-radius: {RADIUS}px; }}
    QFrame[role="error"] {{ border-color: {t.danger}; }}
    QLabel[role="muted"] {{ color: {t.muted}; }}
    QLabel[role="danger"] {{ color: {t.danger}; }}
    QLabel[role="forward"] {{ color: {t.forward.positive}; }}
    QLabel[role="backward"] {{ color: {t.gradient.positive}; }}
    QSplitter::handle {{ background: transparent; }}
    QSplitter::handle:horizontal {{ width: {GAP}px; }}
    QSplitter::handle:vertical {{ height: {GAP}px; }}
    QSplitter::handle:hover {{ background: {t.line}; }}

    QToolButton, QPushButton, QComboBox {{
        background: {t.control}; border: 1px solid transparent; border-radius: 6px;
        padding: 4px 8px; min-height: 20px; outline: none; }}
    QPushButton {{ padding: 4px 14px; }}
    QToolButton:hover, QPushButton:hover, QComboBox:hover, QToolButton:checked, QPushButton:checked {{
        background: {t.hover}; }}
    QToolButton:focus, QPushButton:focus, QComboBox:focus {{ border-color: {t.text}; }}
    QToolButton[role="small"] {{ padding: 1px 3px; min-height: 16px; border-radius: 5px; }}
    QToolButton[role="icon"] {{ padding: 4px 5px; }}
    QToolButton[role="quiet"] {{ background: transparent; padding: 2px 4px; }}
    QToolButton[role="quiet"]:hover, QToolButton[role="quiet"]:checked {{ background: {t.control}; }}
    QToolButton[role="primary"], QPushButton[role="primary"], QPushButton:default, QToolButton[role="update"]:checked {{
        background: {t.text}; color: {t.background}; }}
    QToolButton[role="primary"]:hover, QPushButton[role="primary"]:hover, QPushButton:default:hover {{
        background: {t.muted}; }}
    QToolButton[role="primary"]:disabled, QPushButton:disabled {{ background: {t.control}; color: {t.faint}; }}
    QToolButton[role="forward"]:checked {{ background: {t.forward.positive}; color: {t.background}; }}
    QToolButton[role="backward"]:checked {{ background: {t.gradient.positive}; color: {t.background}; }}
    QToolButton[role="primary"]:focus, QToolButton[role="update"]:checked:focus {{
        border: 2px solid {t.forward.positive}; padding: 3px 7px; }}
    QToolButton[role="forward"]:checked:focus, QToolButton[role="backward"]:checked:focus {{
        border: 2px solid {t.text}; padding: 3px 7px; }}
    QPushButton[role="primary"]:focus, QPushButton:default:focus {{
        border: 2px solid {t.forward.positive}; padding: 3px 13px; }}
    QToolButton[role="menu"], QComboBox {{ padding-right: 22px; }}
    QToolButton::menu-indicator {{ image: none; width: 0; }}
    QToolButton[role="menu"]::menu-indicator {{
        image: url("{icons}/chevron-down-grey.svg"); subcontrol-position: right center;
        width: 14px; height: 14px; right: 6px; }}
    QComboBox {{ combobox-popup: 0; padding-right: 4px; }}
    QComboBox::drop-down {{ border: none; width: 20px; }}
    QComboBox::down-arrow {{ image: url("{icons}/chevron-down-grey.svg"); width: 14px; height: 14px; }}
    QComboBox QAbstractItemView {{ background: {t.panel}; border: 1px solid {t.line}; outline: none; }}

    QLineEdit, QAbstractSpinBox, QPlainTextEdit {{
        background: {t.well}; border: 1px solid {t.line}; border-radius: 6px; padding: 4px 6px; min-height: 20px; }}
    QLineEdit:focus, QAbstractSpinBox:focus, QPlainTextEdit:focus {{ border-color: {t.text}; }}
    QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{ border: none; width: 18px; }}
    QAbstractSpinBox::up-arrow {{ image: url("{icons}/chevron-up-grey.svg"); width: 12px; height: 12px; }}
    QAbstractSpinBox::down-arrow {{ image: url("{icons}/chevron-down-grey.svg"); width: 12px; height: 12px; }}
    QCheckBox::indicator, QRadioButton::indicator {{
        width: 14px; height: 14px; background: {t.well}; border: 1px solid {t.faint}; border-radius: 4px; }}
    QRadioButton::indicator {{ border-radius: 8px; }}
    QCheckBox::indicator:checked {{ image: url("{icons}/check-grey.svg"); }}
    QRadioButton::indicator:checked {{ background: {t.text}; }}
    QCheckBox::indicator:focus, QRadioButton::indicator:focus {{ border-color: {t.text}; }}
    QRadioButton::indicator:checked:focus {{ border: 2px solid {t.forward.positive}; width: 12px; height: 12px; }}
    QProgressBar {{ background: {t.well}; border: none; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {t.muted}; border-radius: 3px; }}

    QAbstractItemView {{ background: {t.well}; border: none; gridline-color: {t.line}; }}
    QAbstractItemView QLineEdit {{ border-radius: 0; padding: 0 2px; min-height: 0; }}
    QHeaderView, QHeaderView::section, QTableCornerButton::section {{
        background: {t.panel}; color: {t.muted}; border: none; }}
    QHeaderView::section {{ padding: 3px 4px; }}
    QScrollArea, QScrollArea > QWidget > QWidget, QTextBrowser {{ background: transparent; border: none; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 10px; }}
    QScrollBar:horizontal {{ height: 10px; }}
    QScrollBar::handle {{ background: {t.hover}; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }}
    QScrollBar::handle:vertical {{ min-width: 0; }}
    QScrollBar::handle:horizontal {{ min-height: 0; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}

    QMenu {{ background: {t.panel}; border: 1px solid {t.hover}; padding: 5px; }}
    QMenu::item {{ padding: 5px 22px 5px 10px; border-radius: 5px; }}
    QMenu::item:selected {{ background: {t.control}; }}
    QMenu::item:disabled {{ color: {t.faint}; }}
    QMenu::indicator {{ width: 14px; height: 14px; left: 4px; }}
    QMenu::indicator:checked {{ image: url("{icons}/check-grey.svg"); }}
    QMenu::separator {{ height: 1px; background: {t.line}; margin: 5px 8px; }}
    QToolTip {{ background: {t.panel}; color: {t.text}; border: 1px solid {t.faint}; padding: 5px; }}
    """
