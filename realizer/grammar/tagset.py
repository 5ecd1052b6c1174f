"""Which tags may say a message.

A type has several tags where its wording differs: by value ("is cheap", but "has a high price"), by
the shape of the value ("in 1932", but "on 15 March 1932"), or by the kind of subject (a dish "comes
from" where a building "is in").
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from plansmith.corpus.languages.labels import Form
from plansmith.corpus.records import Message
from plansmith.corpus.values import plain, value_key
from plansmith.realizer.style.house_style import broad

PATTERN_TAGS = {form: tag for tag, form in enumerate(Form)}
"""The first tags are those of the sentences that are made from a type's name."""
LIST = "list"
ANY_KIND = "*"
BOOLEANS = {"=yes": True, "=no": False}


def signature(message: Message) -> str:
    """What two messages must share for the wording of one to fit the other."""
    if message.linked or (len(message.slots) == 1 and message.slots[0][0] == "value"):
        return message.type + "\t>" * message.linked
    return "\t".join([message.type, *[name for name, _ in message.slots]])


def is_linked(message_signature: str) -> bool:
    """Whether a signature is a triple's."""
    return message_signature.endswith("\t>")


def slots_of(message_signature: str) -> list[str]:
    """The slots in an object's signature; none for a field or a triple."""
    return [] if is_linked(message_signature) else message_signature.split("\t")[1:]


def shape_key(shape: str, kind: str = "") -> str:
    """The key of a value that has no class of its own. A triple's key holds its subject's kind."""
    return f"{kind}#{broad(shape) if kind or shape == 'year' else shape}"


@dataclass
class Tagset:
    """The tags of a corpus."""

    classes: dict[str, dict[str, int]] = field(default_factory=dict)
    """A signature -> a key -> its tag."""
    types: list[int] = field(default_factory=lambda: [-1] * len(PATTERN_TAGS))
    """For each tag, the place of its signature in `classes`."""
    answers: dict[str, bool] = field(default_factory=dict)
    """A field of the corpus -> whether it answers yes or no."""
    kinds: dict[str, str] = field(default_factory=dict)
    """A subject of the corpus's triples -> its kind."""
    kinds_by_type: dict[str, list[str]] = field(default_factory=dict)
    """A predicate -> the kinds that its subjects come in."""

    def own_key(self, message: Message) -> str:
        """The key of a field's value among its type's classes."""
        value = message.slots[0][1]
        text = plain(value, False)
        answers = self.answers.get(message.type)
        if answers is None:
            # With no examples to go by, "NO" and "Si" are more likely codes than answers.
            answers = text.lower() in ("true", "false") or text in ("yes", "no", "Yes", "No")
        return "=" + value_key(value) if answers or isinstance(value, bool) else "~" + text.casefold()

    def kind(self, subject: str, types: Sequence[str]) -> str:
        """The kind of a subject that has these predicates, or ANY_KIND if they leave it open."""
        kind = self.kinds.get(subject)
        if kind is not None:
            return kind
        known = [kinds for name in types if (kinds := self.kinds_by_type.get(name))]
        possible = set(known[0]).intersection(*known[1:]) if 2 * len(known) > len(types) else set()
        return possible.pop() if len(possible) == 1 else ANY_KIND

    def tags(self, message_signature: str, value: str, shape: str, kind: str) -> tuple[int, int]:
        """A message's own tag and the one to fall back on, or -1. `value` is an `own_key`."""
        classes = self.classes.get(message_signature, {})
        if kind:
            keys = [shape_key(shape, kind), shape_key(shape, ANY_KIND)]
            # Wording for a number may bring a unit, so it never serves anything else.
            if shape != "date" and keys[1] not in classes:
                keys.append(shape_key("text", ANY_KIND))
        elif value in classes or value in BOOLEANS:
            keys = [value]
        else:
            keys = [shape_key(shape), shape_key("text" if shape == "measure" else broad(shape))]
        first, second, *_ = [*dict.fromkeys(classes[key] for key in keys if key in classes), -1, -1]
        return first, second
