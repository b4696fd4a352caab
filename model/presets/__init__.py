"""Ready-made runs, each with a few lines on what to look for."""
