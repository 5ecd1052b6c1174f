"""A compiled realizer, and its form as plain data."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from plansmith.corpus.facts.domain import Domain
from plansmith.realizer.grammar.arrays import ChartSearch, Floats, Grammar, Instances, Longs
from plansmith.realizer.grammar.tagset import Tagset
from plansmith.realizer.learned import Background, Edits, FoldCosts, Learned
from plansmith.realizer.microplanning.aggregation import Prose
from plansmith.realizer.microplanning.cache import Caches
from plansmith.realizer.phrasebook.wording import Phrasebook


class PackedTexts(NamedTuple):
    """Many texts, each decoded only when asked for."""

    utf8: NDArray[np.uint8]
    starts: Longs

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        encoded = [text.encode() for text in texts]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.array([0, *accumulate(map(len, encoded))]))

    def text(self, number: int) -> str:
        return self.utf8[self.starts[number] : self.starts[number + 1]].tobytes().decode()


@dataclass(frozen=True)
class _Header:
    """What a stored realizer needs at once, besides its arrays."""

    background: Background
    words: list[str]
    tagset: Tagset
    learned_words: dict[str, dict[str, str]]


@dataclass(frozen=True, eq=False, repr=False)
class Realizer:
    """A grammar, an instance base, and what else the corpus has taught."""

    background: Background
    prose: Prose
    words: list[str]
    tagset: Tagset
    learned_words: dict[str, dict[str, str]]
    ids: PackedTexts
    """The id of each wording."""
    nearest: PackedTexts
    """The text of each instance."""
    source: bytes = b""
    """The `Learned` that it was compiled from, as JSON: most programs never need it."""
    edits: Edits = Edits()
    caches: Caches = field(default_factory=Caches, init=False, repr=False)

    @property
    def language(self) -> str:
        return self.background.style.language

    @property
    def topic(self) -> str | None:
        return self.background.domain.topic

    @cached_property
    def domain(self) -> Domain:
        """How records become facts, under the edits."""
        own, edits = self.background.domain, self.edits
        formulas = tuple(
            one._replace(text=edits.formulas[one.type]) for one in own.formulas if one.type in edits.formulas
        )
        return replace(own, roles=edits.roles, remarks=edits.remarks, formulas=formulas)

    @cached_property
    def learned(self) -> Learned:
        return TypeAdapter(Learned).validate_json(self.source)

    @classmethod
    def compile(
        cls, background: Background, learned: Learned, edits: Edits, folds: FoldCosts | None = None
    ) -> tuple[Self, list[Self]]:
        """A phrasebook's realizer and, given their costs, its folds."""
        from plansmith.realizer.compiling import compile_grammar, has_word

        made = compile_grammar(background, learned, edits, folds)
        texts, source = map(PackedTexts.of, (made.ids, made.nearest)), TypeAdapter(Learned).dump_json(learned)
        ids, nearest = texts
        words = {
            kind: {value: said for value, said in own.items() if not has_word(said, edits.reject)}
            for kind, own in learned.phrasebook.words.items()
        }
        whole = cls(
            background,
            made.prose,
            made.words,
            made.tagset,
            words,
            ids,
            nearest,
            source,
            edits,
        )
        return whole, [whole._reweighted(*weights) for weights in made.fold_weights]

    def edited(self, edits: Edits, phrasebook: Phrasebook | None = None) -> Self:
        """This realizer under other edits, or with another phrasebook. It compiles only if need be."""
        if phrasebook is None and (edits.patterns, edits.reject) == (self.edits.patterns, self.edits.reject):
            return replace(self, edits=edits)
        learned = self.learned if phrasebook is None else replace(self.learned, phrasebook=phrasebook)
        return self.compile(self.background, learned, edits)[0]

    def _reweighted(self, rules: Floats, instances: Floats) -> Self:
        """What has weight 0 is not in it."""
        grammar = self.prose.grammar._replace(weights=np.ascontiguousarray(rules))
        base = self.prose.base._replace(weights=np.ascontiguousarray(instances))
        return replace(self, prose=self.prose._replace(grammar=grammar, base=base), source=b"")

    def to_bytes(self) -> bytes:
        """A NumPy archive without pickles, of a realizer without patterns or rejections."""
        prose = self.prose
        header = _Header(self.background, self.words, self.tagset, self.learned_words)
        search = {"search": prose.search._asdict(), "longest": prose.longest, "parting": prose.parting}
        texts = {
            "header": TypeAdapter(_Header).dump_json(header),
            "search": json.dumps(search).encode(),
            "learned": self.source,
        }
        arrays: dict[str, Any] = {name: np.frombuffer(text, np.uint8) for name, text in texts.items()}
        parts = {"grammar": prose.grammar, "base": prose.base, "ids": self.ids, "nearest": self.nearest}
        for name, part in parts.items():
            arrays |= {f"{name}.{key}": array for key, array in zip(part._fields, part, strict=True)}  # type: ignore[attr-defined]
        buffer = io.BytesIO()
        np.savez_compressed(buffer, classes=prose.classes, apart=prose.apart, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The realizer that `to_bytes` stored."""
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:

            def part(name: str, kind: Any) -> Any:
                return kind(*[archive[f"{name}.{key}"] for key in kind._fields])

            header = TypeAdapter(_Header).validate_json(archive["header"].tobytes())
            search, base = json.loads(archive["search"].tobytes()), part("base", Instances)
            prose = Prose(
                part("grammar", Grammar),
                base._replace(orders=int(base.orders)),
                ChartSearch(**search["search"]),
                archive["classes"],
                search["longest"],
                search["parting"],
                archive["apart"],
            )
            return cls(
                header.background,
                prose,
                header.words,
                header.tagset,
                header.learned_words,
                part("ids", PackedTexts),
                part("nearest", PackedTexts),
                archive["learned"].tobytes(),
                Edits.none(header.background.domain),
            )
