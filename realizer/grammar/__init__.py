"""The grammar and the instance base, and their compiled arrays."""
