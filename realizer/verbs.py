"""Find a corpus's finite verbs, which tell where a predicate begins."""

from collections import Counter

from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.tagged import Kind, TaggedCorpus
from plansmith.realizer.idioms import IDIOMS

_SHARE = 0.2
"""A participle or a noun also follows a subject now and then, by a slip; a verb does so often."""


def find_verbs(corpus: TaggedCorpus) -> frozenset[str]:
    """The words that often come straight after the subject that opens a sentence."""
    idiom, language = IDIOMS[corpus.language], LANGUAGES[corpus.language]
    everywhere, after_subject = Counter[str](), Counter[str]()
    for sentence in (sentence for _, texts in corpus.records for text in texts for sentence in text):
        tokens, mentions = sentence.tokens, sentence.mentions
        everywhere.update(tokens)
        if not mentions or mentions[0].kind in (Kind.POSSESSIVE, Kind.PARAPHRASE):
            continue
        first = mentions[0]
        opens = first.start == 0 or (first.start == 1 and tokens[0].lower() in language.definite)
        about = any(said.mentions[0] == 0 for said in sentence.said)
        if (
            opens
            and about
            and first.end < len(tokens)
            and (len(mentions) < 2 or mentions[1].start > first.end)
        ):
            after_subject[tokens[first.end]] += 1
    found = {
        word
        for word, count in after_subject.items()
        if word.isalpha() and word.islower() and count >= _SHARE * everywhere[word]
    }
    return idiom.verbs | (found - language.function_words - idiom.loaded - idiom.neutral)
