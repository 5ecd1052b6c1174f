"""Values read by the type of their field, however a file spells them."""
