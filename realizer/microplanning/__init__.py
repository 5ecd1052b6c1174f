"""From a group of facts to sentences: aggregation and referring expressions."""
