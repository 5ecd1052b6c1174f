"""From "the capital of X is Y", the forms that spare X's name: "its capital is", ", whose capital is"."""

from collections.abc import Iterator, Sequence

from plansmith.corpus.languages import Language
from plansmith.corpus.languages.labels import Form
from plansmith.realizer.grammar.arrays import ANY_TYPE
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned
from plansmith.realizer.grammar.lexicon import Lexicon, written
from plansmith.realizer.induction.phrases import Costed
from plansmith.realizer.phrasebook.wording import Phrase

_AS_OWNER, _AS_RELATIVE = 0.3, 0.9
"""What the two forms cost beyond the writers' own, which so stays the choice where the name is new."""


def with_owners(wordings: Sequence[Costed], lexicon: Lexicon, language: Language) -> Iterator[Costed]:
    """The phrases are those of single triples. The forms are the language's patterns for a noun."""
    opening = next((p.text for p in language.patterns if p[:2] == (Form.NOUN, Phrase.CLOSED_NEXT)), "")
    relative = [lexicon.number(written(word)) for word in opening.partition("LABEL")[0].split()]
    article, of = lexicon.among([language.article]), lexicon.among(language.belonging)
    small, copulas = lexicon.among(language.function_words), lexicon.among(language.copulas)
    for one in wordings if language.genitive else ():
        phrase, children = one.phrase, one.phrase.children
        unit = next(leaf for leaf in children if isinstance(leaf, Unit))
        at = next((at for at, leaf in enumerate(children) if mentioned(leaf) == unit.subject), 0)
        if phrase.label != Phrase.CLAUSE or at < 3 or children[0] not in article:
            continue
        noun, rest = children[1 : at - 1], children[at + 1 :]
        plain = all(isinstance(word, int) and word >= 0 and word not in small for word in noun)
        if not (plain and children[at - 1] in of and rest[0] in copulas):
            continue
        owner = children[at], lexicon.number(written(language.genitive))
        forms = [(phrase._replace(children=(*owner, *noun, *rest), frame=-1), _AS_OWNER)]
        if relative:
            whose = Node(Phrase.CLOSED_NEXT, (*relative, *noun, *rest), unit.subject, phrase.tail, ANY_TYPE)
            forms.append((whose, _AS_RELATIVE))
        yield from (one._replace(phrase=form, costs=one.costs + cost, source=-1) for form, cost in forms)
