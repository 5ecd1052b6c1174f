"""The planner tree: its arrays, its execution on a record and its YAML form."""
