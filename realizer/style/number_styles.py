"""Learn in which styles a corpus's writers spell numbers and dates."""

from collections import Counter
from collections.abc import Mapping

from plansmith.corpus.facts.typed import Sort, parse_value
from plansmith.corpus.records import Value
from plansmith.corpus.values import Count, DateLayout, Digits, Style, leaves_unit, plain, spell
from plansmith.realizer.style.house_style import HouseStyle
from plansmith.realizer.style.mention_counts import Numbers, Spelt, unpadded

_RIVALS = 6
_OWN_LAYOUT = 12
"""The dates that a position needs for a layout of its own. With fewer, texts would mix them by chance."""
_COPIED = 0.2
"""What a writer's vote counts for who keeps an idle zero of the record's: "2744.0", "03 July"."""
_USUAL_LARGEST_WORD = 9


def _suits_any_type(style: Style | None) -> bool:
    """Grouping and words suit some types only: not a year or a code."""
    return isinstance(style, DateLayout) or (isinstance(style, Digits) and not style.group)


def _is_copied(value: Value, text: str, style: Style | None) -> bool:
    if isinstance(style, DateLayout):
        return "{mon" in style.layout and any(word[0] == "0" for word in text.split())
    return text.partition(" ")[0].endswith(".0") and plain(value, True).partition(" ")[0].endswith(".0")


def _in_words(counts: Spelt) -> Counter[tuple[int, bool]]:
    """How often each whole number is written in words, and how often in digits."""
    found = Counter[tuple[int, bool]]()
    for (value, _, style), count in counts.items():
        amount = parse_value(value, True).amount
        if (
            amount is not None
            and amount == int(amount)
            and (style is Count.WORD or isinstance(style, Digits))
        ):
            found[int(amount), style is Count.WORD] += count
    return found


def _largest_word(written: Mapping[Numbers, Spelt]) -> int:
    """Where writers go over from words to digits, in the positions in which they use words at all."""
    votes = Counter[tuple[int, bool]]()
    for (position, sort, whole), counts in written.items():
        if position and sort is Sort.NUMBER and not whole:
            own = _in_words(counts)
            if 10 * sum(count for (_, word), count in own.items() if word) > own.total():
                votes += own

    def agreeing(largest: int) -> tuple[int, int]:
        right = sum(count for (number, word), count in votes.items() if word == (number <= largest))
        return right, -abs(largest - _USUAL_LARGEST_WORD)

    return max(range(1, 21), key=agreeing)


def _ranked(naming: HouseStyle, counts: Spelt, general: bool) -> list[Style | None]:
    found = Counter[Style | None]()
    for (_, _, style), count in counts.items():
        found[style] += count
    # A style that leaves the unit to the sentence's words would lose it in another sentence.
    styles = [style for style, _ in found.most_common(_RIVALS) if not leaves_unit(style)]
    if general:
        styles = [unpadded(style) for style in styles if _suits_any_type(style)]
    styles += [unpadded(style) for style in styles]
    fits = {
        style: sum(
            count * (_COPIED if _is_copied(value, text, own) else 1)
            for (value, text, own), count in counts.items()
            if (spell(value, style, naming.language) if style else plain(value, True)) == text
        )
        for style in styles
    }
    # Of equals, the style that adds and drops no zeros: 3.10 may be a version.
    ranked = sorted(fits, key=lambda one: (-fits[one], not isinstance(one, Digits) or one.places is not None))
    if Count.WORD in fits:
        small = [
            (word, n) for (number, word), n in _in_words(counts).items() if number <= naming.largest_word
        ]
        if sum(n if word else -n for word, n in small) > 0:
            ranked.sort(key=lambda style: style is not Count.WORD)
    return ranked


def _always_with_decimals(counts: Spelt) -> list[Style | None]:
    """The style that gives 5 as "5.0", where writers always have as many decimals. A workbook drops them."""
    styles = [(style, text) for _, text, style in counts if isinstance(style, Digits)]
    places = {len(text.rpartition(style.point)[2]) if style.point in text else 0 for style, text in styles}
    if len(styles) < max(_OWN_LAYOUT, len(counts)) or len(places) > 1 or 0 in places:
        return []
    return [Counter(style for style, _ in styles).most_common(1)[0][0]._replace(places=places.pop())]


def learn_styles(naming: HouseStyle, written: Mapping[Numbers, Spelt]) -> None:
    """Give the house style, and each position, its styles."""
    naming.largest_word = _largest_word(written)
    for (position, sort, whole), counts in written.items():
        if position is None:
            naming.styles[sort] = _ranked(naming, counts, True)
        elif sort is not Sort.DATE or len({value for value, _, _ in counts}) >= _OWN_LAYOUT:
            habits = naming.habits(position)
            (habits.whole_styles if whole else habits.styles)[sort] = _ranked(naming, counts, False)
            if (
                sort is Sort.NUMBER
                and position.slot == "value"
                and Numbers(position, sort, True) not in written
            ):
                habits.whole_styles[sort] = _always_with_decimals(counts)
