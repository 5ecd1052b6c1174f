"""Gives each written number to the field that it comes from. One that cannot be attributed is left alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.annotations import Kind
from plansmith.corpus.languages import Language
from plansmith.corpus.tagger.draft import Draft, Match
from plansmith.corpus.tagger.matchers.quantities import read_written
from plansmith.corpus.tagger.matchers.spelling import names_slot
from plansmith.corpus.tagger.mixture import Context, Proposal, context_odds
from plansmith.corpus.tagger.numbers.habits import Habits, Observed
from plansmith.corpus.tagger.numbers.sites import NEXT, Focus, Site, find_contexts, find_sites
from plansmith.corpus.tagger.numbers.sources import EXACT, NEAR, Reading, Sources
from plansmith.corpus.tagger.numbers.views import views
from plansmith.corpus.tagger.parties import Parties

_PRIOR = 4.0
"""The odds that a number is some value of its record, before anything is counted."""
_UNUSUAL = 0.05
"""What multiplies a prior for a number that is computed or inexact, or that stands before its owner."""
_FIXED_PLACE = 5.0
"""What multiplies a prior for a party's number that has its place by its side, whoever was named last."""
_NAME_HINTS = (30.0, 8.0, 3.0)
"""What multiplies a prior where the first, second or third word from the number is in the field's name."""
_LIKELY, _SURE = 0.3, 0.7
"""The probabilities from which a reading counts towards a habit, and from which it is taken."""
_AGAIN = 0.05
"""What multiplies the odds of a value that the text has already said."""


class _Option(NamedTuple):
    site: int
    reading: Reading
    proposal: Proposal


def tag_numbers(
    drafts: Sequence[Draft], matches: Sequence[Sequence[Match]], parties: Parties, language: Language
) -> None:
    """Add the mentions of numbers to texts whose names are tagged. `matches` are their exact spellings."""
    open_texts = [
        (draft, found, entities)
        for draft, found in zip(drafts, matches, strict=True)
        if (entities := _open_numbers(draft)) or found
    ]
    sources = Sources({id(draft.facts): draft.facts for draft, _, _ in open_texts}.values(), parties)
    sites: list[Site] = []
    contexts: list[Context] = []
    options: list[_Option] = []
    having: dict[int, frozenset[str]] = {}
    for draft, found, entities in open_texts:
        if own := find_sites(draft, found, language):
            focus = Focus(draft, parties)
            having[id(draft)] = frozenset([sources.field(draft.facts, entity) for entity in entities])
            prior = _PRIOR / max(1, len(having[id(draft)]))
            for site, context, readings in zip(
                own, find_contexts(own, parties), sources.readings(own, entities), strict=True
            ):
                options += _options(len(sites), site, context, readings, focus, prior, language)
                sites.append(site)
                contexts.append(context)
    habits = _learn_habits(sites, contexts, options, having)
    allowed = [o for o in options if habits.allows(contexts[o.site], o.reading, max(o.proposal.hints) > 1)]
    chosen = _choose(sites, contexts, allowed, _SURE)
    rivals = Counter([key[:2] for key in {(o.site, o.reading.source, o.reading.entity) for o in allowed}])
    for number, reading, _ in allowed:
        if (
            number not in chosen
            and rivals[number, reading.source] == 1
            and habits.expects(contexts[number], reading)
        ):
            chosen[number] = reading
    _record(_as_usual(sites, contexts, chosen, habits), language)
    for (draft, start, end, _, _), context in zip(sites, contexts, strict=True):
        if draft.is_free(start, end) and habits.is_slot(context):
            draft.reject(start, end)


def _learn_habits(
    sites: list[Site], contexts: list[Context], options: list[_Option], having: dict[int, frozenset[str]]
) -> Habits:
    """What a first fit, with every reading allowed, shows. `having` gives each text's fields."""
    chosen = _choose(sites, contexts, options, _LIKELY)
    fitting: defaultdict[tuple[int, int | str], list[str]] = defaultdict(list)
    near: defaultdict[int, set[str]] = defaultdict(set)
    for option in options:
        if option.reading.expression not in (EXACT, NEAR):
            fitting[option.site, option.reading.target].append(option.reading.expression)
        elif option.reading.expression == NEAR:
            near[option.site].add(option.reading.field)
    observed = []
    for number, (site, context) in enumerate(zip(sites, contexts, strict=True)):
        best = chosen.get(number)
        fits = tuple(dict.fromkeys(fitting.get((number, best.target), ()))) if best else ()
        observed.append(
            Observed(
                context,
                site.amount,
                having[id(site.draft)],
                best,
                _is_exact(site, best),
                fits,
                frozenset(near[number] - {best and best.source}),
            )
        )
    return Habits(observed, len({(o.reading.field, o.reading.expression) for o in options}))


def _open_numbers(draft: Draft) -> list[int]:
    values = draft.facts.table.values
    return [e for e in draft.unmentioned() if (value := values[e]) and (value.number or value.day)]


def _options(
    number: int,
    site: Site,
    context: Context,
    readings: list[Reading],
    focus: Focus,
    prior: float,
    language: Language,
) -> Iterator[_Option]:
    for reading in readings:
        entity, field, expression, ratio, width = reading
        relation = focus.relation(entity, site.start) if field else ""
        if relation is not None:
            odds = prior * (_UNUSUAL if expression else 1) * (_UNUSUAL if relation == NEXT else 1)
            if expression not in (EXACT, NEAR):
                # Of views that always agree, the one that is shorter to write wins.
                odds /= len(expression)
            hints = _hint(context[0], field, language), _hint(context[1], field, language)
            if expression == EXACT and ratio <= 1 and max(hints) == 1:
                continue
            source = field, expression, width, relation
            yield _Option(number, reading, Proposal(number, source, ratio, odds, hints))
            if field.startswith("*") and not site.draft.facts.owner(entity):
                source = site.draft.facts.slots[entity][0], expression, width, ""
                yield _Option(number, reading, Proposal(number, source, ratio, _FIXED_PLACE * odds, hints))


@lru_cache(maxsize=1 << 16)
def _hint(words: tuple[str, ...], field: str, language: Language) -> float:
    for word, hint in zip(words, _NAME_HINTS, strict=False):
        if word in ("#", ","):
            break
        if word.isalpha() and names_slot(word, (field, "value"), language):
            return hint
    return 1.0


def _choose(
    sites: list[Site], contexts: list[Context], options: list[_Option], least: float
) -> dict[int, Reading]:
    """The best reading of each number that has a sure one. The surest numbers of a text choose first."""
    weights: defaultdict[int, dict[int | str, float]] = defaultdict(lambda: defaultdict(float))
    best: dict[tuple[int, int | str], tuple[float, _Option]] = {}
    expected = context_odds(contexts, [id(site.draft.facts) for site in sites], [o.proposal for o in options])
    for option, odds in zip(options, expected, strict=True):
        weight, key = odds * option.reading.ratio, (option.site, option.reading.target)
        weights[option.site][key[1]] += weight
        if key not in best or weight > best[key][0]:
            best[key] = weight, option
    said: set[tuple[int, int | str]] = set()
    chosen = {}
    for number in sorted(weights, key=lambda n: -max(weights[n].values()) / (1 + sum(weights[n].values()))):
        text = id(sites[number].draft)
        left = {t: weight * (_AGAIN if (text, t) in said else 1) for t, weight in weights[number].items()}
        target = max(left, key=left.__getitem__)
        if left[target] >= least * (1 + sum(left.values())):
            said.add((text, target))
            chosen[number] = best[number, target][1].reading
    return chosen


def _is_exact(site: Site, reading: Reading | None) -> bool:
    return bool(site.match and reading and reading.field and reading.entity in site.match.entities)


def _as_usual(
    sites: list[Site], contexts: list[Context], chosen: dict[int, Reading], habits: Habits
) -> Iterator[tuple[Site, Reading]]:
    """Each reading with the expression that is usual in its context, so that its wordings agree."""
    times = Counter([(id(sites[number].draft), reading.entity) for number, reading in chosen.items()])
    for number, reading in sorted(chosen.items()):
        site, habit = sites[number], habits.at(contexts[number]).get(reading.source)
        exact, value = _is_exact(site, reading), site.draft.facts.table.values[reading.entity]
        usual = habit.expression if habit else NEAR
        if reading.expression not in (EXACT, NEAR):
            yield site, reading
        elif exact:
            alike = value and views(value).get(usual, "") == site.amount
            yield site, reading._replace(expression=usual if alike else EXACT)
        elif times[id(site.draft), reading.entity] == 1:
            # Beside the value itself, a number that is only close to it is something else.
            yield site, reading._replace(expression=usual)


def _record(chosen: Iterable[tuple[Site, Reading]], language: Language) -> None:
    computed: defaultdict[tuple[str, str], list[tuple[Draft, int, int]]] = defaultdict(list)
    for (draft, start, end, _, match), reading in chosen:
        if match and reading.expression == EXACT:
            draft.accept(match, reading.entity)
        else:
            digits = next((i for i in range(start, end) if draft.keys[i][-1:].isalnum()), start)
            computed[reading.field, reading.expression].append((draft, digits, reading.entity))
    for (field, expression), places in computed.items():
        written = [read_written(draft.keys[at], language.decimal) for draft, at, _ in places]
        layout = "," * any(reading[1] for reading in written if reading)
        decimals = {reading[3] for reading in written if reading}
        if len(decimals) == 1 and 0 not in decimals and expression != NEAR:
            layout += f".{decimals.pop()}f"
        slot = f"{expression}:{layout}" if layout else expression
        for draft, at, entity in places:
            draft.mention(at, at + 1, entity, Kind.COMPUTED if field else Kind.DERIVED, None, slot)
