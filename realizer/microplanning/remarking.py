"""Which remarks are true of a record, and where in its text they go."""

from collections.abc import Sequence

from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.scope import Context, Scope
from plansmith.corpus.facts.table import RECORD, Facts, Structure
from plansmith.realizer.phrasebook.notation import read_label, read_text
from plansmith.realizer.phrasebook.wording import Wording
from plansmith.realizer.surface.rendering import Outline


class Remarks:
    """Those of one realizer. Threads may share it."""

    def __init__(self, wordings: Sequence[Wording], context: Context) -> None:
        self._wordings, self._context = wordings, context
        self._hosts = [read_label(one.label)[0].type for one in wordings]
        self._tests = [parse_expression(one.when or "true") for one in wordings]

    def true_of(self, facts: Facts) -> tuple[int, ...]:
        """The places of those whose conditions hold."""
        own = facts.structure.about.get(RECORD, ())
        scope = Scope(facts, own[0], self._context) if own else None
        return tuple([at for at, test in enumerate(self._tests) if scope and test.holds(scope)])

    def placed(self, true: Sequence[int], outlines: list[Outline], structure: Structure) -> list[Outline]:
        """Each follows the last sentence that says its type. If none does, it goes unsaid too."""
        last = {structure.facts[number].type: at for at, one in enumerate(outlines) for number in one.facts}
        whole = []
        for at, outline in enumerate(outlines):
            whole.append(outline)
            for wording in [self._wordings[own] for own in true if last.get(self._hosts[own]) == at]:
                text = "".join(map(str, read_text(wording.text)))
                whole.append(Outline((), text, (), text, outline.paragraph, (wording.id,)))
        return whole
