"""Records, messages and texts: reading, tokenising and tagging."""
