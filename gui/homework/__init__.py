"""Homework: making a problem, and working through it one operation at a time."""
