"""The one state object and its parts. Widgets observe it and call its methods; they never call each other."""
