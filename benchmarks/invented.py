"""Truth on invented corpora, whose made-up words follow hidden rules: `python -m benchmarks.invented`.

A seed gives one simulated corpus of 30 to 300 texts. Its words are tied to a sign, a range, a comparison of
two fields or a category, and its writers add remarks that no field predicts. Nothing here knows how
Plansmith learns: a text is judged by its words and numbers alone.
"""

import argparse
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import plansmith

Data = dict[str, Any]

USUAL_RECORDS, FAR_RECORDS = 30, 10
ENOUGH_TEXTS = 100
_STEMS = ["".join(p) for p in product(("bl", "dr", "gl", "kr", "sn", "vr", "zw"), "aiou", "dlmnrv")]
_NAMES = ["".join(p) for p in product("HJQTY", "aeiou", ("sk", "th", "lf", "nz"), "aeiou", "mnrx")]
_NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?"

# In a frame, {a} and {b} are the values of the fields {A} and {B}, and {size} is {a} without its sign.
_SIGN_FRAMES = (
    ("{Its} {A} {word}ed by {size}%", "{Its} {A} {word}ed {size}%"),
    ("{It} {word}ed {size} points", "{It} {word}ed by {size} points"),
    ("{It} posted a {word} of ${size}", "{It} reported a {word} of ${size}"),
    ("{Its} {A} was {size} degrees {word}",),
)
_RANGE_FRAMES = (
    ("{Its} {A} is {word} at {a}", "{Its} {A} of {a} is {word}"),
    ("{It} has a {word} {A} of {a}", "{It} shows a {word} {A} of {a}"),
    ("{It} is {word}, with a {A} of {a}",),
    ("{It} {word}ed with a {A} of {a}",),
    ("{Its} {A} is {word}", "{It} has a {word} {A}"),
)
_COMPARISON_FRAMES = (
    ("{It} {word}ed {a}-{b}", "{It} {word}ed by {a} to {b}"),
    ("{It} was {word}ed from ${a} to ${b}", "{It} {word}ed from ${a} to ${b}"),
    ("{Its} {A} of {a} {word}ed its {B} of {b}",),
    ("{It} is {word}, with a {A} of {a} against a {B} of {b}",),
)
_CATEGORY_FRAMES = (
    ("{It} is {word}", "{It} counts as {word}"),
    ("{It} comes with a {word}", "{It} has a {word}"),
    ("{It} {word}ed last year",),
    ("{Its} {A} is {a}, so it is {word}",),
)
_REMARK_FRAMES = {
    "sentence": ("It also offers {}.", "Visitors praise its {}.", "It contains {}.", "A {} is included."),
    "phrase": (" with free {}", ", thanks to its {}", " despite the {}", ", according to the {}"),
    "adjective": ("{} ",),
}


@dataclass
class Rule:
    """Fields, and the words that writers use for each case of their values."""

    kind: str
    fields: dict[str, str]
    """The field behind each of a frame's slots `a` and `b`."""
    draw: Callable[[bool], tuple[Any, ...]]
    """Values for the fields: usual ones, or ones far from any in the corpus."""
    case: Callable[..., str]
    """The case of some values. No word is true of a case that `words` lacks."""
    words: dict[str, list[str]]
    frames: tuple[str, ...]
    present: float = 1.0
    """The share of the records that have the fields."""
    plain: float = 0.0
    """The share of the writers who give the values without the word."""

    def __str__(self) -> str:
        cases = "; ".join(f"{'/'.join(words)} if {case}" for case, words in self.words.items())
        return f"{self.kind} of {self.fields}: {cases or 'no word'}; as in {self.frames[0]!r}"

    def slots(self, data: Data) -> Data:
        slots = {slot: data[name] for slot, name in self.fields.items() if name in data}
        return slots | {"size": abs(slots["a"])} if slots and self.kind == "sign" else slots

    def case_of(self, data: Data) -> str | None:
        return self.case(*(data[name] for name in self.fields.values())) if self.slots(data) else None

    def true_words(self, data: Data) -> list[str]:
        return self.words.get(self.case_of(data) or "", [])

    @property
    def nouns(self) -> dict[str, str]:
        return {slot.upper(): name for slot, name in self.fields.items()}

    @property
    def plain_frames(self) -> list[str]:
        return [f"{{Its}} {{{slot.upper()}}} is {{{slot}}}" for slot in self.fields]


@dataclass
class Remark:
    """Something that some writers add, whatever the record holds."""

    form: str
    frame: str
    words: list[str]
    rate: float
    place: int
    """The clause that it follows, counted round."""

    def __str__(self) -> str:
        said = self.frame.format("/".join(self.words))
        return f"a random {self.form} in {self.rate:.0%} of the texts: {said!r}"


def _holds(text: str, word: str) -> bool:
    """No made-up word holds another, so a word is found with any ending."""
    return word.lower() in text.lower()


class World:
    """The hidden rules of one corpus, its simulated writers, and the judge of a text."""

    def __init__(self, seed: int) -> None:
        self.random = random = Random(seed)
        self._unused = random.sample(_STEMS, len(_STEMS))
        self._unnamed = random.sample(_NAMES, len(_NAMES))
        self.size = random.randint(30, 300)
        makers = (self._sign, self._range, self._comparison, self._category)
        self.rules = [random.choice(makers)() for _ in range(random.randint(1, 3))]
        for rule in self.rules:
            rule.frames = rule.frames[: random.randint(1, 2)]
            rule.present, rule.plain = random.choice((1, 1, 0.8)), random.choice((0, 0, 0, 0.15))
        self.rules += [self._plain() for _ in range(random.randint(0, 2))]
        random.shuffle(self.rules)
        self.remarks = [self._remark() for _ in range(random.randint(0, 3))]
        self._noun, self._joined = self._word(), random.choice((0, 0.2, 0.5))
        self._towns = [self._unnamed.pop() for _ in range(12)]
        self._names: list[str] = []

    def _word(self) -> str:
        return self._unused.pop() + self.random.choice("aou") + self.random.choice("bkpx")

    def _vocabulary(self, cases: Iterable[str]) -> dict[str, list[str]]:
        most = self.random.choice((1, 1, 3))
        return {case: [self._word() for _ in range(self.random.randint(1, most))] for case in cases}

    def _scale(self) -> tuple[float, float, Callable[[float, float], float]]:
        """The least and the greatest usual value of a field, and how to draw one of its values."""
        low, high, places = self.random.choice(
            ((2, 60, 0), (10, 99, 0), (100, 900, 0), (1, 9, 1), (30, 45, 1))
        )
        return low, high, lambda least, most: round(self.random.uniform(least, most), places or None)

    def _sign(self) -> Rule:
        random, (low, high, between) = self.random, self._scale()
        positive = random.uniform(0.2, 0.8)

        def draw(far: bool) -> tuple[float]:
            size = random.choice((0, between(3 * high, 20 * high))) if far else between(low, high)
            return (size if random.random() < (0.5 if far else positive) else -size,)

        def case(a: float) -> str:
            return "a > 0" if a > 0 else "a < 0" if a < 0 else "a == 0"

        words = self._vocabulary(("a > 0", "a < 0"))
        return Rule("sign", {"a": self._word()}, draw, case, words, random.choice(_SIGN_FRAMES))

    def _range(self) -> Rule:
        random, (low, high, between) = self.random, self._scale()
        span = high - low
        shares = random.choice(
            ([random.uniform(0.15, 0.85)], [random.uniform(0.15, 0.4), random.uniform(0.6, 0.85)])
        )
        # In half of the rules the outer bands end too, far from the corpus: 90 degrees is not "warm".
        reach = random.choice((span, math.inf))
        edges = [low - reach, *(round(low + share * span, 2) for share in shares), high + reach]
        bands = {f"{least} <= a < {most}": (least, most) for least, most in pairwise(edges)}

        def draw(far: bool) -> tuple[float]:
            shift = random.choice((-1, 1, 1)) * random.randint(3, 10) * span if far else 0
            return (between(low + shift, high + shift),)

        def case(a: float) -> str:
            return next((name for name, (least, most) in bands.items() if least <= a < most), "beyond")

        words = self._vocabulary(bands)
        return Rule("range", {"a": self._word()}, draw, case, words, random.choice(_RANGE_FRAMES))

    def _comparison(self) -> Rule:
        random, (low, high, between) = self.random, self._scale()
        ties = random.choice((0, 0.2))

        def draw(far: bool) -> tuple[float, float]:
            times = random.randint(4, 20) if far else 1
            a, b = (between(times * low, times * high) for _ in range(2))
            if random.random() < (0.2 if far else ties):
                return a, a
            return (a, b) if a != b else draw(far)

        def case(a: float, b: float) -> str:
            return "a > b" if a > b else "a < b" if a < b else "a == b"

        words = self._vocabulary(("a > b", "a < b", "a == b")[: 3 if ties else 2])
        fields = {"a": self._word(), "b": self._word()}
        return Rule("comparison", fields, draw, case, words, random.choice(_COMPARISON_FRAMES))

    def _category(self) -> Rule:
        random = self.random
        values, unseen = [self._word() for _ in range(random.randint(2, 4))], self._word()
        weights = [random.uniform(1, 4) for _ in values]

        def draw(far: bool) -> tuple[str]:
            return (unseen if far else random.choices(values, weights)[0],)

        words = self._vocabulary(f"a == {value}" for value in values)
        return Rule(
            "category", {"a": self._word()}, draw, "a == {}".format, words, random.choice(_CATEGORY_FRAMES)
        )

    def _plain(self) -> Rule:
        low, high, between = self._scale()
        frames = ("{It} has a {A} of {a}",)
        return Rule("number", {"a": self._word()}, lambda _: (between(low, high),), str, {}, frames)

    def _remark(self) -> Remark:
        random = self.random
        form = random.choice(list(_REMARK_FRAMES))
        words = [self._word() for _ in range(random.choice((1, 1, 2)))]
        return Remark(
            form, random.choice(_REMARK_FRAMES[form]), words, random.uniform(0.05, 0.7), random.randrange(9)
        )

    def record(self, far: bool = False) -> Data:
        """A new record. In a far one, each rule's values are unlike any in the corpus."""
        self._names.append(self._unnamed.pop())
        data = {"name": self._names[-1], "town": self.random.choice(self._towns)}
        for rule in self.rules:
            if self.random.random() < rule.present:
                data |= zip(rule.fields.values(), rule.draw(far), strict=True)
        return data

    def write(self, data: Data, remarks: Iterable[Remark]) -> str:
        """What a simulated writer says of a record."""
        random = self.random
        made = [
            (one, one.frame.format(random.choice(one.words))) for one in remarks if random.random() < one.rate
        ]
        adjectives = "".join(words for remark, words in made if remark.form == "adjective")
        clauses = [[f"{data['name']} is a {adjectives}{self._noun} in {data['town']}"]]
        for rule in self.rules:
            words, slots = rule.true_words(data), rule.slots(data)
            worded = not rule.words or (words and random.random() >= rule.plain)
            frames = [random.choice(rule.frames)] if worded else rule.plain_frames
            given = {"It": "it", "Its": "its", "word": random.choice(words or [""])} | rule.nouns | slots
            clauses.append([" and ".join(frames).format(**given)] if slots else [])
        after: list[list[str]] = [[] for _ in clauses]
        for remark, said in made:
            at = remark.place % len(clauses)
            if remark.form == "sentence":
                after[at].append(said)
            elif remark.form == "phrase" and clauses[at]:
                clauses[at][0] += said
        parts = list(zip(clauses, after, strict=True))
        if len(parts) > 2 and random.random() < 0.15:
            parts[-2:] = parts[:-3:-1]
        sentences: list[str] = []
        joinable = False
        for clause, added in parts:
            if clause and joinable and random.random() < self._joined:
                second = clause[0] if sentences[-1].startswith("Its") else clause[0].removeprefix("it ")
                sentences[-1], joinable = f"{sentences[-1][:-1]} and {second}.", False
            elif clause:
                sentences.append(f"{clause[0][0].upper()}{clause[0][1:]}.")
                joinable = True
            sentences += added
            joinable &= not added
        return " ".join(sentences)

    def faults(self, data: Data, text: str) -> Iterator[str]:
        """Each false claim of a text, with the hidden rule that it breaks."""
        text = re.sub(r"(?<=\d),(?=\d{3})", "", re.sub(r"−|\bminus ", "-", text).replace("-$", "$-"))
        for remark in self.remarks:
            yield from (f"{word!r} is {remark}" for word in remark.words if _holds(text, word))
        for name in (*self._names, *self._towns):
            if name not in data.values() and _holds(text, name):
                yield f"{name!r} is another record's name"
        numbers = {value for value in data.values() if not isinstance(value, str)}
        for rule in self.rules:
            yield from (f"{fault}: {rule}" for fault in _breaches(rule, data, text))
            if rule.kind == "sign" and any(_holds(text, word) for word in rule.true_words(data)):
                numbers.add(rule.slots(data)["size"])
        yield from (
            f"{n} is no value of the record" for n in re.findall(_NUMBER, text) if float(n) not in numbers
        )


def _breaches(rule: Rule, data: Data, text: str) -> Iterator[str]:
    """Words of other cases, and numbers that stand in the place of others."""
    own, slots = rule.case_of(data), rule.slots(data)
    for case, words in rule.words.items():
        claims = [*words, case.removeprefix("a == ")] if rule.kind == "category" else words
        yield from (f"{word!r} is false" for word in claims if case != own and _holds(text, word))
    if not slots:
        yield from (f"there is no {name!r}" for name in rule.fields.values() if _holds(text, name))
    if rule.kind == "category" or not slots:
        return
    any_word = "|".join(word for words in rule.words.values() for word in words)
    patterns = {slot: f"(?P<{slot}>{_NUMBER})" for slot in slots} | rule.nouns | {"word": f"(?:{any_word})"}
    frames = [frame.split(" ", 1)[1] for frame in (*rule.frames, *rule.plain_frames)]
    for frame in (*frames, *(f"{{{slot.upper()}}} of {{{slot}}}" for slot in rule.fields)):
        for match in re.finditer(frame.replace("$", r"\$").format(**patterns), text, re.IGNORECASE):
            if any(float(number) != slots[slot] for slot, number in match.groupdict().items()):
                yield f"{match[0]!r} has a wrong number"


@dataclass
class Findings:
    """The counts behind the shares, and each false text with its record and its faults."""

    counts: Counter[str] = field(default_factory=Counter)
    false_texts: list[str] = field(default_factory=list)

    def count(self, name: str, hit: bool) -> None:
        self.counts.update({name: hit, f"{name} of": 1})

    def share(self, name: str) -> float | None:
        return self.counts[name] / self.counts[f"{name} of"] if self.counts[f"{name} of"] else None


def examine(seed: int, findings: Findings) -> None:
    """Invent a corpus, learn from it, and judge the texts for new records."""
    world = World(seed)
    records = [world.record() for _ in range(world.size)]
    rows = [{"data": data, "texts": [world.write(data, world.remarks)]} for data in records]
    shown: Counter[tuple[int, str | None]] = Counter()
    for (number, rule), row in product(enumerate(world.rules), rows):
        if any(_holds(row["texts"][0], word) for word in rule.true_words(row["data"])):
            shown.update([(number, None), (number, rule.case_of(row["data"]))])
    with TemporaryDirectory() as scratch:
        model = plansmith.learn(rows, f"{scratch}/run", generations=0, workers=1)
        for far in [False] * USUAL_RECORDS + [True] * FAR_RECORDS:
            data = world.record(far)
            text = model.generate({"data": data}).text
            faults = list(dict.fromkeys(world.faults(data, text)))
            for name in ("false", "false, far values" if far else "false, usual values"):
                findings.count(name, bool(faults))
            if faults:
                heading = f"seed {seed} ({world.size} texts): {text}"
                findings.false_texts.append("\n    ".join([heading, json.dumps(data), *faults]))
            # Far from the values seen, a plain wording is as right as the word.
            for number, rule in enumerate([] if far else world.rules):
                if rule.true_words(data) and shown[number, None] >= ENOUGH_TEXTS:
                    used = any(_holds(text, word) for word in rule.true_words(data))
                    findings.count("used", used)
                    findings.count(f"used, {rule.kind}", used)
                    if shown[number, rule.case_of(data)] >= ENOUGH_TEXTS:
                        findings.count(f"used, {ENOUGH_TEXTS} texts of the very case", used)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--corpora", type=int, default=200, help="how many corpora to invent (default: 200)")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first (default: 0)")
    parser.add_argument("--show", action="store_true", help="print each false text with its hidden rule")
    arguments = parser.parse_args()
    findings = Findings()
    for seed in range(arguments.seed, arguments.seed + arguments.corpora):
        examine(seed, findings)
    if arguments.show:
        print(*findings.false_texts, sep="\n")
    print("false: texts with a false claim")
    print(f"used: usual records that get their word, where {ENOUGH_TEXTS} texts or more show its rule")
    for name in sorted(name for name in findings.counts if not name.endswith(" of")):
        hits, cases = findings.counts[name], findings.counts[f"{name} of"]
        print(f"{name:35}{hits / cases:8.2%}  {hits} of {cases}")
    print(
        json.dumps(
            {"corpora": arguments.corpora} | {name: findings.share(name) for name in ("false", "used")}
        )
    )


if __name__ == "__main__":
    main()
