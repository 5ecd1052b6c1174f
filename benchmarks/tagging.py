"""Scores the tagger against WebNLG's own annotation of its dev split.

The tagger sees the triples and texts of train and dev, and none of the annotation. Each `<reference>` is
located in its text by matching the references' words, in order, against the text's. A mention and a
reference agree if they are of the same entity and share a token; each can agree with one other at most.
References that cannot be located count as missed. Texts with no annotation are left out.
"""

import json
import time
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from defusedxml import ElementTree

from benchmarks.public import data_folder, e2e, webnlg
from plansmith.corpus.annotations import TaggedSentence
from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.records import Message, Record
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.corpus.tokens import fold, tokenize

Triple = tuple[str, ...]


class Annotated(NamedTuple):
    """A text with its triples, its references as (entity, words, type), and its sentences' triples."""

    record: Record
    references: list[tuple[str, str, str]]
    sentences: list[list[Triple]]


def annotated(split: str = "dev") -> Iterator[Annotated]:
    """Each annotated text of a split."""
    for path in sorted((data_folder() / "webnlg" / split).rglob("*.xml")):
        for entry in ElementTree.parse(path).iter("entry"):
            triples = [triple.text.split(" | ") for triple in entry.iter("mtriple")]
            messages = tuple(Message(p, (("subject", s), ("object", o)), True) for s, p, o in triples)
            for lex in entry.iter("lex"):
                references = [(r.get("entity"), r.text or "", r.get("type")) for r in lex.iter("reference")]
                sentences = [
                    [tuple(t.text.split(" | ")) for t in sentence] for sentence in lex.iter("sentence")
                ]
                if references and (text := lex.findtext("text")):
                    yield Annotated(Record(entry.get("eid"), messages, (text,)), references, sentences)


def _letters(text: str) -> str:
    return "".join(c for token in tokenize(text) for c in fold(token) if c.isalnum())


def locate(gold: Annotated, sentences: tuple[TaggedSentence, ...]) -> list[range]:
    """The tokens of the text that each reference covers. The annotators' tokens differ from ours."""
    tokens = [_letters(token) for sentence in sentences for token in sentence.tokens]
    spans = []
    done = 0
    for _, words, _ in gold.references:
        wanted = _letters(words)
        found = range(0)
        for start in [*range(done, len(tokens)), *range(done)]:
            end, letters = start, ""
            while tokens[start] and end < len(tokens) and len(letters) < len(wanted):
                letters += tokens[end]
                end += 1
            if wanted and letters == wanted:
                found, done = range(start, end), end
                break
        spans.append(found)
    return spans


def compare(
    gold: Annotated, sentences: tuple[TaggedSentence, ...]
) -> tuple[list[tuple[str, range]], list[bool]]:
    """The mentions that agree with no reference, and for each reference whether a mention agrees with it."""
    values = [value and value.raw for value in Domain().facts(gold.record).values]
    mentions = []
    offset = 0
    for sentence in sentences:
        mentions += [
            (str(values[m.entity]), range(offset + m.start, offset + m.end)) for m in sentence.mentions
        ]
        offset += len(sentence.tokens)
    found = []
    for (entity, _, _), span in zip(gold.references, locate(gold, sentences), strict=True):
        agreeing = [m for m in mentions if m[0] == entity and set(m[1]) & set(span)]
        found.append(bool(agreeing))
        if agreeing:
            mentions.remove(agreeing[0])
    return mentions, found


def _count_order(gold: Annotated, sentences: tuple[TaggedSentence, ...], counts: Counter[str]) -> None:
    triples = [(m.slots[0][1], m.type, m.slots[1][1]) for m in gold.record.messages]
    theirs = {triple: n for n, sentence in enumerate(gold.sentences) for triple in sentence}
    ours = {triples[said.fact]: n for n, sentence in enumerate(sentences) for said in sentence.said}
    counts["triples"] += len(theirs)
    counts["triples said"] += len(theirs.keys() & ours.keys())
    if len(theirs) == len(triples) > 1:
        counts["orders"] += 1
        counts["orders equal"] += list(theirs) == list(ours)
    position = {triple: n for n, triple in enumerate(ours)}
    for a, b in combinations([triple for triple in theirs if triple in ours], 2):
        counts["pairs"] += 1
        counts["pairs in order"] += position[a] < position[b]
        counts["pairs grouped alike"] += (theirs[a] == theirs[b]) == (ours[a] == ours[b])


def score(train: list[Record], dev: list[Annotated]) -> dict[str, float]:
    """Precision and recall of the mentions, and agreement on the order and grouping of the triples."""
    tagged = tag_corpus([*train, *[gold.record for gold in dev]]).records[len(train) :]
    counts: Counter[str] = Counter()
    for gold, (_, (sentences,)) in zip(dev, tagged, strict=True):
        extra, found = compare(gold, sentences)
        counts["mentions"] += len(extra) + sum(found)
        for (_, _, kind), agreed in zip(gold.references, found, strict=True):
            counts.update(["references", kind, *["agreed", f"{kind} agreed"] * agreed])
        _count_order(gold, sentences, counts)
    shares = {
        "precision": ("agreed", "mentions"),
        "recall": ("agreed", "references"),
        **{f"recall_{kind}": (f"{kind} agreed", kind) for kind in ("name", "description", "pronoun")},
        "triples_found": ("triples said", "triples"),
        "order_exact": ("orders equal", "orders"),
        "order_pairs": ("pairs in order", "pairs"),
        "grouping_pairs": ("pairs grouped alike", "pairs"),
    }
    return {name: round(counts[part] / counts[whole], 4) for name, (part, whole) in shares.items()}


def _seconds(records: list[Record]) -> float:
    start = time.process_time()
    tag_corpus(records)
    return round(time.process_time() - start, 1)


def main() -> None:
    """Print the scores, and the CPU seconds that tagging each training set takes."""
    train = webnlg("train")
    scores = score(train, list(annotated()))
    print(json.dumps(scores | {"webnlg_seconds": _seconds(train), "e2e_seconds": _seconds(e2e("train"))}))


if __name__ == "__main__":
    main()
