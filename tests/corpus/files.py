"""Small files for the readers' tests, and what they read as."""

import openpyxl
import pytest

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import ReadOptions, read_corpus
from plansmith.corpus.values import plain


def saved(folder, name, content, encoding="utf-8"):
    path = folder / name
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def workbook(folder, rows, change=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if change:
        change(book)
    book.save(folder / "table.xlsx")
    return folder / "table.xlsx"


def facts(record):
    """A record as the realizer spells it, which is what must not depend on the file's form."""
    return [(m.type, *(plain(value, m.linked) for _, value in m.slots)) for m in record.messages]


def read(source, **options):
    return [(facts(record), record.texts) for record in read_corpus(source, ReadOptions(**options))]


def values(source, **options):
    return [fact[1] for facts, _ in read(source, **options) for fact in facts]


def refusal(source, **options):
    with pytest.raises(PlansmithError) as raised:
        read(source, **options)
    return str(raised.value)
