"""`learn` and `resume`."""
