"""Narrows an offer. A limit is worked out as seldom as it can be: once, by target, or by move."""

from dataclasses import replace

from trionfi.base.problems import Span, mistake
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.script import Pick
from trionfi.engine.rules.expressions.piles import by_top_card
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.stages.deed import Deed, hidden, is_of_choice
from trionfi.engine.rules.stages.writer import DraftOffer
from trionfi.grammar import tree


def apply_limit(deed: Deed, offer: DraftOffer, limit: tree.Limit) -> None:
    writer, at, graph = deed.writer, deed.at, deed.at.graph
    when = writer.condition(limit.when, at)
    if not limit.cards:
        narrow(deed, offer, when if limit.is_only else graph.negated(when), limit.span)
        return
    if offer.pick in (Pick.NOTHING, Pick.NUMBER, Pick.PLAYER):
        raise mistake(limit.cards.span, f"the move `{writer.line}` chooses no cards", "Limit it with `when`.")
    cards = writer.node(limit.cards, Kind.CARDS, at)
    if not deed.sight.knows_choice:
        raise hidden(limit.span, deed.sight, offer.sources)
    allowed = cards if limit.is_only else graph.outside(cards)
    narrow(deed, offer, graph.choose(when, allowed, graph.everything), limit.span)


def apply_duties(deed: Deed, offer: DraftOffer, duties: list[tree.Duty]) -> None:
    """After the limits. As in any trick, a duty gives way if it would leave nothing."""
    writer, at, graph = deed.writer, deed.at, deed.at.graph
    free, narrowing = graph.nothing, list[tuple[Node, Node]]()
    for duty in duties:
        if offer.pick != Pick.CARD or not duty.subject:
            raise mistake(
                duty.span, "a duty names cards, for a move that chooses `a card`", "Use `only` or `never`."
            )
        when = writer.condition(duty.when, at)
        cards = writer.node(duty.subject, Kind.CARDS, at)
        if is_of_choice(when) or is_of_choice(cards):
            raise mistake(
                duty.span, "a duty cannot depend on the card that is chosen", "Use `only` or `never`."
            )
        if duty.force == "may":
            free = graph.apply(Op.EITHER, free, graph.choose(when, cards, graph.nothing))
        else:
            narrowing.append((when, cards if duty.force == "must" else graph.outside(cards)))
    if narrowing:
        rest = graph.apply(Op.BOTH, offer.nodes["cards"], offer.nodes.get("allowed", graph.everything))
        rest = graph.apply(Op.EXCEPT, rest, free)
        for when, cards in narrowing:
            left = graph.apply(Op.BOTH, rest, cards)
            rest = graph.choose(graph.both(when, graph.apply(Op.ANY, left)), left, rest)
        narrow(deed, offer, graph.apply(Op.EITHER, rest, free), duties[0].span)


def narrow(deed: Deed, offer: DraftOffer, node: Node, span: Span) -> None:
    """By a condition, or to a set of cards."""
    at, graph, sight = replace(deed.at, move="choice"), deed.at.graph, deed.sight
    if not (sight.is_sifted(node) if node.is_set else sight.is_known(node)):
        raise hidden(span, sight, sight.read_by(node))
    if is_of_choice(node, "card", "source", "number"):
        if node.is_set:
            node = graph.is_within(at.cards("choice.card"), node)
        part = "is_allowed"
    elif is_of_choice(node):
        if "piles" not in offer.nodes:
            raise mistake(span, f"the move `{deed.writer.line}` chooses no `target`")
        node = node if node.is_set else graph.choose(node, graph.everything, graph.nothing)
        targets = sight.piles(sight.among(offer.nodes["piles"]))
        has_tops = all(pile.is_ordered and not pile.covered_by for pile in targets)
        if has_tops and (table := by_top_card(at, node)):
            offer.fitting = [one & other for one, other in zip(table, offer.fitting or table, strict=True)]
            return
        part = "allowed_there"
    else:
        part = "allowed" if node.is_set else "when"
    if earlier := offer.nodes.get(part):
        node = graph.apply(Op.BOTH, earlier, node) if node.is_set else graph.both(earlier, node)
    offer.nodes[part] = node
