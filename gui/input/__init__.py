"""The left of the window: what goes into the network, and what it answers."""
