"""`review`: how much of a run's text is its writers' wording, and what it leaves out."""

from collections import Counter
from typing import NamedTuple

from plansmith.corpus.languages import LANGUAGES
from plansmith.editing.listing import entry_of
from plansmith.files import Location
from plansmith.model import Model, load
from plansmith.realizer.compiling import has_word, is_rejected
from plansmith.realizer.microplanning.covering import UNWORDED
from plansmith.runs.kept import Revision, read_revision

_SAMPLE = 500


class Review(NamedTuple):
    """Counted on at most 500 of the training records, so new ones may need more fallbacks."""

    records: int
    sentences: int
    learned: int
    """The sentences that are wholly in the writers' wording."""
    by_name: int
    """Those that say a type by its name. The rest have a pattern of the plan, or only name the topic."""
    fallbacks: dict[str, int]
    """For each type, the records in which it is said by its name, the most first."""
    unworded: tuple[str, ...]
    """The types that some texts leave out because no wording is true of the record."""
    unsaid: tuple[str, ...]
    say: dict[str, str]
    idle: tuple[str, ...]
    """What `reject` or `prefer` lists, and no wording has."""
    unused: tuple[str, ...]
    """The labels of the patterns that none of these texts has."""
    revision: Revision | None
    """What `keep` changed, if the run was learned with it."""


def review(run: Model | Location, plan: Location | None = None) -> Review:
    """Write texts for the training records, and count where their words come from.

    >>> review("runs/towns").fallbacks
    {}
    """
    model = run if isinstance(run, Model) else load(run, plan)
    records, rules = model.run.records(), model.plan.rules
    texts = [model.write(record) for record in records[:: -(-len(records) // _SAMPLE)]]
    sentences = [sentence for text in texts for sentence in text.sentences]
    own = {wording.id for wording in model.realizer.edits.patterns}
    used = {name for sentence in sentences for name in sentence.wordings}
    fallbacks = Counter(
        kind for text in texts for kind in sorted({kind for one in text.sentences for kind in one.fallbacks})
    )
    unworded = {message.type for text in texts for message, reason in text.omitted if reason == UNWORDED}
    return Review(
        len(texts),
        len(sentences),
        sum(bool(one.wordings) and not one.fallbacks and own.isdisjoint(one.wordings) for one in sentences),
        sum(bool(one.fallbacks) for one in sentences),
        dict(fallbacks.most_common()),
        tuple(sorted(unworded)),
        model.plan.unsaid,
        dict(rules.say),
        (*[item for item in rules.reject if not _rejects_any(item, model)], *_unknown_preferences(model)),
        tuple(label for label, ids in _pattern_ids(model).items() if ids.isdisjoint(used)),
        read_revision(model.run),
    )


def _pattern_ids(model: Model) -> dict[str, set[str]]:
    rules, types, language = (
        model.plan.rules,
        model.run.vocabulary.names(),
        LANGUAGES[model.realizer.language],
    )
    alone = {label: rules._replace(patterns={label: own}) for label, own in rules.patterns.items()}
    return {
        label: {wording.id for wording in own.edits(types, language, model.plan.types).patterns}
        for label, own in alone.items()
    }


def _unknown_preferences(model: Model) -> list[str]:
    book = [entry_of(one) for one in model.realizer.learned.phrasebook.wordings]
    known = {(*one.fields[:1], one.text) for one in book}
    return [text for kind, text in model.realizer.edits.prefer if (kind, text) not in known]


def _rejects_any(item: str, model: Model) -> bool:
    book = model.realizer.learned.phrasebook
    return any(is_rejected(wording, [item]) for wording in book.wordings) or any(
        has_word(said, [item]) for own in book.words.values() for said in own.values()
    )
