"""Records from users' files: a whole corpus to learn from, or a stream of inputs to write about."""

import re
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from plansmith.corpus import limits
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.field_names import PROSE, Known, count_words, name_key, schema, text_columns
from plansmith.corpus.readers.options import DEFAULT_OPTIONS, ReadOptions
from plansmith.corpus.readers.rows import RecordParser, Row, Withdrawn, is_native, to_row
from plansmith.corpus.readers.sources import Source, parts
from plansmith.corpus.readers.typed.inference import fit_corpus
from plansmith.corpus.records import Record
from plansmith.corpus.values import plain

__all__ = [
    "ReadOptions",
    "RecordParser",
    "Source",
    "read_corpus",
    "read_inputs",
    "schema",
    "to_record",
    "to_row",
]


def read_corpus(
    sources: Source,
    options: ReadOptions = DEFAULT_OPTIONS,
    known_types: Known = (),
    texts_required: bool = True,
) -> list[Record]:
    """All records, those with the same data merged into one with all their texts. Any fault is raised.

    Give `known_types` for a corpus that a learned model is to be evaluated on.
    """
    parser = RecordParser(known_types, options, learning=not known_types)
    read: list[Record] = []
    types: set[str] = set()
    names = []
    for name, found in parts(sources, options):
        names.append(name)
        rows = [row for row in _until_fault(found) if not (texts_required and type(row[1]) is Withdrawn)]
        columns = _text_columns(name, rows, options, known_types, texts_required)
        id_is_fact = not known_types and _texts_say_id(rows, columns, options)
        for place, row in rows:
            record = parser.record(row, place, len(read) + 1, columns, id_is_fact)
            types.update(message.type for message in record.messages)
            if len(types) > limits.MESSAGE_TYPES:
                error = limits.exceeded("message types so far", len(types), limits.MESSAGE_TYPES)
                raise PlansmithError(f"{place}: {error}")
            read.append(record)
    merged: dict[Hashable, tuple[Record, list[str]]] = {}
    for record in read if options.field_types else fit_corpus(read, options):
        merged.setdefault(_facts(record), (record, []))[1].extend(record.texts)
    if not merged:
        raise PlansmithError(f"{', '.join(names) or 'the corpus'}: there are no records")
    if parser.unmet and not known_types:
        raise PlansmithError(f"{', '.join(names)}: no record has the field {min(parser.unmet.values())!r}")
    records = [record._replace(texts=tuple(texts)) for record, texts in merged.values()]
    bare = [record for record in records if not record.texts]
    if texts_required and bare:
        more = f" (nor have {len(bare) - 1:,} more)" if len(bare) > 1 else ""
        raise PlansmithError(f"{bare[0].place}: the record has no text{more}; write one or remove the record")
    return records


def read_inputs(
    source: Source, options: ReadOptions = DEFAULT_OPTIONS, known_types: Known = ()
) -> Iterator[Record | PlansmithError]:
    """One record for each row, as it is read, or the error for a bad row. An unreadable file is raised."""
    parse = RecordParser(known_types, options).record
    count = 0
    for _, rows in parts(source, options):
        for place, row in rows:
            count += 1
            try:
                yield parse(row, place, count)
            except PlansmithError as error:
                yield error


def to_record(row: Mapping[str, Any], known_types: Known = ()) -> Record:
    """The record of one native or flat dict. For many, keep a `RecordParser`."""
    return RecordParser(known_types).record(row)


def _until_fault(rows: Iterator[Row]) -> list[Row]:
    sound = []
    for place, row in rows:
        if isinstance(row, PlansmithError):
            raise PlansmithError(f"{place}: {row}")
        sound.append((place, row))
    return sound


def _text_columns(name: str, rows: list[Row], options: ReadOptions, known: Known, needed: bool) -> list[str]:
    """Settled once for a file, or a row that lacks its description would offer its `ref` as a text."""
    mappings = [row for _, row in rows if isinstance(row, Mapping)]
    left_out = {name_key(column) for column in (*options.ignore, *known)} - {"text", "texts"}
    words: dict[str, float] = {}
    for row in mappings:
        for column, cell in row.items():
            if name_key(str(column)) not in left_out:
                words[str(column)] = words.get(str(column), 0) + count_words(cell) / len(mappings)
    try:
        found = text_columns(words, options.text_column)
    except PlansmithError as error:
        raise PlansmithError(f"{name}: {error}") from None
    if found or not needed or not words or is_native(mappings[0]):
        return found
    wanted = f"no column {options.text_column!r}" if options.text_column else "no column of texts"
    shown = ", ".join(map(repr, list(words)[:12])) + (", ..." if len(words) > 12 else "")
    likely = max(words, key=words.__getitem__)
    example = f"perhaps --text-column {likely!r}" if words[likely] >= PROSE else "--text-column"
    raise PlansmithError(f"{name}: {wanted} among {shown}; give {example}")


def _texts_say_id(rows: list[Row], columns: list[str], options: ReadOptions) -> bool:
    """Whether writers mention the id, as they do an order's number. Then it is a field as well."""
    key = name_key(options.id_column)
    sample = [row for _, row in rows[:: max(1, len(rows) // 200)] if isinstance(row, Mapping)]
    said = 0
    for row in sample:
        identifier = next((str(v).strip() for k, v in row.items() if name_key(str(k)) == key), "")
        texts = " ".join(str(row.get(column, "")) for column in columns)
        said += bool(identifier and re.search(rf"(?<![\w.,]){re.escape(identifier)}(?![.,]?\w)", texts))
    return said >= 3 and 2 * said > len(sample)


def _facts(record: Record) -> Hashable:
    """Equal for the same data in any order of fields or triples. The order within a list counts."""
    facts = [
        (kind, linked, *[(slot, plain(value, False)) for slot, value in slots])
        for kind, slots, linked in record.messages
    ]
    return tuple(sorted(facts, key=lambda fact: fact if fact[1] else fact[:2]))
