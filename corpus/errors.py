"""The one exception that stands for a mistake in what the user gave."""


class PlansmithError(Exception):
    """Bad input or a refused request. The message names the place and the cause."""
