"""Build the table of words from WordNet's files: `make wordnet`."""

import gzip
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from plansmith.corpus.languages.en.lexicon import plurals
from plansmith.corpus.languages.en.wordnet import TABLE
from plansmith.corpus.languages.en.wordnet.classes import MEANINGS, NAMED, SURE_BY_VALUE, As
from plansmith.corpus.languages.en.wordnet.database import Database, Synset

_USUAL, _LIKELY, _POSSIBLE = 0.35, 0.2, 0.04
"""The shares of a word's uses."""
_DOERS = {As.PERSON, As.ORGANISATION}
_TRANSITIVE = {8, 9, 10, 11}
_OBJECTLESS, _BY_ITSELF = {1, 2, 3, 4, 6, 7, 12, 13, 22, 23, 27, 28, 34, 35}, {1, 4}
"""The numbers of the sentence frames with an object, with none, and with none and a thing for a subject."""
_HAPPENINGS, _OUTCOMES = {4, 11, 22}, {10, 21, 26, 28}
"""The lexicographers' files of acts, events and processes; and of messages, gains, states and times."""
_LINK = r"(?:of|in|by|to|from|with|at|for|on|and|or)"
_PHRASE_ENDS = rf"(?=[;,)\"]|$| (?:{_LINK}|that|which|who|is|was|used)\b)"
_NAME = re.compile(rf"\b(the|in|of|at|to|from|by|on) (?:[A-Z][a-z]+ )+([A-Z][a-z]+)(?! of){_PHRASE_ENDS}")
_NOUN = re.compile(rf"\b(an?|of|with|containing|from|for|without) (?=([a-z]+){_PHRASE_ENDS})")


class TableBuilder:
    """Finds the classes of each word."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._anchors = {
            kind: [(name[0], database.named(name.lstrip("=-"))) for name in names.split()]
            for kind, names in MEANINGS.items()
        }
        self._no_doers = {database.named("performer.n.1"), database.named("relative.n.1")}
        glosses = [synset.gloss for synset in database.synsets]
        self._articles, self._nouns = (
            Counter(
                (word.lower(), before in articles) for one in glosses for before, word in form.findall(one)
            )
            for form, articles in ((_NAME, ("the",)), (_NOUN, ("a", "an")))
        )

    def _classes(self, sense: Synset) -> Iterator[As]:
        for kind, anchors in self._anchors.items():
            signs = {
                sign for sign, one in anchors if (one is sense if sign == "=" else one in sense.ancestors)
            }
            if signs and "-" not in signs:
                yield kind

    def _shares(self, word: str, part: str) -> dict[As, float]:
        shares: dict[As, float] = defaultdict(float)
        for sense, share in self._database.shares(word, part).items():
            for kind in self._classes(sense):
                shares[kind] += share
        return shares

    @staticmethod
    def _made_from(noun: str, sense: Synset) -> list[tuple[str, Synset]]:
        """The verbs that a noun is made from in one of its meanings, each with its own."""
        return [
            (other.words[end - 1], other)
            for symbol, other, start, end in sense.links
            if symbol == "+" and other.part == "v" and sense.words[start - 1] == noun
        ]

    def _deed(self, noun: str) -> str:
        """The verb for what happens in a noun. One that is spelt as its verb must be a happening itself."""
        votes: dict[str, float] = defaultdict(float)
        # WordNet links "approval" to "approbate" alone.
        stems = re.findall(r"(\w{5,})al$", noun)
        unlinked = [stem + "e" for stem in stems if self._database.total_uses(stem + "e", "v")]
        for sense, share in self._database.shares(noun, "n").items():
            if {As.CONTEST, As.OCCASION}.isdisjoint(self._classes(sense)):
                for verb in dict.fromkeys([*dict(self._made_from(noun, sense)), *unlinked]):
                    files = _HAPPENINGS | _OUTCOMES if verb != noun else _HAPPENINGS
                    used = verb != noun or self._database.total_uses(verb, "v") > 0
                    votes[verb] += share * (used and sense.file in files and verb[:3] == noun[:3])
        verb = max(votes, key=lambda one: (votes[one], self._database.total_uses(one, "v")), default="")
        return verb if votes[verb] >= _LIKELY else ""

    def _grammar(self, word: str, part: str) -> Iterator[As]:
        """The classes that show in a verb's frames, and in how often a noun is a verb."""
        shares = self._database.shares(word, "v")
        alone = [
            share for one, share in shares.items() if one.frames & _BY_ITSELF or one.frames <= _OBJECTLESS
        ]
        if part == "v" and sum(alone) >= _USUAL:
            yield As.ACTIVE
        as_noun, as_verb = (self._database.total_uses(word, own) for own in "nv")
        taking = sum(share for one, share in shares.items() if one.frames & _TRANSITIVE)
        if part == "v" and sum(share for one, share in shares.items() if one.frames <= _OBJECTLESS) > 1 / 2:
            yield As.INTRANSITIVE
        if part == "n" and as_verb > 3 * as_noun + 3 and taking >= _USUAL:
            yield As.VERB

    def _verb(self, noun: str) -> tuple[str, set[As]]:
        """The transitive verb of a noun for a doer or a deed, and whether that is making or keeping."""
        shares = self._database.shares(noun, "n")
        doers = {one: share for one, share in shares.items() if _DOERS.intersection(self._classes(one))}
        senses = doers if noun.endswith(("er", "or")) else shares
        # A film is not "acted by" its actor, and nobody is "fathered by" a father.
        senses = {one: share for one, share in senses.items() if self._no_doers.isdisjoint(one.ancestors)}
        votes: dict[tuple[str, As], float] = defaultdict(float)
        for sense, share in senses.items():
            verbs = self._made_from(noun, sense)
            # WordNet lacks some of these links, such as that from "creator" to "create".
            for stem in (noun[:-2], noun[:-2] + "e") if sense in doers else ():
                verbs += [(stem, other) for other in self._database.senses.get((stem, "v"), ())[:1]]
            found = [
                (verb, kind)
                for verb, other in verbs
                if other.frames & _TRANSITIVE
                for kind in (*self._classes(other), *self._classes(sense))
                if kind in (As.MAKING, As.KEEPING)
            ]
            for key in dict.fromkeys(found):
                votes[key] += share / sum(senses.values())
        verb, kind = best = max(votes, key=votes.__getitem__, default=("", As.MAKING))
        if votes[best] < _LIKELY or verb[:3] != noun[:3]:
            return "", set()
        if verb == noun and doers and not self._database.uses[verb, "v", 1]:
            # "Authored by" is rare, so the commonest word for an author lends its verb.
            usual = max(doers, key=doers.__getitem__).words[0]
            return self._verb(usual) if usual != noun and usual.islower() else ("", set())
        return verb, {kind}

    def _counted(self, noun: str) -> Iterator[As]:
        """The classes that show in how the definitions use a noun."""
        bare, single = self._nouns[noun, False], self._nouns[noun, True]
        many = sum(self._nouns[form, False] for form in plurals(noun) if form != noun)
        if bare > 2 * (single + many) + 1:
            yield As.MASS
        if many > bare:
            yield As.COUNTED
        without, having = self._articles[noun, False], self._articles[noun, True]
        if without + having > 1 and not self._shares(noun, "n").keys().isdisjoint(NAMED):
            yield As.WITH_ARTICLE if having > without else As.WITHOUT_ARTICLE

    def _names(self) -> dict[str, set[As]]:
        """The names of places, and the first and last words of those of persons."""
        found: dict[str, set[As]] = defaultdict(set)
        for synset in self._database.synsets:
            classes = set(self._classes(synset)) if synset.linked("@i") else set()
            for words in (name.split("_") for name in synset.words if name[0].isupper()):
                if As.PERSON not in classes:
                    found[" ".join(words)] |= classes & {As.AREA, As.TERRAIN}
                elif len(words) > 1 and all(word.istitle() for word in words):
                    for word in words[:-1]:
                        found[word].add(As.GIVEN_NAME)
                    found[words[-1]].add(As.SURNAME)
        return found

    def _is_initials(self, word: str) -> bool:
        return len(word) > 2 and all(word.upper() in one.words for one in self._database.senses[word, "n"])

    def rows(self) -> Iterator[str]:
        """Each word and its part of speech, with its usual and possible classes as bits, and its verb."""
        for word, part in self._database.senses:
            if part in "nv" and word.isalpha() and self._database.shares(word, part):
                shares = self._shares(word, part)
                verb, more = self._verb(word) if part == "n" else ("", set())
                if part == "n" and (deed := self._deed(word)) and verb in ("", deed):
                    verb, more = deed, more | {As.DEED}
                more |= {*self._grammar(word, part), *(self._counted(word) if part == "n" else ())}
                more |= {As.WITH_ARTICLE} if shares.pop(As.WITH_ARTICLE, 0) >= _LIKELY else set()
                usual, possible = (
                    more.union(kind for kind, share in shares.items() if share >= least)
                    for least in (_USUAL, _POSSIBLE)
                )
                possible |= SURE_BY_VALUE.intersection(shares)
                if possible or part == "n":
                    yield f"{word},{part},{_bits(usual)},{_bits(possible - usual)},{verb}"
            elif part == "n" and word.isalpha() and self._is_initials(word):
                yield f"{word},n,{_bits({As.INITIALS})},,"
        for name, classes in self._names().items():
            if classes and "," not in name:
                yield f"{name},n,{_bits(classes)},,"


def _bits(classes: set[As]) -> str:
    return f"{sum(1 << kind for kind in classes):x}" if classes else ""


def build_table(folder: Path) -> bytes:
    """The table's lines, in the order of their bytes."""
    return b"\n".join(sorted(row.encode() for row in TableBuilder(Database(folder)).rows()))


if __name__ == "__main__":
    TABLE.write_bytes(gzip.compress(build_table(Path(sys.argv[1])), mtime=0))
