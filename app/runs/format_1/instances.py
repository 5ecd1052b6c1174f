"""The instances of format 1 as tokens in order.

Only their terms were kept, beside a training sentence with its record's values, which is not read. Any
walk through an instance's bigrams has the same terms, and so ranks candidates as it did.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise, permutations

from plansmith.runs.format_1.archive import Archive

MENTION_TOKEN, FIRST_TAG = 0, 2
"""The tokens of words come after those of the tags."""
_PAIR = 1 << 24
_MOST_STEPS = 5_000
"""An instance that has not been put in order after this many is left out."""


def _hash(tokens: tuple[int, ...], tags: int) -> int:
    """That of the sequence of tags."""
    result = 0
    for token in tokens:
        if 0 <= token - FIRST_TAG < tags:
            result = (result * 1_000_003 + token - FIRST_TAG + 1) % ((1 << 31) - 1)
    return result


def _walks(bigrams: dict[int, int]) -> Iterator[tuple[int, ...]]:
    """The sequences that have exactly these bigrams."""
    following: dict[int, list[int]] = {}
    surplus = Counter[int]()
    for key, count in bigrams.items():
        first, second = key // _PAIR - 1, key % _PAIR
        following.setdefault(first, []).append(second)
        surplus[first] += count
        surplus[second] -= count
    starts = [token for token, count in surplus.items() if count > 0] or sorted(following, reverse=True)
    length, open_walks = sum(bigrams.values()) + 1, list[tuple[int, ...]]((start,) for start in starts)
    for _ in range(_MOST_STEPS):
        if not open_walks:
            return
        walk = open_walks.pop()
        if len(walk) == length:
            yield walk
            continue
        last = walk[-1]
        taken = [second for first, second in pairwise(walk) if first == last] if last in walk[:-1] else []
        open_walks += [
            (*walk, token)
            for token in following.get(last, ())
            if taken.count(token) < bigrams[(last + 1) * _PAIR + token]
        ]


def _bags(unigrams: dict[int, int], tags: int) -> Iterator[tuple[int, ...]]:
    """Without bigrams, only the order of the tags counts."""
    tokens = list(Counter(unigrams).elements())
    own = [token for token in tokens if 0 <= token - FIRST_TAG < tags]
    words = [token for token in tokens if token not in own]
    return ((*words, *order) for order in islice(permutations(own), _MOST_STEPS))


def ordered_instances(archive: Archive) -> Iterator[tuple[int, tuple[int, ...], bool]]:
    """The place and the tokens of each instance, and whether its words are in a sentence's order."""
    keys, starts, terms, counts, sequences, weights = (
        archive.arrays[f"base.{name}"].tolist()
        for name in ("term_keys", "starts", "terms", "counts", "sequences", "weights")
    )
    tags = len(archive.tag_kinds)
    for (first, wanted, _), (end, _, _) in pairwise(sequences):
        for at in filter(weights.__getitem__, range(first, end)):
            own = {keys[terms[place]]: counts[place] for place in range(starts[at], starts[at + 1])}
            bigrams = {key: count for key, count in own.items() if key >= _PAIR}
            orders = _walks(bigrams) if bigrams else _bags(own, tags)
            if tokens := next((order for order in orders if _hash(order, tags) == wanted), None):
                yield at, tokens, bool(bigrams)
