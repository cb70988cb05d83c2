"""Runs the bytecode of expressions, and narrows choices by duties."""

import math

from trionfi.engine.machine.state import Fault, Game
from trionfi.engine.native.primitives import (
    below,
    cards_at,
    count,
    each,
    fraction_at,
    no_cards,
    only,
    pick,
    put_at,
    whole_at,
)
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import HIGHEST_BID, NOBODY, Cards, Seat
from trionfi.engine.rules.bytecode import Code, Duties, Formula, Instruction, Op, Slot


@routine
def run(game: Game, code: Code) -> None:
    for step in code.steps:
        if step.op < Op.BOTH:
            put_at(game, step.result, _number(game, step))
        else:
            put_at(game, step.result, _set(game, step))


@inline
def _number(game: Game, step: Instruction) -> float:
    op = step.op
    if op == Op.WHOLE:
        return whole_at(game, step.a)
    if op == Op.ANY:
        return bool(cards_at(game, step.a))
    if op == Op.SAME:
        return cards_at(game, step.a) == cards_at(game, step.b)
    if op == Op.COUNT:
        return count(cards_at(game, step.a))
    if op == Op.POINTS:
        return _points(game, cards_at(game, step.a))
    if op == Op.FACE_VALUE:
        return _face_value(game, cards_at(game, step.a))
    a, b = fraction_at(game, step.a), fraction_at(game, step.b)
    if op == Op.ADD:
        return a + b
    if op == Op.SUBTRACT:
        return a - b
    if op == Op.MULTIPLY:
        return a * b
    if op == Op.DIVIDE:
        return a / b if b != 0 else math.nan
    if op == Op.CHOOSE:
        return fraction_at(game, pick(a != 0, step.b, step.c)) + 0 * a
    if op == Op.WINNER:
        return game.trick_winners[int(a) - 1] if 1 <= a < game.trick_number else NOBODY
    return _compared(op, a, b) + 0 * (a + b)  # 0 × NaN is NaN, so it spreads


@inline
def _compared(op: int, a: float, b: float) -> float:
    if op == Op.EQUAL:
        return a == b
    if op == Op.LESS:
        return a < b
    if op == Op.MIN:
        return a if a < b else b
    if op == Op.MAX:
        return a if a > b else b
    if op == Op.FLOOR:
        return a // 1
    return a % b if b != 0 else math.nan


@inline
def _points(game: Game, cards: Cards) -> float:
    total = 0.0
    for worth in game.rules.deck.worths:
        total += worth.points * count(cards & worth.cards)
    return total


@inline
def _face_value(game: Game, cards: Cards) -> float:
    total = 0.0
    for card in each(cards):
        total += game.rules.deck.face_value[card]
    return total


@inline
def _set(game: Game, step: Instruction) -> Cards:
    op = step.op
    if op == Op.BOTH:
        return cards_at(game, step.a) & cards_at(game, step.b)
    if op == Op.EITHER:
        return cards_at(game, step.a) | cards_at(game, step.b)
    if op == Op.EXCEPT:
        return cards_at(game, step.a) & ~cards_at(game, step.b)
    if op == Op.CHOOSE_SET:
        return pick(number_at(game, step.a) != 0, cards_at(game, step.b), cards_at(game, step.c))
    if op == Op.ABOVE:
        return _above(game, cards_at(game, step.a), cards_at(game, step.b), cards_at(game, step.c))
    if op == Op.BETWEEN:
        return _between(number_at(game, step.a), number_at(game, step.b))
    if op == Op.TRICK:
        number = number_at(game, step.a)
        return game.trick_cards[int(number) - 1] if 1 <= number < game.trick_number else no_cards()
    if op == Op.SHOWING:
        return showing(game)
    if op in (Op.HIGHEST, Op.LOWEST):
        return _extreme(game, cards_at(game, step.a), 1 if op == Op.HIGHEST else -1)
    kin = no_cards()
    for card in each(cards_at(game, step.a)):
        kin |= game.rules.deck.suit[card] if op == Op.SUITS else game.rules.deck.rank[card]
    return kin


@inline
def _between(low: float, high: float) -> Cards:
    if not (low <= HIGHEST_BID and high >= 0):
        return no_cards()
    last = int(min(high, HIGHEST_BID))
    return (below(last) | only(last)) & ~below(math.ceil(max(low, 0)))


@inline
def _above(game: Game, cards: Cards, others: Cards, trumps: Cards) -> Cards:
    """As `Deck.above`, which folds the constant cases."""
    deck, in_suit = game.rules.deck, no_cards()
    for other in each(others):
        in_suit |= deck.suit[other]
        rivals = trumps if trumps & only(other) else deck.suit[other] & ~trumps
        cards &= ~rivals | deck.stronger[other]
    if others & trumps:
        return cards & trumps
    return cards & (trumps | in_suit) if others else cards


@inline
def _extreme(game: Game, cards: Cards, sign: int) -> Cards:
    found, best = no_cards(), 0
    for card in each(cards):
        strength = sign * game.rules.deck.strength[card]
        if not found or strength > best:
            found, best = only(card), strength
        elif strength == best:
            found |= only(card)
    return found


@inline
def showing(game: Game) -> Cards:
    cards = no_cards()
    for pile in range(game.piles):
        cards |= only(game.tops[pile])
    return cards


@inline
def number_at(game: Game, slot: Slot) -> float:
    """A number that is about to be used, so it has to be one."""
    number = fraction_at(game, slot)
    if not math.isfinite(number):
        game.fault = Fault.UNDEFINED
        return 0.0
    return number


@routine
def number_of(game: Game, formula: Formula) -> float:
    run(game, formula.code)
    return number_at(game, formula.value)


@inline
def holds(game: Game, formula: Formula) -> bool:
    return number_of(game, formula) != 0


@inline
def player_of(game: Game, formula: Formula) -> Seat:
    return int(number_of(game, formula))


@inline
def cards_of(game: Game, formula: Formula) -> Cards:
    run(game, formula.code)
    return cards_at(game, formula.value)


@inline
def offer(game: Game, kind: int, choices: Cards) -> None:
    game.kind = kind
    game.legal = choices
    game.move_count = count(choices)


@inline
def offer_within(game: Game, kind: int, choices: Cards, duties: Duties) -> None:
    """Set aside what `may` allows; let each duty narrow the rest, unless nothing would be left."""
    if len(duties.code.steps):
        run(game, duties.code)
    free = choices & cards_at(game, duties.free)
    rest = choices ^ free
    for allowed in duties.allowed:
        narrowed = rest & cards_at(game, allowed)
        rest = pick(bool(narrowed), narrowed, rest)
    game.duties = duties
    offer(game, kind, rest | free)
