"""Sentences that are only paraphrases of values: "Showers likely, mainly after midnight"."""
