"""Finding where each text says each fact of its record."""
