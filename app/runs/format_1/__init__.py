"""Reads the model of a format-1 run as today's. Nothing here writes, or is loaded for another run."""
