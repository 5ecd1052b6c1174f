"""Finds the formulas behind written numbers that no field holds."""
