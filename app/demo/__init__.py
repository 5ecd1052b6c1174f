"""The demo, on simulated data."""
