"""Where writers compute or approximate a field as a habit. Elsewhere only its exact value counts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from plansmith.corpus.tagger.chance import ENOUGH_TO_JUDGE, SURPRISE, log_likelihood
from plansmith.corpus.tagger.mixture import Context
from plansmith.corpus.tagger.numbers.rounding import SIZE
from plansmith.corpus.tagger.numbers.sources import EXACT, NEAR, Reading
from plansmith.corpus.tagger.numbers.views import Amount

_PLACES = ((3, 2), (2, 1), (1, 1), (1, 0), (0, 1))
"""A place is so many words before a number and so many after it."""
_LEAST_SHARE = 1 / 3
"""Of the numbers at a place, those that a field must explain."""
_LEAST_HITS = 0.1
"""Writers who hit a value less often than this are giving another quantity, such as yesterday's price."""
_LEAST_INEXACT = 0.1
"""Writers who miss a value this often at a place also hit other fields there by accident."""
_USUALLY = 0.7
"""The share of its numbers from which a place belongs to a field or a view, or its writers are exact."""
_NEARLY_ALL = 0.9
"""The share of a place's numbers that must be close to a field, for the inexact ones to be that field."""
NO_ACCIDENT = 100
"""An exact value that chance would give this much less often is believed in any context."""

_Place = tuple[int, tuple[str, ...], tuple[str, ...]]


class Observed(NamedTuple):
    """A written number, and the likeliest reading of it."""

    context: Context
    amount: Amount | None
    fields: frozenset[str]
    """Those that its record has."""
    reading: Reading | None
    exact: bool
    """Whether it is the very value that the reading is of."""
    views: tuple[str, ...]
    """The expressions of that value which give the number."""
    near: frozenset[str]
    """The other fields that it is close to."""


class Habit(NamedTuple):
    """At some place, a field is written by an expression."""

    strength: float
    expression: str
    inexact: bool
    rivals: frozenset[str]
    """The fields that are usual at that place, itself among them."""

    @property
    def is_formula(self) -> bool:
        """Whether one expression gives most of the place's numbers."""
        return self.expression != NEAR and not self.inexact and self.strength >= _USUALLY


@lru_cache(maxsize=1 << 12)
def _places(context: Context) -> list[_Place]:
    return [(n, context[0][:before], context[1][:after]) for n, (before, after) in enumerate(_PLACES)]


def _gain(own: list[tuple[Observed, Reading]], total: int) -> float:
    """The gain in log-likelihood if these numbers, of so many at a place, come from their source."""
    return log_likelihood(len(own), total) + round(sum(log(reading.ratio) for _, reading in own), 6)


def _usual_view(numbers: list[Observed]) -> tuple[str, int]:
    """The expression that gives most of one field's numbers, and how many are neither that nor exact."""
    others = [number for number in numbers if not number.exact]
    if not others:
        return NEAR, 0
    views = Counter([view for number in others for view in number.views])
    view = max(views, key=lambda view: (views[view], -len(view)), default=NEAR)
    # A habit of rounding leaves few values as they are. Only a sign can be missing from some.
    unrounded = sum(number.exact and view not in number.views and SIZE not in view for number in numbers)
    if views[view] < _USUALLY * (len(others) + unrounded):
        return NEAR, len(others)
    return view, len(others) - views[view]


class Habits:
    """The habits that a corpus shows beyond chance, given how many readings were tried."""

    def __init__(self, numbers: Sequence[Observed], tried: int) -> None:
        self._threshold = SURPRISE + log(max(tried, 1))
        self._found: dict[_Place, dict[str, Habit]] = {}
        self._known: dict[Context, dict[str, Habit]] = {}
        self._usual: dict[_Place, frozenset[str]] = {}
        self._narrow: dict[Context, _Place] = {}
        self._holders: dict[_Place, str] = {}
        self._lookalikes: set[tuple[_Place, str]] = set()
        self._sizes: Counter[_Place] = Counter()
        at: defaultdict[_Place, list[Observed]] = defaultdict(list)
        lists = cache(lambda context: [at[place] for place in _places(context)])
        for number in numbers:
            for here in lists(number.context):
                here.append(number)
        for place, here in at.items():
            if len(here) > 1:
                self._sizes[place] = len(here)
                self._found[place] = self._learn(place, here)

    def _learn(self, place: _Place, here: list[Observed]) -> dict[str, Habit]:
        read: defaultdict[str, list[tuple[Observed, Reading]]] = defaultdict(list)
        for number in here:
            if number.reading:
                read[number.reading.field].append((number, number.reading))
        having = Counter([number.fields for number in here])
        trials = {
            source: sum(n for fields, n in having.items() if source in fields) or len(here) for source in read
        }
        usual = frozenset(s for s, own in read.items() if len(own) >= max(2, _LEAST_SHARE * trials[s]))
        self._usual[place] = usual
        habits = {}
        for source in sorted(usual):
            own, total = read[source], trials[source]
            if len(own) >= _USUALLY * len(here) and len(here) >= ENOUGH_TO_JUDGE:
                self._holders[place] = source
            others = [number for number, _ in own if not number.exact]
            expression, misses = _usual_view([number for number, _ in own])
            if misses > (1 - _LEAST_HITS) * len(own):
                if len(own) >= ENOUGH_TO_JUDGE:
                    self._lookalikes.add((place, source))
            elif len({number.amount for number in others}) > 1 and _gain(own, total) >= self._threshold:
                close = sum(source in number.near for number in here)
                inexact = (
                    len(own) >= ENOUGH_TO_JUDGE
                    and len(own) - len(others) < _USUALLY * total
                    and misses + close >= _LEAST_INEXACT * len(own)
                    and len(own) + close >= _NEARLY_ALL * total
                )
                habits[source] = Habit(len(own) / (total + len(_PLACES)), expression, inexact, usual)
        return habits

    def at(self, context: Context) -> dict[str, Habit]:
        """For each field, its strongest habit at any place that a context is; the weakest field first."""
        if context not in self._known:
            found = [pair for place in _places(context) for pair in self._found.get(place, {}).items()]
            # "Is 2.5 seconds" is exact in its own way, though "is 250" and "is 2.5" together look careless.
            best = dict(sorted(found, key=lambda pair: (pair[1].is_formula, pair[1].strength)))
            self._known[context] = dict(sorted(best.items(), key=lambda pair: pair[1].strength))
        return self._known[context]

    def is_slot(self, context: Context) -> bool:
        """Whether the numbers in such a context are some field's as a rule, and so no part of a wording."""
        return bool(self._usual.get(self._narrowest(context)))

    def _narrowest(self, context: Context) -> _Place:
        """The place of a context that has fewest numbers, but enough to judge by."""
        if context not in self._narrow:
            known = [place for place in _places(context) if self._sizes[place] >= ENOUGH_TO_JUDGE]
            self._narrow[context] = min(known, key=self._sizes.__getitem__, default=(-1, (), ()))
        return self._narrow[context]

    def expects(self, context: Context, reading: Reading) -> bool:
        """Whether a context is so much one field's that a reading of it needs no more evidence."""
        source, habit = next(reversed(self.at(context).items()), ("", None))
        if habit is None or source != reading.field or not habit.inexact:
            return False
        return habit.strength > 1 / 2 or reading.expression != NEAR

    def allows(self, context: Context, reading: Reading, hinted: bool) -> bool:
        """Whether a reading agrees with what writers do in a context. It is `hinted` by its field's name."""
        habits = self.at(context)
        strongest = next(reversed(habits.values()), None)
        at_home = reading.field in self._usual.get(self._narrowest(context), ())
        if strongest and strongest.inexact and reading.field not in strongest.rivals and not at_home:
            return False
        if reading.expression == EXACT:
            places = _places(context)
            known = max(self._sizes[place] for place in places) >= ENOUGH_TO_JUDGE
            usual = any(reading.field in self._usual.get(place, ()) for place in places)
            holders = {self._holders[place] for place in places if place in self._holders}
            welcome = reading.field in holders if holders else usual or not known
            alike = (self._narrowest(context), reading.field) in self._lookalikes
            return hinted or (not alike and (welcome or at_home or reading.ratio >= NO_ACCIDENT))
        habit = habits.get(reading.field)
        if habit is None or reading.expression != NEAR:
            return habit is not None and habit.expression == reading.expression
        places = _places(context)
        return habit.inexact and all((place, reading.field) not in self._lookalikes for place in places)
