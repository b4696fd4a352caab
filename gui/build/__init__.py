"""Building a network, choosing its data, and changing its settings."""
