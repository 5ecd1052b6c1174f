"""The largest input that is accepted, so that a runaway file is refused before it costs hours."""

from plansmith.corpus.errors import PlansmithError

TEXT_CHARACTERS = 50_000
"""Alignment is quadratic in the length of a text."""
VALUE_CHARACTERS = 10_000
RECORD_MESSAGES = 2_000
MESSAGE_TYPES = 2_000
"""Order constraints are mined for every pair of types."""
OBJECT_MEMBERS = 200
NESTING = 16


def exceeded(what: str, count: int, limit: int) -> PlansmithError:
    """The error for `count` of something, such as "messages in one record", where `limit` is the most."""
    return PlansmithError(f"{count:,} {what}; the limit is {limit:,}")


def too_deep() -> PlansmithError:
    """The error for data that is nested past the limit."""
    return PlansmithError(f"the data is nested too deeply; the limit is {NESTING} levels")
