"""The arithmetic behind every number of a trace, as plain data that a panel only lays out."""
