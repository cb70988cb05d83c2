"""What beats what in the tricks of a game with places, where the order may change from deal to deal."""

from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.expressions.piles import looked_up
from trionfi.engine.rules.expressions.scope import Compiler, Kind, Scope
from trionfi.grammar import tree

ORDERS = ("trump order", "card order")


def _tiers(expr: tree.Expr, at: Scope, compiler: Compiler) -> list[Node]:
    """The sets of `a > b > c`, from the top. Those of a branch that is not taken are empty."""
    expr, graph = tree.ungrouped(expr), at.graph
    if isinstance(expr, tree.Name) and (line := at.game.names.get(expr.key)):
        if isinstance(line.value, tree.Chain):
            at.game.used.add(line)
            return [compiler.node(item, Kind.CARDS, at) for item in line.value.items]
    elif isinstance(expr, tree.Chain) and set(expr.operators) == {">"}:
        return [tier for item in expr.items for tier in _tiers(item, at, compiler)]
    elif isinstance(expr, tree.Choice):
        holds = compiler.node(expr.condition, Kind.CONDITION, at)
        then, otherwise = (_tiers(branch, at, compiler) for branch in (expr.then, expr.otherwise))
        tiers = [graph.choose(holds, tier, graph.nothing) for tier in then]
        return tiers + [graph.choose(holds, graph.nothing, tier) for tier in otherwise]
    return [compiler.node(expr, Kind.CARDS, at)]


def beating(cards: Node, at: Scope, compiler: Compiler) -> Node:
    """All that beat a card: the higher trumps; or any trump, and the higher cards of its suit."""
    graph, deck, names = at.graph, at.game.deck, at.game.names
    everything = graph.cards(deck.everything)
    trumps = compiler.node(tree.expression_of(names["trump cards"]), Kind.CARDS, at)
    no_higher = [deck.everything & ~stronger for stronger in deck.stronger]
    by_the_deck = graph.apply(Op.EXCEPT, everything, looked_up(at, no_higher, cards))
    orders = [tree.expression_of(names[name]) for name in ORDERS if name in names]
    cases, earlier = [], graph.nothing
    for tier in (tier for order in orders for tier in _tiers(order, at, compiler)):
        higher = graph.apply(Op.EITHER, earlier, graph.apply(Op.BOTH, tier, by_the_deck))
        cases.append((at.meets(cards, tier), higher))
        earlier = graph.apply(Op.EITHER, earlier, tier)
    higher = graph.first(cases, graph.apply(Op.EITHER, earlier, by_the_deck))
    in_suit = graph.apply(Op.EITHER, trumps, graph.apply(Op.BOTH, higher, graph.apply(Op.SUITS, cards)))
    rivals = graph.choose(at.meets(cards, trumps), graph.apply(Op.BOTH, trumps, higher), in_suit)
    return graph.choose(graph.apply(Op.ANY, cards), rivals, everything)
