"""Whether a phrase stays true of other records, and under which condition."""
