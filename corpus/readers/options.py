"""What users may say about their files, where a file cannot say it itself."""

import io
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, field_validator

from plansmith.corpus.readers.typed.field_types import FieldTypes


class ReadOptions(BaseModel):
    """How to read records. Each option is needed only when an error asks for it, or to overrule a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    text_column: str | None = Field(default=None, description="The column that holds the texts.")
    id_column: str = Field(default="id", description="The column that identifies a record.")
    ignore: tuple[str, ...] = Field(default=(), description="Columns or fields to leave out.")
    lists: tuple[str, ...] = Field(default=(), description="Columns whose cells hold several values.")
    encoding: str = Field(
        default="utf-8", description="The encoding of text files, such as cp1252 or utf-16."
    )
    delimiter: str | None = Field(
        default=None, min_length=1, max_length=1, description="What separates CSV cells."
    )
    decimal: Literal["point", "comma"] | None = Field(default=None, description="The decimal mark in tables.")
    dates: Literal["dmy", "mdy", "keep"] | None = Field(
        default=None, description="The order in a date such as 03/04/2024; keep leaves dates as written."
    )
    sheet: str | None = Field(default=None, description="The sheet of an xlsx workbook.")
    header_row: int | None = Field(
        default=None, ge=1, description="The row of a table that names its columns."
    )

    _field_types: FieldTypes = PrivateAttr(default_factory=dict)

    @property
    def field_types(self) -> FieldTypes:
        """What a model has learned of the fields. It is no setting: no user gives it."""
        return self._field_types

    def knowing(self, field_types: FieldTypes) -> "ReadOptions":
        """These options, for the input of a model whose fields had these types."""
        options = self.model_copy()
        options._field_types = field_types
        return options

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), name)
        except LookupError:
            raise ValueError(f"{name!r} is not a text encoding") from None
        return name

    @field_validator("delimiter", mode="before")
    @classmethod
    def _typed_tab(cls, delimiter: object) -> object:
        if delimiter in ('"', "\n", "\r"):
            raise ValueError(f"{delimiter!r} cannot separate cells")
        return "\t" if delimiter in ("tab", "\\t") else delimiter

    def for_other_files(self) -> "ReadOptions":
        """Only what the columns mean. How one file was saved says nothing about the next."""
        return ReadOptions(
            text_column=self.text_column, id_column=self.id_column, ignore=self.ignore, lists=self.lists
        )


DEFAULT_OPTIONS = ReadOptions.model_construct()
