"""Finds a name in a text however it is spelt, shortened or reordered."""

import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from plansmith.corpus.annotations import Kind
from plansmith.corpus.tagger.draft import Draft, Match, fold_tokens
from plansmith.corpus.tagger.matchers.spelling import Spellings
from plansmith.corpus.tokens import STOPS, tokenize

_GLUE = frozenset([*",-()/&:'\"", "'s", ""])
_LONGEST_GAP = 3
_LONGEST_ACRONYM = 6
_LONGEST_NAME = 40
"""A value with more words is prose, and is found only as it stands."""
_EXACT, _INFLECTED, _ACRONYM, _MISSPELT = range(4)


@lru_cache(maxsize=1 << 14)
def _resembles(one: str, other: str) -> bool:
    return one[0] == other[0] and one.isalpha() and SequenceMatcher(None, one, other).ratio() >= 0.66


class Name:
    """A value's words, as bits, and the keys of the texts that may stand for each."""

    def __init__(self, spelt: str, spellings: Spellings) -> None:
        self._spellings = spellings
        self._language = language = spellings.language
        spelt = unicodedata.normalize("NFC", spelt)
        tokens = tokenize(spelt)
        self.keys = tuple(fold_tokens(tokens, spelt))
        places = [i for i, key in enumerate(self.keys) if key[:1].isalnum()]
        small = language.function_words
        easily_mistaken = len(tokens) == 1 and (len(spelt) == 1 or self.keys[0] in small)
        self._token = tokens[0] if easily_mistaken else ""
        """The only spelling of a value such as "A" or "IT"."""
        content = [i for i in places if self.keys[i] not in small or (i and tokens[i][0].isupper())]
        places = content or places
        if len(places) > _LONGEST_NAME:
            places = []
        self._words = [self.keys[i] for i in places]
        self._head = self.keys[: places[0]] if places else ()
        self._tail = self.keys[places[-1] + 1 :] if places else ()
        self._dotted = {self.keys[i] for i in places if self.keys[i + 1 : i + 2] in ((".",), ("",))}
        self._proper = any(token[0].isupper() for token in tokens)
        self._numbers = sum(1 << n for n, word in enumerate(self._words) if word[0].isdigit())
        self._capitals = sum(1 << n for n, i in enumerate(places) if not tokens[i][0].islower())
        self._core = self._find_core(places)
        self._prose = (self._core & ~self._capitals).bit_count() > 2 or (
            "," in self.keys and self._core.bit_count() == len(places)
        )
        self.forms: dict[str, list[tuple[int, int]]] = {}
        """Key -> (the words that it stands for, how well)."""
        self._add_forms([tokens[i][0].isupper() for i in places])

    def _find_core(self, places: list[int]) -> int:
        """The words before a qualifier, as in "Castle (novel)" and "Albany, Oregon", but not in a list."""
        marks = [i for i, key in enumerate(self.keys) if key in (",", "(") and places and i > places[0]]
        count = sum(i < marks[0] for i in places) if marks else len(places)
        address = len(marks) <= 2 and self._capitals >> count == (1 << len(places) - count) - 1
        qualified = marks and (
            self.keys[marks[0]] == "("
            or (address and self._language.conjunction not in self.keys[marks[0] :])
        )
        return (1 << (count if qualified and self._proper else len(places))) - 1

    def _add_forms(self, capital: list[bool]) -> None:
        def add(key: str, bits: int, quality: int) -> None:
            if key in self._spellings.counts:
                self.forms.setdefault(key, []).append((bits, quality))

        words = self._words
        for n, word in enumerate(words):
            add(word, 1 << n, _EXACT)
        for n, word in enumerate(words):
            # A German adjective's ending belongs to its sentence, so another value could not stand there.
            adjective = self._language.capital_nouns and not capital[n] and word.isalpha()
            for form in () if adjective else self._spellings.inflections(word):
                add(form, 1 << n, _INFLECTED)
            if n + 1 < len(words) and word.isalpha():
                add(word + words[n + 1], 3 << n, _INFLECTED)
            for end in range(n + 1, min(n + _LONGEST_ACRONYM, len(words)) + 1):
                if not capital[end - 1]:
                    break
                if len(words) > 1:
                    add("".join(w[0] for w in words[n:end]), (1 << end) - (1 << n), _ACRONYM)
        for n, word in enumerate(words):
            for form in self._spellings.misspellings(word):
                add(form, 1 << n, _MISSPELT)
        if not words and self.keys:
            self.forms[self.keys[0]] = []

    def match(self, draft: Draft, start: int, entities: tuple[int, ...]) -> Match | None:
        """The longest spelling of this name whose first word is at `start`."""
        keys = draft.keys
        if self._token and (draft.tokens[start] != self._token or self._opens_sentence(draft, start)):
            return None
        first = start - len(self._head)
        if first >= 0 and keys[first : first + len(self.keys)] == self.keys:
            end = first + len(self.keys)
            qualified = self._core.bit_length() < len(self._words)
            if not qualified:
                return Match(first, end, entities)
        used = slips = 0
        end = at = start
        core_start = core_end = -1
        while at < len(keys) and at - end <= _LONGEST_GAP:
            bits, quality = self._word(draft, at, used, at == end > start)
            if bits:
                if used and at > end and not self._may_bridge(draft, end, at, used, bits):
                    break
                used |= bits
                slips += quality
                end = at + 1
                while end < len(keys) and not keys[end]:
                    end += 1
                if bits & self._core:
                    core_start, core_end = at if core_start < 0 else core_start, end
                at = end
            elif used and self._is_glue(keys, at):
                at += 1
            else:
                break
        if not used or not self._is_enough(draft, start, end, used, slips):
            return None
        cover = used.bit_count() / len(self._words) - 0.01 * slips
        core = (core_start, core_end) if used & ~self._core else None
        kind = Kind.LITERAL
        if used & self._core != self._core:
            kind = Kind.PARAPHRASE if self._prose else Kind.DESCRIPTION
        return Match(*self._widen(draft, start, end, used), entities, cover, None, core, kind)

    def _opens_sentence(self, draft: Draft, at: int) -> bool:
        return (not at or draft.keys[at - 1] in STOPS) and draft.tokens[at].istitle()

    def _word(self, draft: Draft, at: int, used: int, adjacent: bool) -> tuple[int, int]:
        key, token = draft.keys[at], draft.tokens[at]
        for bits, quality in self.forms.get(key, ()):
            # An initial stands for its word only before the rest of the name: "J. Smith".
            initial = len(key) == 1 and quality == _ACRONYM
            if bits & used or (quality == _ACRONYM and not token.isupper()):
                continue
            if not initial or (draft.keys[at + 1 : at + 2] == (".",) and 2 * bits <= self._core):
                return bits, quality
        following = used.bit_length()
        expected = adjacent and following < len(self._words) and len(key) > 3 and token[0].isupper()
        if expected and _resembles(key, self._words[following]):
            return 1 << following, _MISSPELT
        return 0, 0

    def _is_glue(self, keys: tuple[str, ...], at: int) -> bool:
        key = keys[at]
        if key == ".":
            before = keys[at - 1]
            return len(before) < 2 or before in self._dotted or before in self._language.abbreviations
        return key in _GLUE or key in self._language.name_links or key in self.keys

    def _may_bridge(self, draft: Draft, end: int, at: int, used: int, bits: int) -> bool:
        """Whether the marks and small words between two words of the name leave them one name."""
        gap = draft.keys[end:at]
        if all(key in self.keys or not (key.isalpha() or key == ",") for key in gap):
            return bits > used or "." not in gap
        if self._language.conjunction in gap:
            return "," in self.keys or "&" in self.keys
        return self._proper or "," in self.keys

    def _is_enough(self, draft: Draft, start: int, end: int, used: int, slips: int) -> bool:
        count = used.bit_count()
        key = draft.keys[start]
        if count == 1 and slips == _MISSPELT:
            if not self._spellings.is_slip(key, self._words[used.bit_length() - 1]):
                return False
        elif count == 1 and slips == _ACRONYM:
            return False
        if used & self._core == self._core:
            # "5 out of 1" is not "1 out of 5".
            written = [k for k in draft.keys[start:end] if k[:1].isdigit()]
            own = [word for word in self._words if word[0].isdigit()]
            return self._proper or len(written) != len(own) or written == own
        if not self._proper or not used & self._core & ~self._numbers:
            return False
        if count == 1 and (len(key) < 3 or key in self._language.function_words):
            return False
        capital = any(token[0].isupper() for token in draft.tokens[start:end]) and used & self._capitals
        if not capital and (count < 2 or 2 * count <= len(self._words)):
            return False
        # "Apollo 11" is not short for "Apollo 12".
        return not (self._numbers & ~used and draft.keys[end : end + 1] and draft.keys[end][:1].isdigit())

    def _widen(self, draft: Draft, start: int, end: int, used: int) -> tuple[int, int]:
        """Take in the name's own article and marks, so that no crumb of it is left outside."""
        keys = draft.keys
        for key in reversed(self._head):
            if start and keys[start - 1] == key:
                start -= 1
        for key in self._tail:
            if key and key != ")" and keys[end : end + 1] == (key,) and used >> (len(self._words) - 1):
                end += 1
        if not keys[end - 1] and keys[end : end + 1] == (".",) and draft.tokens[end - 2] == ".":
            end += 1
        if keys[start:end].count("(") > keys[start:end].count(")") and ")" in keys[end : end + 2]:
            end = keys.index(")", end) + 1
        return start, end
