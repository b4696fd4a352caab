"""The bottom of the window: training, its charts and its timeline."""
