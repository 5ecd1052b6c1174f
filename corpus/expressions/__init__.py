"""The small language of conditions, derived facts and slots."""
