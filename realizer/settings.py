"""What a user can set about the realizer."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class RealizerSettings(BaseModel):
    """The `[realizer]` table of a job."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    terms: Literal["unigram", "bigram", "both"] = "both"
    """What the ranker compares candidates and instances by."""
    nearest: int = Field(default=12, ge=1, le=1000)
    """How many instances are selected for each sentence."""
    edge_limit: int = Field(default=600, ge=100, le=100_000)
    """How many chart edges the search for one sentence may build."""
    wordings: int = Field(default=3, ge=1, le=20)
    """How many wordings are kept for each sequence of tags in each kind of phrase."""
