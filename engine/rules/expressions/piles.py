"""Graph nodes that read the piles. A place's name stands for its cards, and its piles are found from that."""

import re
from collections.abc import Sequence

from trionfi.base.problems import Span, mistake
from trionfi.engine.rules.basics import Cards, grouped, members, union
from trionfi.engine.rules.cards.deck import Deck
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Graph, Node
from trionfi.engine.rules.code.places import EMPTY, Counter, Plan
from trionfi.engine.rules.code.script import Query
from trionfi.engine.rules.expressions.scope import Kind, Scope, Value

SEQUENCE = re.compile(
    r"(up|down)(?: in (suit|colou?r|alternat(?:e|ing) colou?rs|any suit|other suits))?( round the corner)?"
)

_FEW_GROUPS = 4


def plan_of(at: Scope) -> Plan:
    assert at.game.plan
    return at.game.plan


def query(graph: Graph, which: Query, given: Node, number: Node | float = 0) -> Node:
    number = number if isinstance(number, Node) else graph.number(number)
    return graph.apply(
        Op.QUERY if which < Query.COUNTED else Op.NUMBER_QUERY, given, number, graph.number(which)
    )


def query_of(node: Node) -> Query | None:
    return Query(int(node.operands[2].constant)) if node.op in (Op.QUERY, Op.NUMBER_QUERY) else None


def cards_in(at: Scope, piles: Node) -> Node:
    return query(at.graph, Query.CARDS_IN, piles)


def piles_of(at: Scope, cards: Node) -> Node | None:
    """The piles, if these are all the cards of some; None for other sets."""
    graph = at.graph
    if cards is graph.nothing:
        return cards
    if cards.slot and cards.field == "lying":
        return graph.cards(plan_of(at).piles_in(cards.slot.element))
    if query_of(cards) == Query.CARDS_IN:
        return cards.operands[0]
    if cards.op not in (Op.EITHER, Op.EXCEPT, Op.CHOOSE_SET):
        return None
    one, other = (piles_of(at, operand) for operand in cards.operands[-2:])
    if one is None or other is None:
        return None
    return graph.apply(cards.op, *cards.operands[:-2], one, other)


def needed_piles(at: Scope, cards: Node, span: Span) -> Node:
    piles = piles_of(at, cards)
    if piles is None:
        raise mistake(span, f"`{span.brief}` is not a place", f"There are: {', '.join(plan_of(at).places)}.")
    return piles


def tops(at: Scope, cards: Node) -> Node:
    return at.graph.apply(Op.BOTH, cards, at.cards("exposed"))


def is_end_card(at: Scope, cards: Node) -> bool:
    """Whether it is the top or the bottom card of one pile that has an order, or of a move's pile."""
    if cards.op == Op.BOTH and cards.operands[1] is at.cards("exposed"):
        piles = piles_of(at, cards.operands[0])
    elif query_of(cards) == Query.BOTTOM or (
        query_of(cards) == Query.TOP and cards.operands[1].constant == 1
    ):
        piles = cards.operands[0]
    else:
        return False
    ordered = [1 << number for number, pile in enumerate(plan_of(at).piles) if pile.is_ordered]
    return piles is not None and (piles.constant in ordered or piles.slot is not None)


def target(at: Scope) -> Node:
    return cards_in(at, at.cards(f"{at.move}.target"))


def counter_value(at: Scope, counter: Counter) -> Value:
    cell = counter.cells[at.seat]
    return Value(
        Kind[counter.kind], at.cards("kept", cell) if counter.holds_cards else at.real("counts", cell)
    )


def next_in_turn(at: Scope, sits_out: list[Node], step: int) -> Node:
    """The next player who is not sitting out, in the direction that play has now; or with -1, against it."""
    graph, onward = at.graph, at.others()[::step]

    def going(others: list[Scope]) -> Node:
        cases = ((graph.negated(sits_out[other.seat]), other.me) for other in [*others, at])
        return graph.first(cases, graph.nobody)

    turned = plan_of(at).counters.get(f"#reversed {at.stage}")
    if not turned:
        return going(onward)
    return graph.choose(counter_value(at, turned).node, going(onward[::-1]), going(onward))


def neighbours(deck: Deck, step: int, wraps: bool = False) -> tuple[Cards, ...]:
    """For each card, those whose face value is one higher or one lower."""
    by_value = {value: cards for value, cards in grouped(deck.face_values).items() if value}
    first, last = (min(by_value, default=0), max(deck.face_values))[::step]
    following = {value: first if wraps and value == last else value + step for value in by_value}
    return tuple(by_value.get(following[value], 0) if value else 0 for value in deck.face_values)


def looked_up(at: Scope, table: Sequence[Cards], cards: Node) -> Node:
    if cards.is_constant:
        return at.graph.cards(union(table[card] for card in members(cards.constant)))
    groups, graph = grouped(table), at.graph
    if len(groups) <= _FEW_GROUPS:  # then testing for each is quicker than going through the cards
        tests = {entry: at.meets(cards, graph.cards(group)) for entry, group in groups.items()}
        entries = (graph.choose(test, graph.cards(entry), graph.nothing) for entry, test in tests.items())
        return graph.reduce(Op.EITHER, entries)
    return query(at.graph, Query.LOOK_UP, cards, plan_of(at).add_table(table))


def sequence(at: Scope, phrase: re.Match[str]) -> Node:
    """`down in suit`: the cards that fit on the target. Any card fits on an empty one."""
    deck, (direction, kin, corner) = at.game.deck, phrase.groups("any suit")
    following = neighbours(deck, 1 if direction == "up" else -1, "corner" in corner)
    if kin != "any suit":
        is_other = kin.startswith(("alternat", "other"))
        pairs = zip(following, deck.same_colour if "colo" in kin else deck.same_suit, strict=True)
        following = tuple(cards & (~same if is_other else same) for cards, same in pairs)
    fitting = looked_up(at, following, tops(at, target(at)))
    return at.graph.choose(at.graph.apply(Op.ANY, target(at)), fitting, at.graph.everything)


def by_top_card(at: Scope, node: Node) -> list[Cards] | None:
    """A set that depends only on the target's top card, as a table; None if it depends on more."""
    graph, plan, pile = at.graph, plan_of(at), target(at)
    top, some, scratch = tops(at, pile), graph.apply(Op.ANY, pile), Graph(at.game.deck)

    def value(node: Node, known: dict[Node, Node]) -> Node:
        if node not in known:
            operands = [value(operand, known) for operand in node.operands]
            if query_of(node) == Query.LOOK_UP and operands[0].is_constant:
                table = plan.table_at(int(operands[1].constant))
                known[node] = scratch.cards(union(table[card] for card in members(operands[0].constant)))
            elif node.op in (Op.CHOOSE, Op.CHOOSE_SET):
                known[node] = scratch.choose(*operands)
            else:
                known[node] = node if node.op is None else scratch.apply(node.op, *operands)
        return known[node]

    entries = []
    for cards in (*(1 << card for card in range(len(at.game.deck.faces))), 0):
        entry = value(node, {top: scratch.cards(cards), some: scratch.number(bool(cards))})
        if not entry.is_constant:
            return None
        entries.append(entry.constant & at.game.deck.everything)
    return [*entries[:-1], *[0] * (EMPTY + 1 - len(entries)), entries[-1]]
