"""Excel workbooks, read as their cells show."""
