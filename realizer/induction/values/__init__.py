"""Which values and subjects are worded alike."""
