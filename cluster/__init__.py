"""Ray: actors, dispatch, recovery and job submission."""
