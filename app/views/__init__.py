"""Results as a terminal or another program sees them."""
