"""Resolves pronouns and descriptions such as "the airport" to the entities that they stand for."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from plansmith.corpus.annotations import Kind, Mention
from plansmith.corpus.languages import Language
from plansmith.corpus.shards.teams import even_sample, span_of, summed
from plansmith.corpus.tagger.draft import Draft
from plansmith.corpus.tagger.matchers.spelling import names_slot
from plansmith.corpus.tokens import STOPS, fold

_TEXTS_LEARNED_FROM = 20_000
_FIRST_TEXTS = 2000
"""Enough to show which pronouns writers use."""
_RECENT = 24
"""How many mentions back an antecedent is looked for."""
_LEAST_USES, _MOST_OF_A_KIND = 3, 0.7
"""A noun for the subject opens so many sentences, of which no more than this share say one kind of fact."""
_LIKE_A_NAME = 0.6
"""The share of those sentences whose kind of fact names and pronouns open too."""
_MOST_ATTRIBUTES = 0.3
"""The share of them in which the noun may be the name of the field that follows."""
_RAREST_VERB = 1 / 500
_AS_SUBJECT, _PER_MENTION, _OF_THE_LAST = 1.5, 0.1, 0.5
"""An antecedent's score: for being a triple's subject, less for distance, more if linked to the last."""
_LINKS, _KNOWN, _BACKWARDS, _ITSELF = (4, 2), 0.4, 0.6, 3
"""For links to the next two names; less if they are known or the link is reversed; off for being one."""


class Anaphora:
    """Knows which nouns the corpus's writers use for the things that they write about."""

    def __init__(self, drafts: Sequence[Draft], language: Language) -> None:
        self._language = language
        self._openers = {fold(word) for word in (*language.pronouns, *language.definite)}
        self._small = {fold(word) for word in language.function_words}
        first = drafts[: max(0, _FIRST_TEXTS - span_of(len(drafts))[0])]
        genders = summed(
            Counter(language.pronouns[d.keys[i]][0] for d in first for i in d.find(language.pronouns))
        )
        people = genders["m"] + genders["f"]
        self._strangers: tuple[str, ...] = ()
        """The genders that do not stand for what a field record is about: "it" in a report on a patient."""
        if language.natural_gender and people > genders["n"]:
            self._strangers = ("n", "pl")
        elif language.natural_gender and 10 * people < genders["n"]:
            self._strangers = ("m", "f")
        self._nouns = self._learn_nouns(drafts[even_sample(len(drafts), _TEXTS_LEARNED_FROM)])
        categories = {
            slot
            for facts in {id(draft.facts): draft.facts for draft in drafts if self._nouns}.values()
            for slot, spelt, resource in zip(facts.slots, facts.spelt, facts.resources, strict=True)
            if not resource and fold(spelt) in self._nouns
        }
        self._categories = summed(categories)
        """The fields that say what kind of thing a record is about."""
        self._of_items = self._item_genders(drafts)

    def _item_genders(self, drafts: Sequence[Draft]) -> set[str]:
        """The genders whose pronouns are mostly followed by a member of the item last named."""
        votes: Counter[str] = Counter()
        for draft in drafts:
            facts = draft.facts
            if facts.table.structure.links:
                draft.mentions.sort()
                for i in draft.find(self._language.pronouns):
                    if following := self._following(draft, i):
                        entity, item = following[0].entity, self._last_item(draft, i)
                        member = facts.owner(entity) == item
                        if entity and (member or item < 0 or not facts.is_named(entity)):
                            votes[self._language.pronouns[draft.keys[i]][0]] += 1 if member else -1
        return {gender for gender, balance in summed(votes).items() if balance > 0}

    def _last_item(self, draft: Draft, i: int) -> int:
        links = draft.facts.table.structure.links
        return next((m.entity for m in self._earlier(draft, i) if m.entity in links), -1)

    def _is_description(self, draft: Draft, i: int) -> bool:
        """Whether a definite word and one noun stand alone: not "the capital of" nor "the dish Bakso"."""
        keys, language = draft.keys, self._language
        if keys[i] not in language.definite or i + 2 >= len(keys) or not draft.is_free(i, i + 2):
            return False
        before, noun, following = keys[i - 1], keys[i + 1], keys[i + 2]
        if keys[i] in language.relatives and i and before not in self._small and before not in STOPS:
            return False
        named = draft.taken[i + 2] and draft.tokens[i + 2][0].isupper()
        continued = named or following == "-" or following in language.genitives
        plain = noun.isalpha() and noun not in self._small and noun not in language.ordinals
        return plain and not continued and before not in language.copulas

    def _learn_nouns(self, drafts: Sequence[Draft]) -> dict[str, Counter[str]]:
        """Nouns that open sentences about many kinds of fact, as names and pronouns do, with those kinds.

        "The capital" opens only one kind, and "the plan" only kinds that no "he" or "she" opens.
        """
        about: defaultdict[str, Counter[str]] = defaultdict(Counter)
        attributes: Counter[str] = Counter()
        complete: Counter[str] = Counter()
        personal: set[str] = set()
        pointed: set[str] = set()
        verbs = self._verbs(drafts)
        for draft in drafts:
            mentions = sorted(draft.mentions)
            for i, end in zip((0, *draft.ends), draft.ends, strict=False):
                at = bisect_left(mentions, (i,))
                following = [mention for mention in mentions[at : at + 2] if mention.start < end]
                if not following:
                    continue
                slot = draft.facts.slots[following[0].entity]
                if following[0].start == i:
                    if not following[0].entity or slot[1] == "subject":
                        personal.add(draft.facts.slots[following[-1].entity][0])
                elif pronoun := self._language.pronouns.get(draft.keys[i]):
                    if pronoun[0] not in self._strangers:
                        personal.add(slot[0])
                elif self._is_description(draft, i):
                    noun = draft.keys[i + 1]
                    if draft.keys[i] in self._language.demonstratives:
                        pointed.add(noun)
                    about[noun][slot[0]] += 1
                    attributes[noun] += not following[0].entity or names_slot(noun, slot, self._language)
                    complete[noun] += draft.keys[i + 2] in self._small or draft.keys[i + 2] in verbs
        about, attributes, complete, personal, pointed, texts = summed(
            (about, attributes, complete, personal, pointed, len(drafts))
        )
        nouns = (pointed - verbs) & summed(self._introduced(drafts)) if pointed else set()
        widest = max(about, key=lambda noun: len(about[noun]), default="")
        for noun, kinds in about.items():
            total = kinds.total()
            varied = total >= _LEAST_USES and max(kinds.values()) <= _MOST_OF_A_KIND * total
            whole = 2 * complete[noun] >= total or noun == widest or 4 * total >= texts
            like_a_name = sum(kinds[kind] for kind in kinds if kind in personal) >= _LIKE_A_NAME * total
            if attributes[noun] > _MOST_ATTRIBUTES * total:
                nouns.discard(noun)
            elif varied and whole and (like_a_name or (noun == widest and not personal)):
                nouns.add(noun)
        return {noun: about[noun] for noun in nouns}

    def _introduced(self, drafts: Sequence[Draft]) -> set[str]:
        """The nouns of first sentences. After "a red kettle", "this kettle" can only be the thing itself."""
        return {
            draft.keys[i + 1]
            for draft in drafts
            if draft.ends
            for i in [
                *[m.end - 1 for m in draft.mentions if m.entity and not draft.facts.resources[m.entity]],
                *[i for i, key in enumerate(draft.keys) if key in self._language.articles],
            ]
            if i + 1 < draft.ends[0]
        }

    def _verbs(self, drafts: Sequence[Draft]) -> set[str]:
        """The words that commonly follow a name or a pronoun at the start of a sentence."""
        personal = {fold(word) for word, (_, possessive) in self._language.pronouns.items() if not possessive}
        following: Counter[str] = Counter()
        for draft in drafts:
            ends = [
                m.end for m in draft.mentions if not m.start and draft.facts.slots[m.entity][1] != "value"
            ]
            ends += [m.end for m in draft.mentions if not m.start and not m.entity]
            ends += [i + 1 for i in draft.ends[:-1] if draft.keys[i] in personal]
            following.update([draft.keys[end] for end in ends if end < len(draft.keys)])
        following = summed(following)
        least = _RAREST_VERB * following.total()
        return {word for word, count in following.items() if count >= least}

    def resolve(self, draft: Draft) -> None:
        """Add the pronouns and descriptions of one text, and leave its mentions in order."""
        draft.mentions.sort()
        self._rename(draft)
        for i in draft.find(self._openers):
            if draft.taken[i]:
                continue
            if self._is_description(draft, i):
                entity = self._described(draft, i)
                end, kind = i + 2, Kind.DESCRIPTION
            elif pronoun := self._pronoun(draft, i):
                entity = self._antecedent(draft, i, pronoun[0])
                end, kind = i + 1, Kind.POSSESSIVE if pronoun[1] else Kind.PRONOUN
            else:
                continue
            if entity >= 0:
                draft.mention(i, end, entity, kind)
                insort(draft.mentions, draft.mentions.pop())

    def _rename(self, draft: Draft) -> None:
        """A short name that comes first is the name; a category that comes again is a description."""
        first: dict[int, tuple[str, ...]] = {}
        for n, mention in enumerate(draft.mentions):
            start, end, entity, kind, _, _ = mention
            again = entity in first
            words = first.setdefault(entity, draft.keys[start:end])
            if (
                kind == Kind.DESCRIPTION
                and words == draft.keys[start:end]
                and not draft.tokens[start].islower()
            ):
                if all(token != start for _, token in draft.pinned) and draft.keys[start] not in self._small:
                    draft.mentions[n] = mention._replace(kind=Kind.LITERAL)
            elif (
                again
                and start
                and draft.keys[start - 1] in self._language.definite
                and not draft.taken[start - 1]
            ):
                category = draft.facts.slots[entity] in self._categories
                if category or kind == Kind.DESCRIPTION:
                    draft.mentions[n] = Mention(start - 1, end, 0 if category else entity, Kind.DESCRIPTION)
                    draft.taken[start - 1] = 1

    def _pronoun(self, draft: Draft, i: int) -> tuple[str, bool] | None:
        language = self._language
        found = language.pronouns.get(draft.tokens[i].lower())
        if found is None or (
            draft.tokens[i].istitle() and language.capital_nouns and draft.sentence(i)[0] != i
        ):
            return None
        gender, possessive = found
        following = draft.keys[i + 1 : i + 4]
        if not possessive and language.stands_for_nothing(draft.keys[i], following):
            return None
        # "Her" is also an object, and German "sein" a verb.
        before_noun = bool(following) and following[0][:1].isalnum() and following[0] not in self._small
        if possessive and not before_noun and gender == "f":
            return gender, False
        return None if possessive and STOPS.union(",").issuperset(following[:1]) else found

    def _described(self, draft: Draft, i: int) -> int:
        facts, noun = draft.facts, draft.keys[i + 1]
        following = self._following(draft, i)
        if following and names_slot(noun, facts.slots[following[0].entity], self._language):
            return -1
        says: defaultdict[int, list[str]] = defaultdict(list)
        if facts.linked:
            for fact in facts.table.facts:
                says[fact.subject].append(fact.type)
        # "The airport" is Aarhus Airport by its name, and "the league" is Serie A by its triple.
        # In "The Rice Boat ... with the rice", it is not.
        prominent = draft.sentence(i)[0] == i or noun in self._nouns
        for start, end, entity, kind, _, _ in self._earlier(draft, i):
            by_name = (
                (not entity or entity in says) and kind == Kind.LITERAL and noun in draft.keys[start:end]
            )
            if (by_name and not entity and prominent) or (
                entity in says and (by_name or facts.slots[entity][0] == noun)
            ):
                return entity
        if noun not in self._nouns:
            return -1
        usual = self._nouns[noun]
        like = {entity for entity, kinds in says.items() if any(usual[kind] for kind in kinds)}
        return self._antecedent(draft, i, "", like)

    def _earlier(self, draft: Draft, i: int) -> list[Mention]:
        at = bisect_left(draft.mentions, (i,))
        return draft.mentions[max(0, at - _RECENT) : at][::-1]

    def _following(self, draft: Draft, i: int) -> list[Mention]:
        at = bisect_left(draft.mentions, (i,))
        end = draft.sentence(i)[1]
        return [mention for mention in draft.mentions[at : at + 2] if mention.start < end]

    def _antecedent(self, draft: Draft, i: int, gender: str, like: Container[int] | None = None) -> int:
        """The earlier entity that the record links to what the sentence goes on to name."""
        facts = draft.facts
        if gender in self._of_items:
            return self._last_item(draft, i)
        if not facts.linked:
            earlier = self._earlier(draft, i) if gender in ("m", "f") else []
            before = (self._language.pronouns.get(draft.tokens[m.start].lower()) for m in earlier)
            # After "she", "he" is somebody else.
            changed = {gender, next((found[0] for found in before if found), "")} == {"m", "f"}
            return -1 if changed or gender in self._strangers else 0
        earlier = self._earlier(draft, i)
        following = self._following(draft, i)
        opening = draft.sentence(i)[0]
        known = {mention.entity for mention in earlier}
        pairs = facts.pairs
        scores: dict[int, float] = {}
        for distance, mention in enumerate(earlier):
            entity = mention.entity
            score = _AS_SUBJECT * any(pair[0] == entity for pair in pairs) - _PER_MENTION * distance
            score += mention.start - draft.sentence(mention.start)[0] <= 1
            for weight, other in zip(_LINKS, following, strict=False):
                new = 1 if other.entity not in known else _KNOWN
                link = ((entity, other.entity) in pairs) + _BACKWARDS * ((other.entity, entity) in pairs)
                score += new * weight * link - _ITSELF * (entity == other.entity)
            if earlier[0].start >= opening and (entity, earlier[0].entity) in pairs:
                score += _OF_THE_LAST
            if not (mention.style or mention.expression) and (like is None or entity in like):
                scores[entity] = max(score, scores.get(entity, score))
        if not scores and gender:
            # "With its 200 beds, Ampara Hospital ..."
            subjects = {pair[0] for pair in pairs}
            return next((m.entity for m in draft.mentions if m.entity in subjects), -1)
        return max(scores, key=scores.__getitem__, default=-1)
