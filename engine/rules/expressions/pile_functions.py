"""The functions of places and of the cards in them. `functions.py` has their rows."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from trionfi.base.problems import mistake
from trionfi.base.text import fold
from trionfi.engine.rules.basics import members, union
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.script import Query
from trionfi.engine.rules.expressions.arguments import Arguments
from trionfi.engine.rules.expressions.piles import (
    by_top_card,
    cards_in,
    counter_value,
    looked_up,
    needed_piles,
    neighbours,
    piles_of,
    plan_of,
    query,
    tops,
)
from trionfi.engine.rules.expressions.scope import Kind, Scope, Value
from trionfi.grammar import tree


def _piles(arguments: Arguments, at: Scope) -> Node:
    return needed_piles(at, arguments.one(Kind.CARDS, at), arguments.call.arguments[0].span)


def _holding_piles(at: Scope, cards: Node) -> Node:
    return piles_of(at, cards) or query(at.graph, Query.PILES_OF, cards)


def _tell_apart(at: Scope, piles: Node) -> None:
    """The piles in any of its constants; or all, if it may be any."""
    plan, parts = plan_of(at), [piles]
    for part in parts:
        parts += part.operands[-2:] if part.op in (Op.EITHER, Op.CHOOSE_SET) else ()
    leaves = [part.constant for part in parts if part.op not in (Op.EITHER, Op.CHOOSE_SET)]
    plan.told_apart |= -1 if None in leaves else union(leaves)


def top(arguments: Arguments, at: Scope) -> Value:
    return Value(Kind.CARDS, tops(at, arguments.one(Kind.CARDS, at)))


def bottom(arguments: Arguments, at: Scope) -> Value:
    return Value(Kind.CARDS, query(at.graph, Query.BOTTOM, _piles(arguments, at)))


def spaces(arguments: Arguments, at: Scope) -> Value:
    empty = at.graph.apply(Op.EXCEPT, _piles(arguments, at), at.cards("occupied"))
    return Value(Kind.NUMBER, at.graph.apply(Op.COUNT, empty))


def pile(arguments: Arguments, at: Scope) -> Value:
    if len(arguments.call.arguments) == 1:
        return Value(Kind.CARDS, cards_in(at, _holding_piles(at, arguments.one(Kind.CARDS, at))))
    cards, number = arguments.these(at, Kind.CARDS, Kind.NUMBER)
    piles = needed_piles(at, cards, arguments.call.arguments[0].span)
    _tell_apart(at, piles)
    if not (piles.is_constant and number.is_constant):
        return Value(Kind.CARDS, cards_in(at, query(at.graph, Query.NTH_PILE, piles, number)))
    with contextlib.suppress(ValueError):
        index = range(1, piles.constant.bit_count() + 1).index(number.constant)
        return Value(Kind.CARDS, at.cards("lying", list(members(piles.constant))[index]))
    raise mistake(arguments.call.span, f"there are only piles 1 to {piles.constant.bit_count()} here")


def _ordinal(at: Scope, cards: Node, among: Node) -> Node:
    before = query(at.graph, Query.PILES_BEFORE, _holding_piles(at, cards))
    return at.graph.apply(Op.COUNT, at.graph.apply(Op.BOTH, before, among))


def position(arguments: Arguments, at: Scope) -> Value:
    cards, row = arguments.these(at, Kind.CARDS, Kind.CARDS)
    piles = needed_piles(at, row, arguments.call.arguments[1].span)
    _tell_apart(at, piles)
    return Value(Kind.NUMBER, at.graph.apply(Op.ADD, _ordinal(at, cards, piles), at.graph.one))


def distance(arguments: Arguments, at: Scope) -> Value:
    plan_of(at).told_apart = -1
    ends = (
        _ordinal(at, cards, at.cards("occupied")) for cards in arguments.these(at, Kind.CARDS, Kind.CARDS)
    )
    return Value(Kind.NUMBER, at.graph.apply(Op.SUBTRACT, *ends))


def run(arguments: Arguments, at: Scope) -> Value:
    trying = replace(at, move="choice")
    table = by_top_card(trying, arguments.one(Kind.CARDS, trying))
    if table is None:
        raise mistake(arguments.call.span, "`run` needs a way to build", "Write it like `run(down in suit)`.")
    return Value(Kind.CARDS, query(at.graph, Query.RUN, at.graph.nothing, plan_of(at).add_table(table)))


def colour(arguments: Arguments, at: Scope) -> Value:
    return Value(Kind.CARDS, looked_up(at, at.game.deck.same_colour, arguments.one(Kind.CARDS, at)))


def next_rank(step: int) -> Callable[[Arguments, Scope], Value]:
    return lambda arguments, at: Value(
        Kind.CARDS, looked_up(at, neighbours(at.game.deck, step), arguments.one(Kind.CARDS, at))
    )


def times(arguments: Arguments, at: Scope) -> Value:
    name = arguments.call.arguments[0]
    counter = plan_of(at).counters.get(f"#times {name.key}") if isinstance(name, tree.Name) else None
    if not counter:
        cause = f"there is no move called `{name.span.brief}`"
        raise mistake(name.span, cause, "Name a line with `may`.", missing=fold(name.span.text))
    return counter_value(at, counter)
