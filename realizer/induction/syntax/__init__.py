"""A shallow syntax, for corpora that come without trees."""
