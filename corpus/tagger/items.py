"""Lists whose items have sentences of their own: which of them are alike, and the words for a yes or a no."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import log

from plansmith.corpus.annotations import Kind, Mention, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.facts.table import Fact, Facts
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.tagger.bands import with_saying
from plansmith.corpus.tagger.chance import SURPRISE, evidence
from plansmith.corpus.tagger.parties import Parties

_OPENING = 1 / 3
"""Of the mentions of a list's items, those that open their sentence, if the items are subjects."""
_SELDOM = 0.1
"""An answer that is found in more of its items' sentences has words of its own already."""
_PRECISE = 0.85
_USUAL = 0.25
"""A word that fewer of an answer's sentences have may say more than the answer does."""

_Answer = tuple[str, bool]


def tag_items(corpus: TaggedCorpus, parties: Parties) -> TaggedCorpus:
    """Pool the lists that both parties have, and tag the answers that the items' sentences give in words."""
    lists = subject_lists(corpus)
    shared = {member for party, member in map(parties.split, lists) if party and member}
    pools = tuple(sorted(pool for pool in shared if _may_pool(pool, corpus.domain, parties)))
    if pools:
        corpus = corpus._replace(domain=replace(corpus.domain, parties=parties.names, pools=pools))
    return _tag_answers(corpus, lists) if lists else corpus


def _may_pool(pool: str, domain: Domain, parties: Parties) -> bool:
    """Whether both lists name their items alike, and no field of the record's own has the pool's name."""
    namings = [naming for kind, naming in domain.items.items() if parties.split(kind)[1] == pool]
    taken = any(kind == pool or kind.startswith(f"{pool}.") for kind in domain.answers)
    return len(namings) == len(parties.names) and len(set(namings)) == 1 and not taken


def named_items(corpus: TaggedCorpus) -> Iterator[tuple[Fact, TaggedSentence, Mention]]:
    """Each place where a text gives an item's own name, with the fact that lists the item."""
    for facts, texts in corpus.with_facts() if corpus.domain.items else ():
        for sentence in (sentence for text in texts for sentence in text):
            for number, (_, place) in sentence.said:
                fact, mention = facts.facts[number], sentence.mentions[place]
                if fact.object in facts.structure.links and mention.kind != Kind.PARAPHRASE:
                    yield fact, sentence, mention


def subject_lists(corpus: TaggedCorpus) -> set[str]:
    """The lists, by the record's own names for them, whose items often open a sentence."""
    named, opening = Counter[str](), Counter[str]()
    for fact, _, mention in named_items(corpus):
        named[fact.field or fact.type] += 1
        opening[fact.field or fact.type] += mention.start == 0
    return {kind for kind, count in named.items() if opening[kind] >= _OPENING * count}


def _answers(facts: Facts, sentence: TaggedSentence, lists: set[str]) -> Iterator[tuple[_Answer, int]]:
    """The yes-or-no members of the one item that a sentence gives other members of, each with its fact."""
    links = facts.structure.links
    named = {mention.entity for mention in sentence.mentions if mention.entity in links}
    if len(named) == 1 and any(facts.facts[one.fact].subject in named for one in sentence.said):
        link = facts.facts[links[item := named.pop()]]
        for number in facts.structure.about[item] if (link.field or link.type) in lists else ():
            if (answer := facts.value(number).answer) is not None:
                yield (facts.facts[number].type, answer), number


def _free_words(sentence: TaggedSentence, language: Language) -> dict[str, int]:
    """The words that mean something and that nothing has claimed, each with its last place."""
    spans = [*[(one.start, one.end) for one in sentence.mentions], *sentence.foreign]
    taken = {at for start, end in spans for at in range(start, end)}
    return {
        word: at
        for at, word in enumerate(map(str.lower, sentence.tokens))
        if at not in taken and word.isalpha() and word not in language.function_words
    }


def _cues(corpus: TaggedCorpus, lists: set[str]) -> dict[_Answer, list[str]]:
    """For each answer, the words that go with it beyond chance and hardly ever with the other."""
    language, given, found = LANGUAGES[corpus.language], Counter[_Answer](), Counter[_Answer]()
    words = defaultdict[_Answer, Counter[str]](Counter)
    for facts, texts in corpus.with_facts():
        for sentence in (sentence for text in texts for sentence in text):
            for answer, number in _answers(facts, sentence, lists):
                given[answer] += 1
                found[answer] += any(one.fact == number for one in sentence.said)
                words[answer].update(_free_words(sentence, language).keys())
    cues = {}
    for (kind, value), total in given.items():
        own, other, rest = words[kind, value], words[kind, not value], given[kind, not value]
        least = SURPRISE + log(max(1, sum(count > 2 for count in own.values())))
        cues[kind, value] = [
            word
            for word, count in own.most_common()
            if found[kind, value] < _SELDOM * total and count >= _PRECISE * (count + other[word])
            # A word is precise by chance alone with an answer that nearly all items give.
            if other[word] / max(rest, 1) <= (1 - _PRECISE) * count / total
            if count >= _USUAL * total
            if evidence(count, count + other[word], total, total + rest) >= least
        ]
    return cues


def _tag_answers(corpus: TaggedCorpus, lists: set[str]) -> TaggedCorpus:
    language, cues = LANGUAGES[corpus.language], _cues(corpus, lists)
    if not any(cues.values()):
        return corpus

    def tagged(facts: Facts, sentence: TaggedSentence) -> TaggedSentence:
        for answer, number in list(_answers(facts, sentence, lists)):
            free = _free_words(sentence, language)
            places = {free[word] for word in cues[answer] if word in free}
            if places and all(one.fact != number for one in sentence.said):
                fact, end = facts.facts[number], max(places) + 1
                mention = Mention(_start(sentence, places, language), end, fact.object, Kind.PARAPHRASE)
                sentence = _with_answer(sentence, number, mention, fact.subject)
        return sentence

    records = [
        TaggedRecord(facts.record, tuple(tuple(tagged(facts, one) for one in text) for text in texts))
        for facts, texts in corpus.with_facts()
    ]
    return corpus._replace(records=tuple(records))


def _start(sentence: TaggedSentence, cues: set[int], language: Language) -> int:
    """Where the phrase of the last cues begins: "off the bench", "in his first race"."""
    start = max(cues)
    while start - 1 in cues:
        start -= 1
    taken = {at for mention in sentence.mentions for at in range(mention.start, mention.end)}
    binding = language.function_words - language.articles - language.verbs - language.pointing
    for words in (language.articles, binding - {language.conjunction}):
        start -= start > 0 and start - 1 not in taken and sentence.tokens[start - 1].lower() in words
    return start


def _with_answer(sentence: TaggedSentence, fact: int, mention: Mention, item: int) -> TaggedSentence:
    """An answer qualifies all that its sentence says, so it counts as said last wherever it stands."""
    added = with_saying(sentence, fact, mention, item)
    return added._replace(said=tuple(sorted(added.said, key=lambda one: one.fact == fact)))
