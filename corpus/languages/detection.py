"""Which language a corpus is in, and whether its script can be split into words."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages.base import Language, word_set
from plansmith.corpus.languages.dictionary import lemma

_LEAST_SHARE = 0.1
"""Running text in a language is about two fifths function words, and terse text a fifth."""
_NEIGHBOURS = word_set("em com uma não é di che è della nel amb els és het een van zijn och är og și")
"""Languages such as Portuguese and Dutch share many function words with a known one, but not these."""
_COMMONEST = 200
_LEAST_KNOWN = 0.6
_UNSPACED = {
    **dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA"), "Chinese or Japanese"),
    **{script.upper(): script for script in ("Thai", "Lao", "Khmer", "Myanmar", "Tibetan")},
}
"""The scripts with no spaces between words, by the first word of their letters' Unicode names."""


def find_language(words: Iterable[str], languages: Sequence[Language]) -> Language | None:
    """The language that these lower-cased words are in, if it is one of those given."""
    counts = Counter(filter(str.isalpha, words))
    hits = {language: sum(counts[word] for word in language.function_words) for language in languages}
    best = max(hits, key=hits.__getitem__)
    if 4 * sum(counts[word] for word in _NEIGHBOURS) > hits[best]:
        return None
    return best if hits[best] > _LEAST_SHARE * counts.total() else _by_dictionary(counts, languages)


def _by_dictionary(counts: Counter[str], languages: Sequence[Language]) -> Language | None:
    """The language of texts with next to no function words: "Holmere Ltd lost 2.9%"."""
    # Squaring lets the words that recur outweigh the names, which no dictionary has.
    weights = {word: count**2 for word, count in counts.most_common(_COMMONEST) if len(word) > 2}
    known = {
        language: sum(weight for word, weight in weights.items() if lemma(word, language.code))
        for language in languages
    }
    best = max(known, key=known.__getitem__)
    return best if known[best] > _LEAST_KNOWN * sum(weights.values()) else None


def check_script(tokens: Iterable[str]) -> None:
    """Refuse texts most of whose tokens are in a script that puts no spaces between words."""
    scripts = Counter(_unspaced_script(token) for token in tokens if token[0].isalpha())
    if 2 * scripts[""] < scripts.total():
        script = max(filter(None, scripts), key=scripts.__getitem__)
        raise PlansmithError(
            f"the texts are in {script} script, which has no spaces between words, so values cannot be "
            "found in them; only languages that are written with spaces can be learned"
        )


def _unspaced_script(token: str) -> str:
    names = (unicodedata.name(letter, "").partition(" ")[0] for letter in token)
    return next((_UNSPACED[name] for name in names if name in _UNSPACED), "")
