"""Rows from WebNLG's XML: the modified triples and the texts, never the annotation."""

from collections.abc import Iterator
from typing import IO, Any
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler

from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.rows import Row, Withdrawn

_TEXTS = (["entry", "lex"], ["lex", "text"])


class _Entries(ContentHandler):
    """Collects each `<entry>` with the line where it starts."""

    def __init__(self, parser: Any, name: str) -> None:
        super().__init__()
        self.finished: list[Row] = []
        self.count = 0
        self._parser, self._name = parser, name
        self._path: list[str] = []
        self._content: list[list[str]] = []
        self._place, self._label = name, ("", "")
        self._triples: list[list[str]] = []
        self._texts: list[str] = []

    def startElement(self, name: str, attrs: Any) -> None:
        self._path.append(name)
        self._content.append([])
        if name == "entry":
            self._place = f"{self._name}:{self._parser.getLineNumber()}"
            self._label = attrs.get("category", ""), attrs.get("eid", "")
            self._triples, self._texts = [], []

    def characters(self, content: str) -> None:
        self._content[-1].append(content)

    def endElement(self, name: str) -> None:
        content = "".join(self._content.pop())
        if name == "mtriple":
            self._triples.append(content.split(" | " if content.count(" | ") == 2 else "|"))
        elif self._path[-2:] in _TEXTS:
            self._texts.append(" ".join(content.split()))
        elif name == "entry":
            self._finish()
        self._path.pop()

    def _finish(self) -> None:
        self.count += 1
        category, eid = self._label
        # An `eid` repeats in each category and size.
        identifier = f"{category}-{len(self._triples)}-{eid}" if category and eid else eid
        row = {"id": identifier, "triples": self._triples, "texts": self._texts}
        blanked = self._texts and not any(self._texts)
        self.finished.append((self._place, Withdrawn(row) if blanked else row))


def webnlg_rows(stream: IO[bytes], name: str) -> Iterator[Row]:
    """The entries of a file, as they are parsed. XML declares its own encoding."""
    parser = create_parser()
    entries = _Entries(parser, name)
    parser.setContentHandler(entries)
    fault = None
    try:
        while chunk := stream.read(1 << 16):
            parser.feed(chunk)
            yield from entries.finished
            entries.finished.clear()
        parser.close()
    except SAXParseException as error:
        fault = f"broken XML: {error.getMessage()}"
    except DefusedXmlException:
        fault = "XML entity declarations and external references are refused; write the text out"
    except (LookupError, ValueError) as error:
        fault = f"broken XML: {error}"
    yield from entries.finished
    if fault:
        yield f"{name}:{parser.getLineNumber()}", PlansmithError(fault)
    elif not entries.count:
        yield name, PlansmithError("no <entry> elements; XML is read in WebNLG's format only")
