"""The house style: how the corpus's writers spell values and name entities."""
