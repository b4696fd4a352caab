"""Actions as data. The table feeds the menus, the buttons, the shortcuts and their sheet."""
