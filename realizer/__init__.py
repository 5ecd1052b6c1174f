"""The instance-based realizer of Varges and Mellish (2001)."""
