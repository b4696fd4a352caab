"""The right of the window: the arithmetic of whatever is selected."""
