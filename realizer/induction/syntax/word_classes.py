"""Find the words that show where a phrase begins: finite verbs, prepositions and the conjunction."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from plansmith.corpus.annotations import Kind, TaggedCorpus, TaggedSentence
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import LANGUAGES

_SHARE = 0.2
"""A participle or a noun also follows a subject now and then, by a slip; a verb does so often."""
_LONGEST_ASIDE = 2


def _sentences(corpus: TaggedCorpus) -> Iterator[TaggedSentence]:
    return (sentence for _, texts in corpus.records for text in texts for sentence in text)


def _count_tokens(corpus: TaggedCorpus) -> Counter[str]:
    return Counter(chain.from_iterable(sentence.tokens for sentence in _sentences(corpus)))


def _about_parties(corpus: TaggedCorpus) -> set[int]:
    """The identities of the sentences whose first mention is the name of a party in a role."""
    roles = {role.name for role in corpus.domain.roles}
    return {
        id(sentence)
        for facts, texts in (corpus.with_facts() if roles else ())
        for text in texts
        for sentence in text
        for fact, mentions in sentence.said
        if mentions[1] == 0 and facts.value(fact).sort is Sort.TEXT
        if facts.facts[fact].type.partition(".")[0] in roles
    }


def find_verbs(corpus: TaggedCorpus) -> frozenset[str]:
    """The words that often come straight after a subject pronoun, or the subject that opens a sentence."""
    language = LANGUAGES[corpus.language]
    after_subject = Counter[str]()
    of_parties = _about_parties(corpus)
    everywhere = _count_tokens(corpus)
    subjects = {token for token in everywhere if token.lower() in language.subjects}
    for sentence in _sentences(corpus):
        tokens, mentions = sentence.tokens, sentence.mentions
        # After a conjunction any kind of word may stand, so that place is no evidence either way.
        for before, word in pairwise(("", *tokens)) if language.conjunction in ("", *tokens) else ():
            if before == language.conjunction:
                everywhere[word] -= 1
        if language.inverts:
            after_subject.update(
                [tokens[m.start - 1] for m in mentions if m.kind == Kind.PRONOUN and m.start > 1]
            )
        ends = [] if subjects.isdisjoint(tokens) else [at + 1 for at, t in enumerate(tokens) if t in subjects]
        if mentions and mentions[0].kind not in (Kind.POSSESSIVE, Kind.PARAPHRASE):
            first = mentions[0]
            opens = first.start == 0 or (first.start == 1 and tokens[0].lower() in language.definite)
            subject = id(sentence) in of_parties or any(said.mentions[0] == 0 for said in sentence.said)
            if opens and subject and first.end not in ends:
                ends.append(_past_an_aside(tokens, first.end))
        for end in ends:
            if end < len(tokens) and end not in [mention.start for mention in mentions]:
                after_subject[tokens[end]] += 1
    found = {
        word
        for word, count in after_subject.items()
        if word.isalpha() and word.islower() and count >= _SHARE * everywhere[word]
    }
    small = language.function_words | language.hedges | language.pointing | language.neutral
    verbs = language.verbs | (found - small)
    lone = _lone_verbs(corpus, verbs)
    return verbs | {word for word, count in lone.items() if count >= max(2, everywhere[word] / 2)} - small


def _past_an_aside(tokens: tuple[str, ...], end: int) -> int:
    """Where the verb of a subject that ends here must stand: "Jo Ash, 31, passed"."""
    aside = tokens[end : end + _LONGEST_ASIDE + 2]
    return end + aside.index(",", 1) + 1 if aside[:1] == (",",) and "," in aside[1:] else end


def _lone_verbs(corpus: TaggedCorpus, known: frozenset[str]) -> Counter[str]:
    """How often a word is all that can be a sentence's verb, and an article follows: "the scan showed a"."""
    language, votes = LANGUAGES[corpus.language], Counter[str]()
    for sentence in _sentences(corpus):
        if known.isdisjoint(tokens := sentence.tokens) and sentence.mentions:
            first = sentence.mentions[0].start
            ends = [at for at in range(1, first) if at + 1 == first or tokens[at + 1] in language.articles]
            votes.update([tokens[at] for at in ends if at > 1 and language.may_be_finite(tokens[at])][:1])
    return votes


def find_openers(corpus: TaggedCorpus) -> frozenset[str]:
    """The words that mostly have an article or a name after them, as prepositions do and nouns do not."""
    articles = LANGUAGES[corpus.language].articles
    everywhere, before = _count_tokens(corpus), list[str]()
    for sentence in _sentences(corpus):
        tokens, starts = sentence.tokens, {mention.start for mention in sentence.mentions}
        if not articles.isdisjoint(tokens):
            starts.update([at for at, token in enumerate(tokens) if token in articles])
        before += [tokens[at - 1] for at in starts if at]
    return frozenset(word for word, count in Counter(before).items() if 2 * count > everywhere[word] + 2)


def find_conjunction(corpus: TaggedCorpus) -> str:
    """The word that most often joins two items of a list, or two figures of an item, if one does."""
    between = Counter[str]()
    for facts, texts in corpus.with_facts():
        for sentence in (sentence for text in texts for sentence in text):
            for one, other in pairwise(sentence.said):
                first, second = facts.facts[one.fact], facts.facts[other.fact]
                end, start = (
                    sentence.mentions[one.mentions[-1]].end,
                    sentence.mentions[other.mentions[-1]].start,
                )
                gap = [token for token in sentence.tokens[end:start] if token.isalpha()]
                if first.type == second.type:
                    between.update(gap if len(gap) == 1 else ())
                elif first.subject == second.subject and first.subject in facts.structure.links:
                    # An item's figures are listed too, each with its noun.
                    between.update(gap[1:] if len(gap) == start - end == 2 else ())
    return next((word for word, count in between.most_common(1) if count > 1), "")
