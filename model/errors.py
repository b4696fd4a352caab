"""The one exception that is meant for a person's eyes."""


class BackscopeError(ValueError):
    """Bad input. The message is one line that names the cause; commands print it and the window shows it."""
