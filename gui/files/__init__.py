"""Opening, saving and recovering work."""
