"""What an editor does with a run: read its wordings, review it, compare it, and keep it."""
