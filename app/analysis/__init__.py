"""Looking at a corpus, a run or a plan."""
