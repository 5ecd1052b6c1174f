"""Matchers propose the spans of a text that may stand for a value."""
