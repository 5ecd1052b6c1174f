"""A phrase without the words that have no reason, where what is left is sure to be whole."""

from collections.abc import Callable, Container, Sequence

from plansmith.realizer.grammar.extraction import Node, Unit, mentioned


def pruned(
    phrase: Node,
    rejected: Sequence[int],
    articles: Container[object],
    small: Container[object],
    hyphens: Container[object],
    counts: Callable[[object], bool],
) -> Node | None:
    """Drop modifiers ("a [vegan] snack", "2 [flap] pockets"), and a last remark ("$5 [with delivery]").

    `small` are the function words and the marks, and `counts` tells the tag of a count.
    None if a word stands anywhere else.
    """
    children, gone = phrase.children, set(rejected)
    last = max(at for at, leaf in enumerate(children) if isinstance(leaf, Unit))
    end = len(children)
    modifier = last + 1 in gone and counts(children[last]) and end == last + 3 and last + 2 not in gone
    if not modifier and (trailing := [at for at in gone if at > last]):
        end = min(trailing)
        while end - 1 > last and children[end - 1] in small:
            end -= 1
        rest = range(end, len(children))
        # "The wine of X comes [from Burgundy]" is not whole without its end.
        if any(mentioned(leaf) >= 0 for leaf in children[last + 1 : end]):
            return None
        if children[end] not in small or any(at not in gone and children[at] not in small for at in rest):
            return None
    gone |= {at for at in range(1, end - 1) if children[at] in hyphens and {at - 1, at + 1} <= gone}
    for at in sorted(at for at in gone if at < end):
        following = children[at + 1] if at + 1 < end else None
        opens = at > 0 and (children[at - 1] in articles or at - 1 in gone or counts(children[at - 1]))
        heads = isinstance(following, int) and (following not in small or mentioned(following) >= 0)
        if not opens or not (heads or at + 1 in gone):
            return None
    return phrase._replace(children=tuple(leaf for at, leaf in enumerate(children[:end]) if at not in gone))
