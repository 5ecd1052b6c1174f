"""Global alignment of word sequences, many pairs at a time."""
