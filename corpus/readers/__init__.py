"""From users' files, dicts and DataFrames to records."""
