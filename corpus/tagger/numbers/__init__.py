"""Which field each written number comes from, if any."""
