"""Searches submitted to a Ray cluster."""
