"""Learn a `HouseStyle` from the mentions in a tagged corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from typing import TypeVar

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.facts.table import RECORD
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.realizer.style.house_style import (
    DISAMBIGUATOR,
    PERSON,
    HouseStyle,
    Position,
    possible_shortenings,
)
from plansmith.realizer.style.mention_counts import Referent, Tally
from plansmith.realizer.style.number_styles import learn_styles
from plansmith.realizer.style.short_names import Shortening, head_noun, shorten

K = TypeVar("K")
T = TypeVar("T")

_WORD = re.compile(r"[^\W_]+")
_ASIDE = re.compile(r"(\.?)(?: \([^()]*\)| [a-z]+)")
_SURE = 0.9
"""The share of writers who must agree on a pronoun."""
_NESTED = 0.4
"""The share of writers who must put one place within another."""
_SHORTENED, _LEAST_SHORTENED = 0.1, 3
"""The share of later mentions, and their number, from which a way of shortening names is in use."""


def _as_name(mention: str, text: str) -> str:
    """An identifier's own letters and marks, as far and in the case that a mention has them.

    Nothing if the mention leaves out more than what sets the name apart from others of its kind: an
    aside in brackets, or a last word in lower case ("English language").
    """
    said, own = _WORD.findall(mention), list(_WORD.finditer(text))
    if not said or [word.lower() for word in said] != [word[0].lower() for word in own[: len(said)]]:
        return ""
    end = own[len(said) - 1].end()
    if len(said) == len(own):
        end = len(text)
    elif aside := _ASIDE.fullmatch(text, end):
        end += len(aside[1])
    else:
        return ""
    words = iter(said)
    name = _WORD.sub(lambda _: next(words), text[:end])
    return name if name.lower() == text[:end].lower() else ""


def _plural(text: str, language: Language) -> str:
    """That of a common noun which has an identifier's capital; nothing for any other name."""
    start, space, last = text.lower().rpartition(" ")
    many = start + space + language.plural(last)
    return many if language.is_common_phrase(text) and many != text.lower() else ""


def _usual(votes: dict[K, Counter[T]], least: int, share: float) -> dict[K, T]:
    """The answer for each key on which enough votes agree."""
    tops = {key: (counts.most_common(1)[0], counts.total()) for key, counts in votes.items()}
    return {key: top for key, ((top, count), total) in tops.items() if count >= max(least, share * total)}


def _by_position(
    votes: dict[str, Counter[bool]], roles: dict[str, set[Position]], share: float
) -> dict[Position, bool]:
    """The usual answer for each position on which a `share` of its entities agree."""
    by_role: dict[Position, Counter[bool]] = defaultdict(Counter)
    for text, answer in _usual(votes, 1, 0.75).items():
        for role in sorted(roles[text]):
            by_role[role][answer] += 1
    return _usual(by_role, 1, share)


def _learn_names(naming: HouseStyle, written: dict[Referent, Counter[str]]) -> None:
    language = LANGUAGES[naming.language]
    forms: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for entity, counts in written.items():
        forms[entity.text, entity.resource] += counts
    for (text, resource), counts in forms.items():
        names = Counter[str]()
        for mention, count in counts.items():
            names[_as_name(mention, text) if resource else mention * (mention.lower() == text.lower())] += (
                count
            )
        del names[""]
        many = _plural(text, language) if resource else ""
        if many and sum(n for one, n in counts.items() if one.lower() == many) > max(1, names.total()):
            naming.names[text], naming.plurals[text] = many, True
            continue
        # A people's name is given as one of them: "Texan".
        many = text + "".join(language.endings[:1])
        if resource and language.names_people(many, True) and counts[many] > 2 * names.total() + 1:
            naming.names[text], naming.plurals[text] = many, True
            continue
        # Writers are careless with capitals, so the record's own stand unless most of them disagree.
        names.update({name: 2 * count for name, count in names.items() if text.startswith(name)})
        # Nor does copying the record's capital show much, where some writers make a common noun of it.
        if language.is_common_phrase(text) and 10 * names[text.lower()] > names[text] / 3:
            del names[text]
        if (core := text.partition(" (")[0]) != text and resource and 4 * names[core] > names[text]:
            del names[text]
        for name, count in names.most_common(1):
            if resource:
                naming.names[text] = name
            # Some writers give any word a capital: "white and Black".
            elif (
                name != text and count > 1 and not (text.islower() and language.is_common_phrase(name, True))
            ):
                naming.spellings[text] = name
    lower: dict[Position, Counter[bool]] = defaultdict(Counter)
    dropped = Counter[bool]()
    for entity in written:
        if not entity.resource and not entity.text.islower():
            lower[entity.role][naming.spellings.get(entity.text, entity.text).islower()] += 1
        elif entity.resource and (name := naming.names.get(entity.text, "")):
            lower[entity.role][name.islower()] += 1
            if DISAMBIGUATOR.search(str(entity.value)):
                dropped["(" not in name] += 1
    for position, usual in _usual(lower, 4, 0.75).items():
        naming.habits(position).lower = usual
    naming.drop_disambiguators = dropped[True] >= dropped[False]


def _learn_articles(naming: HouseStyle, seen: dict[Referent, Counter[bool]]) -> None:
    names: dict[str, Counter[bool]] = defaultdict(Counter)
    for entity, counts in seen.items():
        names[entity.text] += counts
    language = LANGUAGES[naming.language]
    takes = {
        text: counts[True] > max(1, counts[False] / (2 if text.islower() else 1))
        or (language.takes_article(text) and 4 * counts[True] >= counts[False])
        for text, counts in names.items()
    }
    firsts: dict[str, Counter[bool]] = defaultdict(Counter)
    lasts: dict[str, Counter[bool]] = defaultdict(Counter)
    roles: dict[Position, Counter[bool]] = defaultdict(Counter)
    for entity in seen:
        roles[entity.role][takes[entity.text] or not names[entity.text][False]] += 1
    usually = _usual(roles, 2, 0.7)
    # One mention says little of a name, but in a catalogue each name has no more.
    takes |= {one.text: True for one in seen if usually.get(one.role) and not names[one.text][False]}
    for text, answer in takes.items():
        first, *rest = naming.names.get(text, text).split(" ")
        if rest:
            firsts[first][answer] += 1
            lasts[rest[-1]][answer] += 1
    if any(takes.values()):
        naming.articles = takes
        naming.articles_by_first, naming.articles_by_last = _usual(firsts, 2, 0.7), _usual(lasts, 2, 0.7)
        for position, usual in usually.items():
            naming.habits(position).article = usual


def _in_use(votes: Counter[bool]) -> bool:
    return votes[True] >= max(_LEAST_SHORTENED, _SHORTENED * votes.total())


def _learn_short_names(naming: HouseStyle, tally: Tally) -> None:
    """The ways of shortening a name that writers use now and then where they name an entity again."""
    language = LANGUAGES[naming.language]
    nouns = Counter[str]()
    for entity, counts in tally.later.items():
        noun = head_noun(entity.text, language)
        nouns[noun] += counts[f"{language.article} {noun}"]
    naming.nouns = sorted(noun for noun, count in nouns.items() if count >= _LEAST_SHORTENED)
    relations: dict[str, Counter[bool]] = defaultdict(Counter)
    for entity, counts in tally.later.items():
        for kind in {kind for kind, slot in tally.roles[entity.text] if slot == "object"}:
            used = counts[f"{language.article} {kind}"]
            relations[kind].update({True: used, False: counts.total() - used})
    naming.relations = sorted(kind for kind, own in relations.items() if _in_use(own))
    votes: dict[tuple[Position | None, Shortening], Counter[bool]] = defaultdict(Counter)
    for entity, counts in tally.later.items():
        gender = (
            naming.entity_gender(entity.text, naming.role_signs(tally.roles[entity.text]))
            if entity.resource
            else None
        )
        for how in possible_shortenings(gender):
            if short := shorten(naming.names.get(entity.text, entity.text), how, language, naming.nouns):
                used = counts[short.lower()]
                votes[None if entity.resource else entity.role, how].update(
                    {True: used, False: counts.total() - used}
                )
    for (position, how), own in votes.items():
        if _in_use(own):
            (naming.habits(position).shortenings if position else naming.shortenings).append(how)


def _learn_class_nouns(naming: HouseStyle, tally: Tally) -> None:
    """For each predicate, the noun by which writers refer to half of its subjects or more: "the dish"."""
    language = LANGUAGES[naming.language]
    if not language.article:
        return
    called: dict[str, set[str]] = defaultdict(set)
    for entity, counts in tally.later.items():
        for article, _, noun in (mention.partition(" ") for mention in counts):
            # "The country" is as often where a thing is as the thing itself.
            if article in language.definite and noun.isalpha() and language.place_size(noun) is None:
                called[entity.text].add(noun)
    subjects: dict[Position, list[str]] = defaultdict(list)
    for text, roles in tally.roles.items():
        for role in sorted(role for role in roles if role.slot == "subject"):
            subjects[role].append(text)
    for role, texts in subjects.items():
        habits, votes = naming.habits(role), Counter(noun for text in texts for noun in sorted(called[text]))
        for noun, count in votes.most_common(1):
            habits.noun = noun if count >= max(_LEAST_SHORTENED, len(texts) / 2) else ""


def _learn_singulars(naming: HouseStyle, counted: dict[str, Counter[str]]) -> None:
    language = LANGUAGES[naming.language]
    for text, counts in counted.items():
        name, usual = naming.names.get(text, text), counts.most_common(1)[0][0]
        if any(name == usual + ending for ending in language.endings):
            naming.singulars[name] = usual


def _learn_topic(naming: HouseStyle, tally: Tally, corpus: TaggedCorpus) -> None:
    """Decide on a pronoun from the genders by which each record's writers referred to its topic."""
    language = LANGUAGES[naming.language]
    genders = Counter[str]()
    fields: dict[str, Counter[bool]] = defaultdict(Counter)
    for facts, counts in tally.topics:
        genders += counts
        for number in facts.structure.about.get(RECORD, ()) if counts else ():
            if stated := language.genders.get(facts.value(number).text.lower()):
                fields[facts.facts[number].type][stated == counts.most_common(1)[0][0]] += 1
    agreeing = [name for name, usual in _usual(fields, 3, _SURE).items() if usual]
    naming.gender_field = max(agreeing, key=lambda name: fields[name][True], default="")
    if genders:
        usual, count = genders.most_common(1)[0]
        # Where nouns have a gender, it is the common noun's: "die Wohnung ... sie", "le colis X ... il".
        introduced = tally.introduced[True] > _SURE * tally.introduced.total()
        if corpus.topic is None:
            openers = [text[0].tokens[0].lower() for _, texts in corpus.records for text in texts if text]
            introduced = sum(word in language.definite for word in openers) > _SURE * len(openers)
        grammatical = (
            introduced or (corpus.topic is None and bool(naming.description))
        ) and not language.natural_gender
        sure = count >= _SURE * genders.total() and (usual == "n" or grammatical)
        naming.gender = usual if sure else PERSON if genders["n"] < count else ""


def _addressed(roles: dict[str, set[Position]], language: Language) -> list[str]:
    """The predicates of which at least half the objects open with such a word as "in"."""
    votes: dict[str, Counter[bool]] = defaultdict(Counter)
    for text, own in roles.items():
        for kind in (kind for kind, slot in own if slot == "object"):
            votes[kind][text.partition(" ")[0].lower() in language.containing] += 1
    return sorted(kind for kind, own in votes.items() if own[True] >= own[False])


def learn_house_style(corpus: TaggedCorpus, verbs: frozenset[str], ends_name: Container[str]) -> HouseStyle:
    """How the corpus's writers spell values and refer to entities."""
    tally = Tally(corpus.language, verbs, ends_name)
    for facts, texts in corpus.with_facts():
        tally.add(facts, texts)
    naming = HouseStyle(corpus.language)
    _learn_names(naming, tally.names)
    _learn_articles(naming, tally.articles)
    learn_styles(naming, tally.numbers)
    # In other languages even a thing's pronoun follows the gender of a noun that the record does not give.
    if LANGUAGES[corpus.language].natural_gender:
        naming.things, plurals = _usual(tally.things, 2, 0.75), _usual(tally.plurals, 2, 0.75)
        naming.plurals = {
            key: many for key, many in plurals.items() if many or key.endswith("s")
        } | naming.plurals
        for position, thing in _by_position(tally.things, tally.roles, _SURE).items():
            naming.habits(position).thing = thing
        for position, many in _by_position(tally.plurals, tally.roles, 0.6).items():
            naming.habits(position).plural = many
    _learn_short_names(naming, tally)
    _learn_class_nouns(naming, tally)
    _learn_singulars(naming, tally.counted)
    naming.unlocated = sorted(kind for kind, own in tally.located.items() if own[False] > own[True])
    naming.addressed = _addressed(tally.roles, LANGUAGES[corpus.language])
    for (small, large), votes in tally.nested.items():
        if (
            votes[True] >= max(2, _NESTED * votes.total())
            and small not in LANGUAGES[corpus.language].countries
        ):
            naming.within.setdefault(small, []).append(large)
    naming.description = next((text for text, count in tally.descriptions.most_common(1) if count), "")
    ends = [text[-1].tokens[-1] for _, texts in corpus.records for text in texts if text]
    naming.last_stop = not ends or 10 * sum(not end[-1].isalnum() for end in ends) >= len(ends)
    _learn_topic(naming, tally, corpus)
    return naming
