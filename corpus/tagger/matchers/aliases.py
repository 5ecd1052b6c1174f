"""Tags single words that stand for a name without spelling it: "Turkish", "American", "USA"."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from plansmith.corpus.annotations import Kind
from plansmith.corpus.languages import Language
from plansmith.corpus.shards.teams import summed
from plansmith.corpus.tagger.chance import ENOUGH_TO_JUDGE
from plansmith.corpus.tagger.draft import Draft
from plansmith.corpus.tagger.matchers.spelling import names_slot
from plansmith.corpus.tokens import fold, tokenize

_LEAST_TIMES = 3
_HELD, _HELD_IF_DERIVED = 0.75, 0.3
"""The share of a word's texts whose record must have the name."""


class Alias(NamedTuple):
    """A name that a word may stand for."""

    derived: bool
    times: int
    """In how many texts the word is there and the name is missing."""
    name: str


def tag_aliases(drafts: Sequence[Draft], language: Language) -> None:
    """Learn the words that turn up where a name is missing, and tag them wherever the record has the name."""
    options = _options(drafts, language)
    places: defaultdict[str, list[tuple[Draft, int]]] = defaultdict(list)
    if not options:
        return
    for draft in drafts:
        for i in [i for i in draft.find(options) if not draft.taken[i]]:
            if draft.tokens[i][0].isupper() or not language.capital_nouns:
                places[draft.keys[i]].append((draft, i))
    values = options.keys() & {fold(spelt) for draft in drafts for spelt in draft.facts.spelt}
    uses = {word: (len(found), sum(map(_has_capital, found))) for word, found in places.items()}
    values, uses = summed((values, uses))
    likely = {word: [one for one in options[word] if _is_likely(one, *uses[word])] for word in places}
    held = summed({word: _holders(places[word], own) for word, own in likely.items()})
    for word, found in places.items():
        aliases = sorted(
            [one for one in likely[word] if _holds(one, held[word], uses[word][0])], reverse=True
        )
        for draft, i in found if aliases else ():
            spelt = draft.facts.spelt
            for derived, times, name in aliases:
                # A field's other paraphrases have been judged as cues, with their negations.
                if name in spelt and (derived or draft.facts.resources[spelt.index(name)]):
                    # "Sparta" for Spata and "Agra" for India show where the fact is, but do not say it.
                    regular = derived and word.startswith(fold(name).partition(" ")[0][:-2])
                    _tag(
                        draft,
                        i,
                        spelt.index(name),
                        word not in values and (regular or times >= ENOUGH_TO_JUDGE),
                    )
                    break


def _options(drafts: Sequence[Draft], language: Language) -> dict[str, list[Alias]]:
    instead: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for draft in drafts:
        facts = draft.facts
        free: set[str] = set()
        for entity in draft.unmentioned():
            name, slot = facts.spelt[entity], facts.slots[entity]
            if name[:1].isupper() and facts.senses[entity] == name:
                free = free or set(filter(str.isalpha, compress(draft.keys, draft.free())))
                instead[name].update(
                    [w for w in free - language.function_words if not names_slot(w, slot, language)]
                )
    options: defaultdict[str, list[Alias]] = defaultdict(list)
    for name, counts in summed(instead).items():
        own = [fold(word) for word in tokenize(name.partition("(")[0]) if word[0].isupper() and len(word) > 3]
        for word, times in counts.items():
            derived = (
                len(own) == 1
                and word != own[0]
                and (language.related(word, own[0]) or word.startswith(own[0]))
            )
            if derived or times >= _LEAST_TIMES:
                options[word].append(Alias(derived, times, name))
    return options


def _has_capital(place: tuple[Draft, int]) -> bool:
    draft, i = place
    return i > 0 and draft.tokens[i][0].isupper()


def _is_likely(alias: Alias, uses: int, capitals: int) -> bool:
    """Whether a word is derived from the name, or else is a name itself and often stands in for this one."""
    return alias.derived or (3 * alias.times >= uses and 2 * capitals >= uses)


def _holders(found: list[tuple[Draft, int]], aliases: list[Alias]) -> Counter[str]:
    return Counter([alias.name for alias in aliases for draft, _ in found if alias.name in draft.facts.spelt])


def _holds(alias: Alias, holders: Counter[str], uses: int) -> bool:
    """Whether the word keeps to the records that have the name."""
    return holders[alias.name] >= (_HELD_IF_DERIVED if alias.derived else _HELD) * uses


def _tag(draft: Draft, start: int, entity: int, reusable: bool) -> None:
    keys, close = draft.keys, draft.sentence(start)[1]
    end = start + 1
    while end < close and (not keys[end] or (keys[end] == "." and not keys[end - 1] and end + 1 < close)):
        end += 1
    if draft.is_free(start, end):
        # An acronym is the name in another spelling.
        draft.mention(start, end, entity, Kind.LITERAL if draft.tokens[start].isupper() else Kind.PARAPHRASE)
        if not reusable:
            draft.reject(start, end)
