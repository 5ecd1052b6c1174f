"""Finds the field that names what each record is about."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from difflib import get_close_matches

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.tagger.draft import Draft, Match

_LEAST_NAMED = 0.6
_LEAST_LEADING = 0.3
_OPENING = 3
"""A name opens its text if no more tokens precede it than those of "The new" or "Mr."."""
_FRONTED = 4
"""Or if it follows a phrase of so many tokens and a comma: "In the first quarter, Zed"."""


def check_topic(domain: Domain, topic: str) -> None:
    """Refuse a topic that is no plain field of any record."""
    fields = {
        kind for kind in domain.answers if not any(kind.startswith(f"{item}.") for item in domain.items)
    }
    if topic not in fields:
        close = get_close_matches(topic, sorted(fields), 1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        raise PlansmithError(f"topic: no record has a field {topic!r} with a single value{hint}")


def find_topic(
    drafts: Sequence[Draft], matches: Sequence[Sequence[Match]], eligible: Callable[[str], bool]
) -> str | None:
    """The field whose value is a name that most texts say, and that opens more of them than any other."""
    named: Counter[str] = Counter()
    leading: Counter[str] = Counter()
    repeated: set[str] = set()
    values: defaultdict[str, set[str]] = defaultdict(set)
    for draft, found in zip(drafts, matches, strict=True):
        facts = draft.facts
        times = Counter(fact.type for fact in facts.table.facts)
        repeated.update(kind for kind, count in times.items() if count > 1)
        first: dict[str, Match] = {}
        for match in found:
            for entity in match.entities:
                kind, slot = facts.slots[entity]
                if slot == "value" and not match.style and entity not in facts.table.structure.links:
                    first.setdefault(kind, match)
                    values[kind].add(facts.spelt[entity])
        named.update(list(first))
        fronted = draft.keys[: _FRONTED + 1].index(",") + 1 if "," in draft.keys[: _FRONTED + 1] else 0
        starts = {*range(_OPENING + 1), *range(fronted, fronted + _OPENING)}
        leading.update([kind for kind, match in first.items() if match.start in starts])
    records = len({id(draft.facts) for draft in drafts})

    def is_name(kind: str) -> bool:
        capitals = sum(not value.islower() for value in values[kind])
        distinct = len(values[kind])
        return 2 * distinct > records or (distinct > 2 and 2 * capitals > distinct)

    fit = [
        kind
        for kind, count in leading.items()
        if count >= _LEAST_LEADING * len(drafts) and named[kind] >= _LEAST_NAMED * len(drafts)
        if kind not in repeated and is_name(kind) and eligible(kind)
    ]
    # In "The Bosch Aria 300 is", the brand comes first but the model tells records apart.
    return max(fit, key=lambda kind: leading[kind] * len(values[kind]) ** 0.25, default=None)
