"""A learned realizer, and its form as plain data."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from plansmith.realizer.grammar.arrays import ChartSearch, Floats, Grammar, Instances, Longs
from plansmith.realizer.grammar.tagset import Tagset
from plansmith.realizer.microplanning.aggregation import Prose
from plansmith.realizer.microplanning.cache import Caches
from plansmith.realizer.style.house_style import HouseStyle


class Sources(NamedTuple):
    """The training sentence behind each instance, decoded only when asked for."""

    utf8: NDArray[np.uint8]
    starts: Longs

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        encoded = [text.encode() for text in texts]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.array([0, *accumulate(map(len, encoded))]))

    def text(self, instance: int) -> str | None:
        """None for an instance that is one of the language's own patterns."""
        return self.utf8[self.starts[instance] : self.starts[instance + 1]].tobytes().decode() or None


@dataclass(frozen=True, eq=False, repr=False)
class Realizer:
    """A grammar, an instance base, and the writers' habits of naming."""

    topic: str | None
    prose: Prose
    words: list[str]
    tagset: Tagset
    naming: HouseStyle
    sources: Sources
    caches: Caches = field(default_factory=Caches, init=False, repr=False)

    @property
    def language(self) -> str:
        return self.naming.language

    def reweighted(self, rules: Floats, instances: Floats) -> Self:
        """The same realizer with other weights; what has weight 0 is not in it."""
        grammar = self.prose.grammar._replace(weights=np.ascontiguousarray(rules))
        base = self.prose.base._replace(weights=np.ascontiguousarray(instances))
        return replace(self, prose=self.prose._replace(grammar=grammar, base=base))

    def to_bytes(self) -> bytes:
        """A NumPy archive without pickles."""
        prose = self.prose
        header = {
            "topic": self.topic,
            "words": self.words,
            "tagset": vars(self.tagset),
            "naming": vars(self.naming),
            "search": prose.search._asdict(),
            "longest": prose.longest,
            "parting": prose.parting,
        }
        arrays: dict[str, Any] = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
        for name, part in (("grammar", prose.grammar), ("base", prose.base), ("sources", self.sources)):
            arrays |= {f"{name}.{key}": array for key, array in part._asdict().items()}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, classes=prose.classes, apart=prose.apart, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The realizer that `to_bytes` stored."""
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            base = Instances(*[archive[f"base.{key}"] for key in Instances._fields])
            prose = Prose(
                Grammar(*[archive[f"grammar.{key}"] for key in Grammar._fields]),
                base._replace(orders=int(base.orders)),
                ChartSearch(**header["search"]),
                archive["classes"],
                header["longest"],
                header["parting"],
                archive["apart"],
            )
            sources = Sources(*[archive[f"sources.{key}"] for key in Sources._fields])
        return cls(
            header["topic"],
            prose,
            header["words"],
            Tagset(**header["tagset"]),
            HouseStyle(**header["naming"]),
            sources,
        )
