"""Homework problems: their file, their worked solution, and checking an answer."""
