"""What a user can set about the alignment fitness, F_A."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

UNIT = 0.5
"""Scores are whole numbers of this many bits, so that sums do not depend on their order."""


class Scoring(BaseModel):
    """The `[scoring]` table of a job. Scores and costs are in bits, in steps of half a bit."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    mismatch: float = Field(default=6.0, ge=0, le=100, multiple_of=UNIT)
    """What it costs to align two different words."""
    gap_open: float = Field(default=5.0, ge=0, le=100, multiple_of=UNIT)
    """What each gap costs, besides its words."""
    gap_extend: float = Field(default=3.0, ge=0, le=100, multiple_of=UNIT)
    """What each word in a gap costs."""
    sentence_break: float = Field(default=5.0, ge=0, le=100, multiple_of=UNIT)
    """What two aligned sentence ends score, in place of their information content."""
    paragraph_break: float = Field(default=20.0, ge=0, le=100, multiple_of=UNIT)
    """What two aligned paragraph ends score."""
    break_cost: float = Field(default=0.0, ge=0, le=1)
    """The share of its score that each regenerated break costs, so that guessing breaks does not pay."""
    references: Literal["mean", "best"] = "best"
    """How a record with several texts is scored."""
    same_order: float = Field(default=150.0, ge=0, le=1000)
    """What a record gains if its messages come in just the order of its texts; a share for some of them."""
    fallback: float = Field(default=40.0, ge=0, le=1000)
    """What it costs to say a fact by its type's name, for want of a true wording."""
    rule_cost: float = Field(default=150.0, ge=0, le=100_000)
    """What the training records must gain in all, for each test or preference that the search changes."""
    align_violators: bool = False
    """Whether planners that violate an order constraint get F_A too."""
