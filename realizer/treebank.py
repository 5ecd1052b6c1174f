"""Learn the paper's own realizer from a semantically tagged treebank: all rules and instances weigh 1."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from plansmith.corpus.annotations import ADDITIONAL
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.languages import LANGUAGES, detect
from plansmith.corpus.readers.treebank import Tree
from plansmith.realizer.compiling import build_prose
from plansmith.realizer.grammar.building import Guards, Instance, build_grammar, build_instances, rule_key
from plansmith.realizer.grammar.extraction import SENTENCE, Node, Unit, extract, leaves
from plansmith.realizer.grammar.lexicon import Lexicon, join, written
from plansmith.realizer.grammar.symbols import VALUE, pack
from plansmith.realizer.grammar.tagset import PATTERN_TAGS, Tag, Tagset
from plansmith.realizer.igen.chart import MAX_UNITS
from plansmith.realizer.learned import Background, SentenceHabits
from plansmith.realizer.realizer import PackedTexts, Realizer
from plansmith.realizer.settings import RealizerSettings
from plansmith.realizer.style.house_style import HouseStyle


def _to_node(tree: Tree, lexicon: Lexicon, tagset: Tagset) -> Node:
    """A tree with a tag in place of each filler."""
    variables, words = count(1), count()

    def convert(part: Tree | str, label: str) -> Node | int:
        opens = (isinstance(part, str) or part.tag is not None) and next(words) == 0
        if isinstance(part, str):
            common = opens and not label.startswith("NNP") and part[1:].islower() or part == "A"
            return lexicon.number(written(part.lower() if common and opens else part))
        if part.tag is None:
            return Node(part.label, tuple(convert(child, part.label) for child in part.children))
        # No input can ask for additional information, so the rules that hold it never fire.
        tag = tagset.number(Tag(part.tag, skips=("",) * part.tag.startswith(ADDITIONAL)))
        variable = next(variables)
        return Node(part.label, (pack(VALUE, variable), Unit(tag, 0, variable)))

    return Node(SENTENCE, (convert(tree, ""),))


def learn_from_trees(trees: Sequence[Tree], settings: RealizerSettings) -> Realizer:
    """A realizer for bags of the treebank's tags. Trees with no tag, or too many, are left out."""
    trees = [tree for tree in trees if 0 < len(tree.tagged()) <= MAX_UNITS]
    if not trees:
        raise PlansmithError(
            f"no tree has from 1 to {MAX_UNITS} semantic tags, such as (TAG:POST (NN chair))"
        )
    language = detect(word.lower() for tree in trees for word in tree.leaves())
    lexicon, tagset = Lexicon(LANGUAGES[language].genitive, LANGUAGES[language].conjunction), Tagset()
    nodes = [_to_node(tree, lexicon, tagset) for tree in trees]
    extracted = [extract(node) for node in nodes]
    rules = sorted(dict.fromkeys(rule for own in extracted for rule in own), key=rule_key)
    numbers = {rule: number for number, rule in enumerate(rules)}
    instances = [
        Instance(tuple(leaves(node)), join(map(written, tree.leaves())), tuple(numbers[rule] for rule in own))
        for tree, node, own in zip(trees, nodes, extracted, strict=True)
    ]
    instances.sort(key=lambda instance: instance.tags)
    guards, types = Guards(1), [-1 if tag.type in PATTERN_TAGS else at for at, tag in enumerate(tagset.tags)]
    base = build_instances(instances, np.ones(len(instances)), lexicon, len(types), settings.terms, guards)
    grammar = build_grammar(rules, np.ones(len(rules)), types, guards)
    prose = build_prose(
        grammar, base, lexicon, LANGUAGES[language], settings, SentenceHabits(longest=MAX_UNITS)
    )
    known = tuple(tag.type for tag in tagset.tags[len(PATTERN_TAGS) :])
    nearest = PackedTexts.of([instance.text for instance in instances])
    background = Background(Domain(), HouseStyle(language), known)
    return Realizer(background, prose, lexicon.words, tagset, {}, PackedTexts.of([]), nearest)
