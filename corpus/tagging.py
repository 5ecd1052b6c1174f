"""Finds where each text says each message of its record."""

from collections import Counter
from collections.abc import Sequence

from plansmith.corpus.languages import detect
from plansmith.corpus.records import Record, graph
from plansmith.corpus.tagged import Mention, Said, Sentence, TaggedCorpus, TaggedRecord
from plansmith.corpus.tokens import fold, locate_tokens, split_paragraphs, split_sentences, tokenize
from plansmith.corpus.values import plain


def tag_corpus(
    records: Sequence[Record], topic: str | None = None, language: str | None = None
) -> TaggedCorpus:
    """Tag every text. A topic or language of None is found out; the topic "" means none."""
    language = language or detect(w.lower() for r in records[:200] for t in r.texts[:1] for w in tokenize(t))
    if topic is None:
        first = Counter(
            m.type
            for r in records
            for t in r.texts
            for m in r.messages
            if not m.linked and t.startswith(str(m.slots[0][1]))
        )
        topic = next((k for k, n in first.most_common(1) if 3 * n > len(records)), None)
    tagged = [TaggedRecord(r, tuple(_tag(r, t, topic or None, language) for t in r.texts)) for r in records]
    return TaggedCorpus(tuple(tagged), topic or None, language)


def _tag(record: Record, text: str, topic: str | None, language: str) -> tuple[Sentence, ...]:
    g = graph(record, topic)
    linked = any(m.linked for m in record.messages)
    names = [
        (e, [fold(t) for t in tokenize(plain(v, linked))]) for e, v in enumerate(g.values) if v is not None
    ]
    names.sort(key=lambda n: -len(n[1]))
    done = {g.topic}
    out = []
    for p, paragraph in enumerate(split_paragraphs(text)):
        for s in split_sentences(paragraph, language):
            tokens, starts = locate_tokens(s)
            keys = [fold(t) for t in tokens]
            found = []
            for e, name in names:
                for i in range(len(keys)):
                    if (
                        name
                        and keys[i] == name[0]
                        and keys[i : i + len(name)] == name
                        and name[0] not in ("yes", "no")
                    ):
                        found.append(Mention(i, i + len(name), e))
                        keys[i : i + len(name)] = [""] * len(name)
            found.sort()
            at = {m.entity: i for i, m in reversed(list(enumerate(found)))}
            said = [
                Said(m, tuple(at.get(e, -1) for e in a))
                for m, a in enumerate(g.arguments)
                if m not in done and a[-1] in at
            ]
            said.sort(key=lambda x: max(x.mentions))
            done.update(x.message for x in said)
            out.append(Sentence(s, tuple(tokens), tuple(starts), tuple(found), tuple(said), (), p))
    return tuple(out)
