"""Which words of a corpus may stand for which: inflections, misspellings and the names of slots."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from plansmith.corpus.languages import Language
from plansmith.corpus.shards.teams import summed
from plansmith.corpus.tagger.draft import Slot
from plansmith.corpus.tokens import fold
from plansmith.corpus.words import name_terms

_SHORTEST_MISSPELT = 4
_LONGEST_MISSPELT = 30


@lru_cache(maxsize=1 << 14)
def slot_words(slot: Slot) -> tuple[str, ...]:
    """The words in the name of a slot: `familyFriendly` has "family" and "friendly"."""
    kind, name = slot
    label = kind if name in ("value", "subject", "object") else f"{kind} {name}"
    return tuple(fold(word) for word in name_terms(label))


@lru_cache(maxsize=1 << 16)
def names_slot(word: str, slot: Slot, language: Language) -> bool:
    """Whether a word is one of those in a slot's name, in any form, or a compound that ends in one."""
    return any(language.related(word, own) or (len(own) > 4 and own in word) for own in slot_words(slot))


def _deletions(word: str) -> set[str]:
    return {word, *[word[:i] + word[i + 1 :] for i in range(len(word))]}


class Spellings:
    """The words of a corpus's texts, indexed to find the other spellings of a value's words."""

    def __init__(self, keys: Iterable[str], language: Language) -> None:
        self.counts = summed(Counter(keys))
        self.language = language
        # Two words are one slip apart if they are equal once each may lose a letter.
        self._near: defaultdict[str, list[str]] = defaultdict(list)
        for word in self.counts:
            if self._may_be_misspelt(word):
                for rest in _deletions(word):
                    self._near[rest].append(word)

    def _may_be_misspelt(self, word: str) -> bool:
        fits = _SHORTEST_MISSPELT <= len(word) <= _LONGEST_MISSPELT
        return fits and word.isalpha() and word not in self.language.function_words

    def inflections(self, word: str) -> list[str]:
        """The word with or without a plural or case ending, or in words if it is a number."""
        numbers = self.language.numbers
        if word.isdecimal():
            return [fold(numbers[int(word)])] if len(word) < 3 and int(word) < len(numbers) else []
        if len(word) < 3 or word in self.language.function_words:
            return []
        forms = [word + ending for ending in self.language.endings]
        forms += [
            word.removesuffix(ending) for ending in self.language.endings if len(word) > len(ending) + 3
        ]
        if word.endswith("y"):
            forms.append(word[:-1] + "ies")
        return [form for form in forms if form != word and form in self.counts]

    def misspellings(self, word: str) -> list[str]:
        """The words of the texts that are one slip away."""
        if not self._may_be_misspelt(word):
            return []
        return sorted({near for rest in _deletions(word) for near in self._near.get(rest, ())} - {word})

    def is_slip(self, written: str, word: str) -> bool:
        """Whether a misspelling can be trusted with no other word of its name beside it."""
        # "Indian" is made from "India"; where the language's endings do not tell, its recurring does.
        derived = written[:-1] in (word, word[:-1]) and (
            self.counts[written] > 1 or self.language.related(written, word)
        )
        same_start = written[0] == word[0]
        rare = self.counts[written] <= max(1, self.counts[word] // 4)
        return len(word) >= 6 and same_start and rare and not derived
