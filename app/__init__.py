"""Plansmith learns to write reports from examples."""
