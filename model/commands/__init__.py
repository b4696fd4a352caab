"""The commands that need no window. Each module has `configure(parser)` and `execute(arguments)`."""
