"""Texts split into tokens, sentences and paragraphs."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.words import fold as fold

SENTENCE_END = "</s>"
PARAGRAPH_END = "</p>"
# `\w` leaves out combining marks: those of Latin, Hebrew, Arabic, the Indic scripts and Thai.
_LETTER = r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0e4e]"
_TOKEN = re.compile(
    rf"""(
      x(?<=\dx)(?=\d)
    | [^\W\d]{_LETTER}*(?:['’](?![sS]\b)[^\W\d]+)*
    | (?:(?<![^\s(])[-−])?\d+(?:[.,:\u00a0\u202f]\d+)*
    | (?<=[\w.)])['’][sS]\b
    | \S
    )""",
    re.VERBOSE,
)
_BLANK_LINE = re.compile(r"\n\s*\n")
STOPS = frozenset(".!?…。।")
_CLOSERS = frozenset("\"'”’“»)]")


def tokenize(text: str) -> list[str]:
    """Words, numbers and single marks. A number is one token with its sign and separators."""
    return _TOKEN.findall(text)


def locate_tokens(text: str, cuts: Sequence[int] = ()) -> tuple[list[str], list[int]]:
    """The tokens of a text, and where each begins. None goes on past one of the `cuts`."""
    if cuts:
        parts = [(at, locate_tokens(text[at:end])) for at, end in pairwise((0, *cuts, len(text)))]
        starts = [at + start for at, (_, own) in parts for start in own]
        return [token for _, (own, _) in parts for token in own], starts
    pieces = _TOKEN.split(text)
    return pieces[1::2], list(accumulate(map(len, pieces)))[:-1:2]


def split_paragraphs(text: str) -> list[str]:
    """The parts of a text between blank lines."""
    return [part.strip() for part in _BLANK_LINE.split(text) if part.strip()]


def find_paragraphs(text: str) -> list[int]:
    """The character at which each paragraph ends."""
    return [*[gap.start() for gap in _BLANK_LINE.finditer(text)], len(text)]


def sentence_ends(tokens: Sequence[str], starts: Sequence[int], language: Language) -> list[int]:
    """The index after each sentence of a paragraph."""
    ends = []
    for stop in [i for i, token in enumerate(tokens) if token in STOPS]:
        end = stop + 1
        while end < len(tokens) and tokens[end] in _CLOSERS and starts[end] == starts[end - 1] + 1:
            end += 1
        if 0 < stop < end < len(tokens) and _ends(tokens, starts, stop, end, language):
            ends.append(end)
    return [*ends, len(tokens)] if tokens else []


def _ends(tokens: Sequence[str], starts: Sequence[int], stop: int, end: int, language: Language) -> bool:
    before, after = tokens[stop - 1], tokens[end]
    if after in STOPS or after in ",;:)":
        return False
    if tokens[stop] in "。।":
        return True
    if starts[end] == starts[end - 1] + 1:  # a forgotten space, unlike "example.org" or "B.Sc"
        return len(before) > 2 and after.istitle() and after.lower() in language.function_words
    if tokens[stop] != "." or end > stop + 1:
        return not after[0].islower()
    unit = stop > 1 and (tokens[stop - 2][-1].isdigit() or tokens[stop - 2] in "°/")
    initial = len(before) == 1 and before.isalpha() and not unit
    ordinal = before.isdigit() and len(before) < 3 and "." in language.ordinal_endings
    if ordinal and stop > 1 and tokens[stop - 2].lower() not in language.function_words:
        return after not in language.months
    if initial or ordinal or before == "." or before.lower() in language.abbreviations:
        another_initial = end + 1 < len(tokens) and tokens[end + 1] == "."
        return after.istitle() and after.lower() in language.function_words and not another_initial
    # Where no abbreviations are known, only the next word can show one.
    return bool(language.abbreviations) or not (after[0].islower() and tokens[0][0].isupper())


def split_sentences(paragraph: str, language: str = "en") -> list[str]:
    """The sentences of one paragraph."""
    tokens, starts = locate_tokens(paragraph)
    cuts = [0, *[starts[end] for end in sentence_ends(tokens, starts, LANGUAGES[language])[:-1]]]
    pieces = [paragraph[a:b].strip() for a, b in zip(cuts, [*cuts[1:], len(paragraph)], strict=True)]
    return [piece for piece in pieces if piece]


def sentence_words(tokens: Sequence[str]) -> list[str]:
    """One sentence as alignment sees it: lower case, with SENTENCE_END for its final stop."""
    kept = tokens[:-1] if tokens and tokens[-1] in STOPS else tokens
    return [*map(str.lower, kept), SENTENCE_END]


def join_sentences(sentences: Iterable[tuple[int, Sequence[str]]]) -> list[str]:
    """Sentences, each after the number of its paragraph, as alignment sees them."""
    joined: list[str] = []
    last = 0
    for paragraph, tokens in sentences:
        if joined and paragraph != last:
            joined.append(PARAGRAPH_END)
        last = paragraph
        joined += sentence_words(tokens)
    return joined


def words(text: str, language: str = "en") -> list[str]:
    """A plain text as alignment sees it, with PARAGRAPH_END between paragraphs."""
    return join_sentences(
        (number, tokenize(sentence))
        for number, paragraph in enumerate(split_paragraphs(unicodedata.normalize("NFC", text)))
        for sentence in split_sentences(paragraph, language)
    )
