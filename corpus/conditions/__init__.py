"""Finding the condition on a record under which something happens in the texts."""
