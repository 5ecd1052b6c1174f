"""Rows from whatever users point at: files, folders, standard input and Python objects."""

import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, cast

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.decoding import as_text, wrong_encoding
from plansmith.corpus.readers.json_rows import json_rows
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.rows import Row

Source = str | os.PathLike[str] | Mapping[str, Any] | Iterable[Any]
"""A file, a folder, "-" for standard input, a dict, a DataFrame, or several of these."""

_FORMATS = {".jsonl": "json", ".ndjson": "json", ".json": "json", ".csv": "csv", ".tsv": "csv"}
_FORMATS |= {".xml": "xml", ".xlsx": "xlsx", ".xlsm": "xlsx"}
_UNREAD = {".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".gz", ".zip", ".pdf", ".docx", ".yaml", ".yml"}


def parts(source: Source, options: ReadOptions) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and the rows of each file or table of a source. Dicts that follow each other are one part."""
    if isinstance(source, str | os.PathLike):
        for path in _files(os.fspath(source)):
            yield "standard input" if path == "-" else path, _file_rows(path, options)
    elif _is_frame(source):
        from plansmith.corpus.readers.tables import frame_rows

        yield "the DataFrame", frame_rows(source, options)
    elif _is_mapping(source):
        yield "the record", iter([("the record", _as_dict(source))])
    elif isinstance(source, Iterable) and not isinstance(source, bytes | io.IOBase):
        for nested, items in groupby(enumerate(source, 1), lambda item: _is_source(item[1])):
            if nested:
                for _, item in items:
                    yield from parts(item, options)
            else:
                yield "the records", ((f"record {number}", _as_dict(item)) for number, item in items)
    else:
        raise PlansmithError(f"cannot read a {type(source).__name__}; give paths, dicts or a DataFrame")


def _is_frame(source: object) -> bool:
    return hasattr(source, "iloc") and hasattr(source, "columns")


def _is_mapping(source: object) -> bool:
    """A dict, or one row of a DataFrame."""
    return isinstance(source, Mapping) or (hasattr(source, "iloc") and not hasattr(source, "columns"))


def _as_dict(item: Any) -> Any:
    return dict(item) if type(item) is dict or _is_mapping(item) else item


def _is_source(item: object) -> bool:
    return type(item) is not dict and (isinstance(item, str | os.PathLike | list) or _is_frame(item))


def _files(name: str) -> list[str]:
    folder = Path(name)
    if name == "-" or not os.path.isdir(name):  # noqa: PTH112 (Path("") would be the working folder)
        return [name]
    files = [
        path
        for path in sorted(folder.rglob("*"))
        # Excel keeps a lock file, ~$name.xlsx, beside an open workbook.
        if not any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)
        and path.suffix.lower() in _FORMATS
        and not path.is_dir()
    ]
    if not files:
        raise PlansmithError(f"{name}: the folder holds no {', '.join(_FORMATS)} file")
    return [str(path) for path in files]


def _file_rows(path: str, options: ReadOptions) -> Iterator[Row]:
    name = "<stdin>" if path == "-" else path
    try:
        if path == "-":
            yield from _stream_rows(cast(Any, sys.stdin.buffer), name, options)
        else:
            with Path(path).open("rb") as stream:
                yield from _stream_rows(stream, name, options)
    except FileNotFoundError:
        raise PlansmithError(f"{name}: no such file or folder") from None
    except OSError as error:
        raise PlansmithError(f"{name}: {error.strerror or error}") from None
    except UnicodeError:
        raise PlansmithError(f"{name}: {wrong_encoding(options.encoding)}") from None


def _stream_rows(stream: io.BufferedReader, name: str, options: ReadOptions) -> Iterator[Row]:
    """Each reader but JSON's is imported when it is needed, so that `generate` starts quickly."""
    suffix = Path(name).suffix.lower()
    if suffix in _UNREAD:
        raise PlansmithError(f"{name}: {suffix} files are not read; save it as xlsx, CSV or JSON Lines")
    kind = _FORMATS.get(suffix) or _format_by_content(stream, options.encoding)
    if kind in ("csv", "xlsx") and not stream.seekable():
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            yield from _stream_rows(cast(Any, copy), name, options)
    elif kind == "xml":
        from plansmith.corpus.readers.webnlg import webnlg_rows

        yield from webnlg_rows(stream, name)
    elif kind == "xlsx":
        from plansmith.corpus.readers.xlsx.sheets import sheet_rows

        yield from sheet_rows(stream, name, options)
    else:
        file = as_text(stream, options.encoding)
        try:
            if kind == "json":
                yield from json_rows(file, name, options.encoding)
            else:
                from plansmith.corpus.readers.csv_rows import csv_rows

                yield from csv_rows(file, name, options)
        finally:
            if not stream.closed:
                file.detach()  # Or it would close standard input.


def _format_by_content(stream: io.BufferedReader, encoding: str) -> str:
    if stream.seekable():
        head = stream.read(1024)
        stream.seek(-len(head), os.SEEK_CUR)
    else:
        head = stream.peek(1024)
    if head.startswith(b"PK\3\4"):
        return "xlsx"
    text = head.decode(encoding, "ignore").lstrip("\ufeff \t\r\n")
    if text.startswith("<"):
        return "xml"
    # Any of the first lines, so that a broken first record does not turn JSON Lines into a table.
    return "json" if text[:1] in "{[" or '\n{"' in text else "csv"
