"""A record as the chart sees it: what decides its wording, apart from the names that fill it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.facts.table import RECORD, EntityKind, Fact, Facts, Structure
from plansmith.corpus.facts.typed import Sort, Typed
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.languages.labels import Ends, Form, Label
from plansmith.corpus.memo import Recurring, shared
from plansmith.corpus.records import make
from plansmith.realizer.grammar.arrays import CHOICES, MASK
from plansmith.realizer.grammar.tagset import BY_NAME, PATTERN_TAGS, UNNAMED, Tag, split_mask
from plansmith.realizer.microplanning.conditions import Conditions, Questions
from plansmith.realizer.microplanning.covering import Cover, Coverer
from plansmith.realizer.microplanning.naming import Namer
from plansmith.realizer.microplanning.overlaps import Merger
from plansmith.realizer.microplanning.referring import (
    BINDING,
    HAS_COMMA,
    HAS_NOUN,
    HAS_OBJECT,
    HAS_POSSESSIVE,
    HAS_PRONOUN,
    IS_LONG,
    NAMELESS,
    PROPER,
    VERB,
    Scenes,
)
from plansmith.realizer.microplanning.scenes import Casting, Scene
from plansmith.realizer.microplanning.turns import Turns
from plansmith.realizer.microplanning.variants import Traits, Variant, label_hint
from plansmith.realizer.phrasebook.notation import Placeholder
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.style.ends import EndsReader
from plansmith.realizer.style.house_style import Position
from plansmith.realizer.surface.agreement import Agreement
from plansmith.realizer.surface.spelling import Speller

NO_NAME = "-"
"""Added to the gender of a topic that can be called nothing else than a pronoun."""


_ADVERBIAL, _SERIES = "adverbial", "series"
_PLAIN_HINTS: Mapping[str, str] = {_ADVERBIAL: "single", _SERIES: Sort.TEXT}
"""What the language is told of a value that is built so."""
_SINGLE, _TEXT = Traits(Sort.TEXT, "single", None), Traits(Sort.TEXT, Sort.TEXT, None)


def _padded(*tags: int) -> tuple[int, ...]:
    return (*[tag for tag in tags if tag >= 0], *[-1] * CHOICES)[:CHOICES]


def _own_name(structure: Structure, fact: Fact) -> str:
    """What a fact is called where it is said by its name."""
    name = fact.field or fact.type
    return name.rpartition(".")[2] if fact.subject in structure.links else name


class Stage:
    """Makes the scenes of records for one realizer. Threads may share it."""

    def __init__(self, realizer: Realizer) -> None:
        self.tagset, self._style = realizer.tagset, realizer.background.style
        self.language, self.words = LANGUAGES[realizer.language], realizer.words
        self.conditions = Conditions(realizer)
        self.speller = Speller(realizer, self.conditions.context)
        self.cover = Coverer(realizer, self.conditions).cover
        classes = list(zip(realizer.words, realizer.prose.classes.tolist(), strict=True))
        self.small = self.language.neutral | {word for word, kind in classes if kind}
        """The words that are surely no nouns."""
        self.verbs = frozenset(word for word, kind in classes if kind & VERB)
        self.binding = frozenset(word for word, kind in classes if kind & BINDING)
        self._name = Recurring(self.speller.name)
        self._namer, self._gender = Namer(self._style), Recurring(self._style.entity_gender)
        self.ends = EndsReader(self._style).of
        self.kinds, self.topic_gender = realizer.background.kinds, self._style.topic_gender
        self.traits = Recurring(self._find_traits)
        self._reads_text = lru_cache(maxsize=1 << 14)(self._goes_by_text)
        self.asked = lru_cache(maxsize=1 << 14)(self._find_asked)
        self.agreement = Agreement(self._style, self.verbs)
        self._implied = frozenset(self.tagset.implied)
        self._silent = Variant(_padded() * 2, (0, 0), Label(Form.NOUN, "", ""), None)
        self._variant = lru_cache(maxsize=1 << 15)(self._make_variant)
        self._no_years = {
            kind for kind, seen in realizer.background.seen.items() if seen.has_other_than_years
        }
        self._turns = Turns(self.tagset)
        self._narrowed = lru_cache(maxsize=1 << 12)(
            lambda one, mask: replace(one, masks=(mask, one.masks[1]))
        )
        self._merger = Merger(self._style, self._silent)
        self._mask_words = self.tagset.mask_words
        self._columns, self._flags = lru_cache(1 << 14)(self._split_variant), lru_cache(256)(self._find_flags)
        self._own_tags = lru_cache(maxsize=1 << 14)(self._find_tags)

    @cached_property
    def _namesakes(self) -> dict[str, str]:
        worded = (kind for kind in sorted(self.kinds.of_type) if Tag(kind) in self.tagset.numbers)
        return {self.language.gist(kind): kind for kind in worded}

    def _worded_as(self, kind: str) -> str:
        """A type that has no wordings takes those of a predicate whose name means the same."""
        if Tag(kind) in self.tagset.numbers or not self._namesakes:
            return kind
        return self._namesakes.get(self.language.gist(kind), kind)

    def _find_tags(self, kind: str, bound: int) -> tuple[int, int]:
        tag = self.tagset.tags[bound] if bound >= 0 else Tag(self._worded_as(kind))
        return self.tagset.numbers.get(tag, -1), self.tagset.numbers.get(tag._replace(many=True), -1)

    def _make_variant(
        self,
        fact: tuple[str, str, int],
        masks: tuple[int, int],
        value: tuple[str, bool | None],
        unit: tuple[str, str],
        unnamed: bool,
        item: bool = False,
        ends: Ends | None = None,
    ) -> Variant:
        """`fact` is a type, its name and the tag that it is bound to; `value` a hint and an answer."""
        (kind, name, bound), (hint, answer) = fact, value
        own, listed = self._own_tags(kind, bound)
        built, hint = hint, _PLAIN_HINTS.get(hint, hint)
        related = ends and answer is None and self.language.relation(name, hint, ends)
        label = related or self.language.label(name, answer, hint)
        countable = self.language.gives_name(name) or self.language.names_class(name)
        if built == _SERIES and label.form == Form.NOUN and countable:
            label = label._replace(form=Form.NOUNS, text=label.plural)
        if label.form == Form.COUNT and (unit[0] or unit[1][:1] in tuple("%°")):
            label = self.language.label(name, answer, Sort.MEASURE)
        if label.form != Form.COUNT and not label.unit:
            repeated = unit[1].lower() in f"{label.text} {label.plural}".lower().split()
            label = label._replace(sign=unit[0], unit="" if repeated else unit[1])
        if bound >= 0:
            listed = listed if self.conditions.stands_alone(listed, masks[1]) else -1
            # The search may leave one item of a list that has a wording only as a whole.
            by_name = -1 if self.conditions.stands_alone(own, masks[0]) else PATTERN_TAGS[BY_NAME[label.form]]
            return Variant((*_padded(own, by_name), *_padded(listed)), masks, label, (bound, masks[1]))
        if built == _ADVERBIAL and bound < 0 and self.language.place_size(kind) not in (None, -1):
            # No preposition of the writers' can stand before "nationwide".
            own, listed, label = -1, -1, Label(Form.VERB, self.language.found, self.language.found)
        if unnamed:
            if label.quantity:
                label = Label(Form.NOUN, label.quantity, label.plural)
            elif label.form not in (Form.NOUN, Form.AMOUNT, Form.NOUNS):
                label = Language().label(name, None, hint)._replace(form=Form.BARE)
            patterns = UNNAMED[Form.NOUN if label.form == Form.AMOUNT else label.form], UNNAMED[Form.NOUNS]
        else:
            verbal = label.form in (Form.VERB, Form.NOUN_AND_VERB)
            alike = verbal or (label.form == Form.COUNT and hint in ("text", "single"))
            patterns = BY_NAME[label.form], BY_NAME[label.form if alike else Form.NOUNS]
        # An item's own wording may tell of its members, as "The db service is down" does. A bare list cannot.
        alone = self.conditions.stands_alone
        apart = answer is not None or (item and alone(own, masks[0]) and not alone(listed, masks[1]))
        many = _padded() if apart else _padded(listed, PATTERN_TAGS[patterns[1]])
        group = (kind, label.text) if related else kind
        return Variant((*_padded(own, PATTERN_TAGS[patterns[0]]), *many), masks, label, group)

    def _variant_of(self, facts: Facts, number: int, fact: Fact, bound: int, unnamed: bool) -> Variant:
        own, listed = self._own_tags(fact.type, bound)
        if bound < 0 and (fact.subject, fact.type) not in facts.structure.lists:
            listed = -1
        mask = self.conditions.mask
        masks = mask(own, facts, number) if own >= 0 else 0, mask(listed, facts, number) if listed >= 0 else 0
        traits, name, unit = self.traits[facts.values[fact.object],], fact.field or fact.type, ("", "")
        if traits is None:
            return self._variant((fact.type, name, bound), masks, ("text", None), unit, False)
        sort, hint, answer = traits
        hint = sort if hint == "year" and name in self._no_years else hint
        name = _own_name(facts.structure, fact)
        usual = sort is Sort.NUMBER and self._style.units.get(fact.type)
        if usual and (
            not usual.when
            or parse_expression(usual.when).holds(Scope(facts, number, self.conditions.context))
        ):
            unit = usual.sign, usual.word
        # Such a field is listed with no subject, which claims no relation: "Children: no."
        unnamed |= answer is not None and fact.type in self._style.not_had
        unnamed &= fact.subject == RECORD
        hint = "single" if sort is Sort.TEXT and fact.member else hint
        ends = self.ends(facts, fact) if bound < 0 and self.reads_ends(facts.structure, fact) else None
        return self._variant(
            (fact.type, name, bound), masks, (hint, answer), unit, unnamed, bool(fact.member), ends
        )

    def _find_traits(self, value: Typed | None) -> Traits | None:
        if value is None:
            return None
        if value.sort is Sort.TEXT:
            if self.language.opens_with_adverb(value.text):
                return Traits(Sort.TEXT, _ADVERBIAL, None)
            if ", " in value.text and all(item[:1].islower() for item in value.text.split(", ")[1:]):
                return Traits(Sort.TEXT, _SERIES, None)
            return _SINGLE if self._is_single(value.text) else _TEXT
        return Traits(value.sort, label_hint(value), value.answer)

    def reads_text(self, structure: Structure, fact: Fact) -> bool:
        """Whether a fact's variant may depend on how its value is built, if that is a text."""
        return self._reads_text(fact.type, _own_name(structure, fact))

    def reads_ends(self, structure: Structure, fact: Fact) -> bool:
        """Whether a fact is a triple with no wording of its own, so that its `ends` choose its words."""
        return structure.is_triple(fact) and Tag(fact.type) not in self.tagset.numbers

    def _goes_by_text(self, kind: str, name: str) -> bool:
        hints = (*_PLAIN_HINTS, *_PLAIN_HINTS.values())
        made = [self._make_variant((kind, name, -1), (0, 0), (hint, None), ("", ""), False) for hint in hints]
        return len({(variant.tags, variant.label) for variant in made}) > 1

    def _find_asked(self, kind: str) -> Questions:
        """What may be asked about a fact of a type. That and the traits settle its cover and variant."""
        asked, usual = self.conditions.asked((kind, self._worded_as(kind))), self._style.units.get(kind)
        return (
            asked._replace(tests=[*asked.tests, parse_expression(usual.when)])
            if usual and usual.when
            else asked
        )

    def _is_single(self, text: str) -> bool:
        """Whether a value plainly names one thing, though its type's name may be a plural."""
        return not ("," in text or text.endswith("s") or f" {self.language.conjunction} " in text)

    def cast(self, facts: Facts, cover: Cover) -> Casting:
        """Find the variant of each planned fact, and the entities that need a name.

        It may know a value only by `traits`, `ends`, `asked` and `topic_gender`: records alike in
        those share it.
        """
        structure, style, links = facts.structure, self._style, facts.structure.links
        gender, name = self.topic_gender(facts), ""
        values: dict[int, Position] = {}
        if structure.topic >= 0:
            values[RECORD] = Position(structure.facts[structure.topic].type, "value")
        elif RECORD in structure.about:
            name = style.description or self.pronouns(gender)[0] or self.language.nameless
            gender += NO_NAME * (not style.description)
        unnamed = gender.endswith(NO_NAME) and name == self.language.nameless
        variants: list[Variant | None] = [None] * len(structure.facts)
        triples = []
        subjects = {structure.facts[number].subject for number in cover.planned} if self._implied else ()
        for number in cover.planned:
            fact, bound = structure.facts[number], cover.tags.get(number, -1)
            if bound < 0 and fact.object in subjects and fact.type in self._implied:
                variants[number] = self._silent
            else:
                variants[number] = self._variant_of(facts, number, fact, bound, unnamed)
            if structure.is_triple(fact):
                triples += [(fact.subject, fact.object)] * (fact.subject != fact.object)
            elif fact.message >= 0:
                for one in (fact, structure.facts[links.get(fact.subject, number)]):
                    values[one.object] = Position(one.type, "value")
        genders: list[str | None] = [gender, *[""] * (len(structure.kinds) - 1)]
        referred = []
        for entity, roles in structure.roles.items():
            values[entity], genders[entity] = make(Position, roles[0]), None
            if len(roles) > 1 or entity in structure.about:
                referred.append((entity, self._namer.signs(roles)))
        if self._turns.openings:
            self._take_turns(structure, cover, variants)
        return Casting(
            structure,
            cover,
            tuple(variants),
            shared(tuple(genders)),
            shared(((name, name), *[("", "")] * (len(genders) - 1))),
            tuple([shared((entity, shared(position))) for entity, position in values.items()]),
            shared(tuple(referred)),
            shared(tuple(triples)),
            self._merger.candidates(structure, cover) if triples else None,
        )

    def _take_turns(self, structure: Structure, cover: Cover, variants: list[Variant | None]) -> None:
        """Leave each item one opening for its series. Items come in the order of their links."""
        places = {number: at for at, number in enumerate(cover.planned)}
        own = [
            (places[link], number, link, variant)
            for number, variant in enumerate(variants)
            if variant and variant.tags[0] in self._turns.openings
            if (link := structure.links.get(structure.facts[number].subject, -1)) in places
        ]
        own.sort(key=lambda one: (structure.facts[one[2]].type, one[0]))
        masks = self._turns.masks((structure.facts[link], v.tags[0], v.masks[0]) for _, _, link, v in own)
        for (_, number, _, variant), mask in zip(own, masks, strict=True):
            variants[number] = self._narrowed(variant, mask)

    def scene(self, facts: Facts, cover: Cover) -> Scene:
        """Cast one record, and name its entities."""
        return self.named(facts, self.cast(facts, cover))

    def named(self, facts: Facts, casting: Casting) -> Scene:
        """Find the name and the gender of each entity."""
        values, names, spell = facts.values, list(casting.names), self._name
        for entity, position in casting.values:
            names[entity] = spell[values[entity], position]
        genders, variants = casting.genders, casting.variants
        if casting.referred:
            self._namer.tell_apart(facts, casting.triples, names)
            own = list(genders)
            for entity, signs in casting.referred:
                own[entity] = self._gender[facts.text(entity), signs]
            genders = tuple(own)
            if casting.overlaps:
                variants = self._merger.merged(facts, casting.overlaps, variants, names)
        commas = tuple([1 + (name.count(", ") > 2) if ", " in name else 0 for name, _ in names])
        return make(Scene, (facts, casting.cover, variants, genders, commas, names, {}))

    def gender(self, scene: Scene, entity: int) -> str:
        """The gender of any entity. Where few sentences depend on it, it is found only now."""
        gender = scene.genders[entity]
        if gender is None:
            signs = self._namer.signs(scene.facts.structure.roles[entity])
            gender = scene.asked[entity] = self._gender[scene.facts.text(entity), signs]
        return gender

    def short_name(self, scene: Scene, entity: int, near: bool = False) -> tuple[str, str]:
        """See `Namer.short_name`."""
        return self._namer.short_name(scene.facts, scene.names, self.gender(scene, entity), entity, near)

    def implied_links(self, scene: Scene, number: int) -> list[int]:
        """The facts without words that list the item which a fact is about, the outermost first."""
        link = scene.facts.structure.links.get(scene.facts.facts[number].subject, -1)
        return (
            [*self.implied_links(scene, link), link]
            if link >= 0 and scene.variants[link] is self._silent
            else []
        )

    def slots(self, tag: int) -> list[Placeholder]:
        """The computed slots of a tag's wordings."""
        alone = self.tagset.numbers.get(self.tagset.tags[tag]._replace(many=False), -1)
        return self.tagset.slots.get(alone, []) if tag >= 0 else []

    def pronouns(self, gender: str) -> tuple[str, str]:
        """The subject and possessive pronouns of a gender in a scene; empty where there is none."""
        return self.language.pronoun_forms.get(gender.removesuffix(NO_NAME), ("", ""))

    def _split_variant(self, variant: Variant) -> tuple[Sequence[int], ...]:
        """Its columns in a fact's row: before the entities, between those and the group, and after."""
        alone, listed = (split_mask(mask, self._mask_words) for mask in variant.masks)
        return variant.tags[:CHOICES], (*alone, *variant.tags[CHOICES:]), listed

    def _find_flags(self, gender: str | None, commas: int, kind: EntityKind) -> int:
        gender = gender or ""
        subject, possessive = self.pronouns(gender)
        return (
            HAS_PRONOUN * bool(subject)
            | HAS_POSSESSIVE * bool(possessive)
            | HAS_COMMA * (commas > 0)
            | IS_LONG * (commas > 1)
            | HAS_OBJECT * (subject in self.language.objects)
            | PROPER * (kind == EntityKind.RESOURCE)
            | NAMELESS * gender.endswith(NO_NAME)
        )

    def arrays(self, scenes: Sequence[Scene]) -> Scenes:
        """Scenes as the kernels take them."""
        rows: list[int] = []
        known: list[int] = []
        for facts, _, variants, genders, commas, _, _ in scenes:
            groups: dict[object, int] = {}
            for fact, variant in zip(facts.facts, variants, strict=True):
                group = groups.setdefault(variant and variant.group, len(groups))
                tags, middle, masks = self._columns(variant or self._silent)
                rows += *tags, fact.subject, fact.object, *middle, group, 0, *masks
            first, structure = len(known), facts.structure
            known += map(self._flags, genders, commas, structure.kinds)
            for entity in structure.about.keys() & structure.roles.keys():
                known[first + entity] |= HAS_NOUN * bool(self._namer.by_class(structure, entity))
        sizes = [(0, 0), *[(len(scene.variants), len(scene.genders)) for scene in scenes]]
        starts = list(accumulate(sizes, lambda a, b: (a[0] + b[0], a[1] + b[1])))
        return Scenes(
            np.array(rows, np.int32).reshape(-1, 2 * (MASK + self._mask_words)),
            np.array(known, np.int32),
            np.array(starts, np.int32),
        )
