"""Colours, type, sizes, durations and icons."""
