"""The run folder: reading it, writing it and guarding it."""
