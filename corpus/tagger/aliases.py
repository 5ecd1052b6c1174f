"""Tags single words that stand for a name without spelling it: "Turkish", "American", "USA"."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from plansmith.corpus.languages import Language
from plansmith.corpus.tagged import Kind
from plansmith.corpus.tagger.draft import Draft
from plansmith.corpus.tagger.spelling import names_slot, share_stem
from plansmith.corpus.tokens import fold, tokenize

_RELIABLE = 8


def tag_aliases(drafts: Sequence[Draft], language: Language) -> None:
    """Learn the words that turn up where a name is missing, and tag them wherever the record has the name."""
    missing = [(draft, entities) for draft in drafts if (entities := _missing_names(draft))]
    instead: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for draft, entities in missing:
        words = {
            key for key, taken in zip(draft.keys, draft.taken, strict=True) if not taken and key.isalpha()
        }
        words -= language.function_words
        for entity in entities:
            slot = draft.facts.slots[entity]
            instead[draft.facts.spelt[entity]].update([word for word in words if not names_slot(word, slot)])
    options: defaultdict[str, list[str]] = defaultdict(list)
    derived = set()
    for name, counts in instead.items():
        own = [
            fold(token) for token in tokenize(name.partition("(")[0]) if token[0].isupper() and len(token) > 3
        ]
        for word, count in counts.items():
            if len(own) == 1 and word != own[0] and _derives(word, own[0]):
                derived.add((word, name))
            if count >= 3 or (word, name) in derived:
                options[word].append(name)
    places = [
        (draft, i)
        for draft in drafts
        if not options.keys().isdisjoint(draft.keys)
        for i, key in enumerate(draft.keys)
        if key in options
        and not draft.taken[i]
        and (draft.tokens[i][0].isupper() or not language.capital_nouns)
    ]
    total = Counter([draft.keys[i] for draft, i in places])
    capitals = Counter([draft.keys[i] for draft, i in places if i and draft.tokens[i][0].isupper()])
    possible = {
        word: [name for name in names if (word, name) in derived or 3 * instead[name][word] >= total[word]]
        for word, names in options.items()
        if 2 * capitals[word] >= total[word] or any((word, name) in derived for name in names)
    }
    places = [(draft, i) for draft, i in places if possible.get(draft.keys[i])]
    values = {fold(spelt) for draft in drafts for spelt in draft.facts.spelt}
    held = Counter(
        (d.keys[i], name) for d, i in places for name in possible[d.keys[i]] if name in d.facts.spelt
    )
    for draft, i in places:
        word = draft.keys[i]
        names = [
            name
            for name in possible[word]
            if name in draft.facts.spelt
            and held[word, name] >= (0.3 if (word, name) in derived else 0.75) * total[word]
            and ((word, name) in derived or draft.facts.linked[draft.facts.spelt.index(name)])
        ]
        if names:
            name = max(names, key=lambda name: ((word, name) in derived, instead[name][word]))
            end = i + 1
            while end < len(draft.keys) and (
                not draft.keys[end] or (draft.keys[end], draft.keys[end - 1]) == (".", "")
            ):
                end += 1
            # An acronym is the name in another spelling.
            kind = Kind.LITERAL if draft.tokens[i].isupper() else Kind.PARAPHRASE
            if draft.is_free(i, end):
                draft.mention(
                    i, end - (end in draft.ends and end > i + 1), draft.facts.spelt.index(name), kind
                )
                # "Sparta" for Spata and "Agra" for India show where the fact is, but do not say it.
                regular = (word, name) in derived and word.startswith(fold(name).partition(" ")[0][:-2])
                if word in values or not (regular or instead[name][word] >= _RELIABLE):
                    draft.reject(i, end)


def _missing_names(draft: Draft) -> list[int]:
    facts = draft.facts
    return [
        e for e in draft.unmentioned() if facts.spelt[e][:1].isupper() and facts.senses[e] == facts.spelt[e]
    ]


def _derives(word: str, name: str) -> bool:
    return share_stem(word, name) or (len(name) >= 4 and word.startswith(name))
