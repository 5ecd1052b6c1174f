"""From tagged texts to wordings."""
