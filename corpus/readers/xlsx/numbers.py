"""A number as one section of a format shows it: 0171, 1.50, 15%, 5.0 loss."""

import unicodedata
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.xlsx.sections import DIGITS, FormatPart, NumberFormat, Section, spelt
from plansmith.corpus.values import plain

_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_NO_MARKS = dict.fromkeys(map(ord, "()<>-−–—"))
"""The marks of a negative number, and the dashes that stand for a zero."""
_SCALES = {1: ("k",), 2: ("m", "mm", "mn"), 3: ("b", "bn")}
"""The suffixes that only undo a scaling by so many thousands."""


def number_shown(value: float, section: Section, whole_format: NumberFormat) -> float | str:
    """Brackets or red become a minus, and a dash or a blank for zero becomes 0, as a text needs them."""
    # Spreadsheets show 15 digits, which hides the noise in 0.1 + 0.2.
    if isinstance(value, float):
        value = float(f"{value:.15g}")
        value = int(value) if value.is_integer() and abs(value) < 1e15 else value
    usual = next(filter(whole_format.shows_sign, whole_format.numbers), section)
    has_own_words = bool(_words(section) - _words(usual))
    if not _has_figure(section):
        if value != 0 or has_own_words or not _has_figure(usual):
            return spelt(tuple(piece for piece in section.pieces if piece.code != "?")).strip()
        section = usual._replace(pieces=tuple(p for p in usual.pieces if p.literal != "+"))
    if value < 0 and not whole_format.shows_sign(section):
        if has_own_words:
            return _rendered(-value, section.pieces)
        return _rendered(value, tuple(FormatPart(c, text.translate(_NO_MARKS)) for c, text in section.pieces))
    return _rendered(value, section.pieces)


def _has_figure(section: Section) -> bool:
    """`"-"??` has places only to line its dash up."""
    codes = set(section.codes)
    return bool(codes & {"0", "#", "general", "@"}) or ("?" in codes and "-" not in section.literals)


def _words(section: Section) -> set[str]:
    """What a section shows besides the number, its sign and its currency."""
    marks = section.literals.translate(_NO_MARKS)
    return set("".join(" " if unicodedata.category(mark) == "Sc" else mark for mark in marks).split())


def _rendered(value: float, pieces: tuple[FormatPart, ...]) -> float | str:
    codes = [code for code, _ in pieces]
    places = [index for index, code in enumerate(codes) if code in (*DIGITS, "general", "@")]
    first, end = places[0], places[-1] + 1
    if "/" in codes[first : end + 1]:
        return _fraction(value, pieces, first)
    if {"general", "@", "e+", "e-"} & set(codes):  # An exponent would hide the value.
        return _framed(value, pieces[:first], pieces[end:])
    if "." in codes[:first][-1:]:
        first -= 1
    thousands = next((n for n, code in enumerate(codes[end:]) if code != ","), len(codes) - end)
    point = codes.index(".", first) if "." in codes[first:end] else end
    if point < end:  # `0,.0` scales as `0.0,` does.
        thousands += next((n for n, code in enumerate(codes[:point][::-1]) if code != ","), 0)
    after = tuple(piece for piece in pieces[end:] if piece.code not in (".", ","))
    if thousands and spelt(after).strip().lower() in ("", *_SCALES.get(thousands, ())):
        return _framed(value, pieces[:first], ())
    number = Decimal(repr(value)).scaleb(2 * codes.count("%") - 3 * thousands, _ROUNDING)
    fraction = [piece for piece in pieces[point + 1 : end] if piece.code != ","]
    decimal_places = [piece.code for piece in fraction if piece.code in DIGITS]
    number = number.quantize(Decimal(1).scaleb(-len(decimal_places)), context=_ROUNDING)
    whole, _, decimals = format(number.copy_abs(), "f").partition(".")
    decimals = decimals.rstrip("0").ljust("".join(decimal_places).rfind("0") + 1, "0")
    before, pattern = spelt(pieces[:first]), pieces[first:point]
    # A bare number's grouping carries no meaning. With a currency or a unit, it is said as it is shown.
    grouped = any(code == "," for code in codes[first : point - 1])
    whole = f"{int(whole):,}" if grouped and (before + spelt(after)).strip(" %") else _fill(whole, pattern)
    digits = iter(decimals)
    decimals = "".join(next(digits, "") if code in DIGITS else code + literal for code, literal in fraction)
    text = before + whole + (decimals and "." + decimals) + spelt(after)
    return ("-" if number < 0 else "") + text.strip()


def _framed(value: float, before: tuple[FormatPart, ...], after: tuple[FormatPart, ...]) -> float | str:
    """The value itself, with the text round it."""
    if not spelt(before + after).strip():
        return value
    return "-" * (value < 0) + (spelt(before) + plain(abs(value), False) + spelt(after)).strip()


def _fraction(value: float, pieces: tuple[FormatPart, ...], first: int) -> float | str:
    """1 1/2 is the number 1.5. A fraction that is not the value, such as 1/3, is said as it is shown."""
    bar = end = [code for code, _ in pieces].index("/", first)
    while end + 1 < len(pieces) and (pieces[end + 1].code in DIGITS or pieces[end + 1].literal.isdigit()):
        end += 1
    below, size = spelt(pieces[bar + 1 : end + 1]), Fraction(repr(abs(value)))
    if not below:
        raise PlansmithError("its fraction has no denominator")
    if below.isdigit() and int(below):
        near = Fraction(int(size * int(below) + Fraction(1, 2)), int(below))
    else:
        near = size.limit_denominator(10 ** len(below) - 1)
    if near == size:
        return _framed(value, pieces[:first], pieces[end + 1 :])
    whole, part = divmod(near, 1)
    mixed = whole and part and any(literal for _, literal in pieces[first:bar])
    figure = f"{whole} {part}" if mixed else str(near)
    return "-" * (value < 0 < near) + (spelt(pieces[:first]) + figure + spelt(pieces[end + 1 :])).strip()


def _fill(whole: str, pattern: tuple[FormatPart, ...]) -> str:
    """Put digits into a pattern such as `000-0000` from the right. The first place takes what is left."""
    filled = []
    for index, (code, literal) in reversed(list(enumerate(pattern))):
        if code in DIGITS:
            digits, whole = (whole, "") if index == 0 else (whole[-1:], whole[:-1])
            filled.append(digits or ("0" if code == "0" else ""))
        elif code != ",":
            filled.append(code + literal)
    return whole + "".join(reversed(filled))
