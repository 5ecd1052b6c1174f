"""Reads the `[type words]` markup with which users overrule the tagger."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from plansmith.corpus.annotations import ADDITIONAL, SUBJECT, Kind
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import Language
from plansmith.corpus.records import Record
from plansmith.corpus.tagger.draft import Draft, Match

_BRACKET = re.compile(r"\[([^\[\]]+)\]")
_WORD = re.compile(r"\S+\s+(?=\S)")
_LONGEST_LABEL = 12


class Mark(NamedTuple):
    """Characters of a text, once its markup is removed, and the label that the user gave them."""

    start: int
    end: int
    type: str
    slot: str = ""


class Markup:
    """The labels that a corpus's texts may use."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._records = records

    @cached_property
    def _labels(self) -> dict[str, tuple[str, str]]:
        labels: dict[str, tuple[str, str]] = {}
        messages = (message for record in self._records for message in record.messages)
        for kind, slots in dict.fromkeys((m.type, tuple(dict(m.slots))) for m in messages):
            labels[kind.casefold()] = (kind, "")
            for slot in slots:
                labels.setdefault(f"{kind}.{slot}".casefold(), (kind, slot))
        return labels

    def strip(self, text: str, record: Record) -> tuple[str, list[Mark]]:
        """A text without its markup. Brackets that name no type are text."""
        pieces, marks = [], []
        done = length = 0
        for bracket in _BRACKET.finditer(text):
            if labelled := self._read(bracket[1].strip(), record):
                label, words = labelled
                length += bracket.start() - done
                marks.append(Mark(length, length + len(words), *label))
                pieces += [text[done : bracket.start()], words]
                length += len(words)
                done = bracket.end()
        return "".join([*pieces, text[done:]]), marks

    def _read(self, inside: str, record: Record) -> tuple[tuple[str, str], str] | None:
        cuts = [word.end() for word in _WORD.finditer(inside)][:_LONGEST_LABEL]
        heads = [" ".join(inside[:cut].split()) for cut in cuts]
        if heads and (heads[0] == SUBJECT or heads[0].startswith(ADDITIONAL)):
            return (SUBJECT if heads[0] == SUBJECT else ADDITIONAL, ""), inside[cuts[0] :]
        for head, cut in zip(heads[::-1], cuts[::-1], strict=True):
            if label := self._labels.get(head.casefold()):
                return label, inside[cut:]
        kinds = {message.type for message in record.messages}
        own = [label for label, (kind, _) in self._labels.items() if kind in kinds] if heads else []
        for head in heads:
            close = get_close_matches(head, [SUBJECT, ADDITIONAL], 1, 0.8)
            if close := close or get_close_matches(head.casefold(), own, 1, 0.8):
                meant = ".".join(filter(None, self._labels.get(close[0], close)))
                raise PlansmithError(
                    f"{record.place or f'record {record.id}'}: the markup [{inside}] names no type; did you "
                    f"mean {meant!r}? If the brackets are part of the text, use round ones."
                )
        return None


def apply_marks(
    draft: Draft, marks: Sequence[Mark], found: Sequence[Match], language: Language
) -> list[Match]:
    """Tag what the user marked, and return the matches that the marks leave standing."""
    facts = draft.facts
    marked: set[int] = set()
    for mark in marks:
        start, end = bisect_left(draft.starts, mark.start), bisect_left(draft.starts, mark.end)
        if start == end:
            continue
        end = min(end, draft.paragraphs[bisect_right(draft.paragraphs, start)])
        inside = [match for match in found if start <= match.start and match.end <= end]
        options = _options(draft, mark, inside)
        if not options:
            # A triple's subject is known only from what follows, as any pronoun's is.
            if mark.type != SUBJECT:
                draft.reject(start, end)
            continue
        spelt = {entity: match for match in inside for entity in match.entities}
        message, entity = min(
            options, key=lambda o: (o[1] not in spelt, o[1] in marked, o[0] in dict(draft.pinned))
        )
        match = spelt.get(entity)
        pronoun = language.pronouns.get(draft.source(start, end).lower())
        if match and (match.style or _only_articles(draft, start, end, match, language)):
            start = match.start
            draft.accept(match, entity)
        elif pronoun:
            draft.mention(start, end, entity, Kind.POSSESSIVE if pronoun[1] else Kind.PRONOUN)
        else:
            is_subject = not entity or mark.slot == "subject"
            draft.mention(start, end, entity, Kind.DESCRIPTION if is_subject else Kind.PARAPHRASE)
        draft.pinned += ((message, start),)
        if entity and not facts.resources[entity]:
            marked.add(entity)
    left = [m._replace(entities=tuple(e for e in m.entities if e not in marked)) for m in found]
    return [match for match in left if match.entities and draft.is_free(match.start, match.end)]


def _options(draft: Draft, mark: Mark, inside: Sequence[Match]) -> list[tuple[int, int]]:
    """The (fact, entity) pairs that a mark may mean."""
    facts = draft.facts
    if mark.type == SUBJECT:
        subjects = list(dict.fromkeys(arguments[0] for arguments in facts.pairs))
        named = [entity for match in inside for entity in match.entities if entity in subjects]
        return [(-1, entity) for entity in (subjects if len(subjects) == 1 else named)]
    options = []
    for number, fact in enumerate(facts.table.facts[: min(facts.table.structure.behind, default=None)]):
        message = facts.record.messages[fact.message]
        if message.type == mark.type and facts.resources[fact.object]:
            options.append((number, fact.subject if mark.slot == "subject" else fact.object))
        elif message.type == mark.type and mark.slot in ("", message.slots[fact.slot][0]):
            options.append((number, fact.object))
    return options


def _only_articles(draft: Draft, start: int, end: int, match: Match, language: Language) -> bool:
    rest = draft.keys[start : match.start] + draft.keys[match.end : end]
    return all(key in language.articles or not key.isalnum() for key in rest)
