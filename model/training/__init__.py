"""Training: its settings, the loop, and the history of a run."""
