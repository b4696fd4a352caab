"""Pictures and animations of the graph, which need no display."""
