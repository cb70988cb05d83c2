"""The moves that are on offer to the player on turn, and how duties narrow them."""

from trionfi.engine.machine.moves import MoveKind, choice_of, make_move
from trionfi.engine.machine.state import GameState
from trionfi.engine.machine.vm import run
from trionfi.engine.native.access import AT_ONCE, address_of, cards_at, equal_among, put_at
from trionfi.engine.native.bits import HALF_SET, count, first_bit, has, high_half, low_half, no_cards, only
from trionfi.engine.native.calls import call_at
from trionfi.engine.native.layout import WORD
from trionfi.engine.native.nth import nth
from trionfi.engine.native.primitives import pick
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import MOST_CARDS, Cards, Move, Phase
from trionfi.engine.rules.code.bytecode import Duties


@inline
def offer(game: GameState, kind: int, choices: Cards) -> None:
    game.kind = kind
    game.legal = choices
    game.move_count = count(choices)


@inline
def offer_within(game: GameState, kind: int, choices: Cards, duties: Duties) -> None:
    """Set aside what `may` allows, let each duty narrow the rest, and offer both."""
    game.duties = duties
    if duties.is_plain:
        free = choices & duties.plain_free
        rest = _narrowed(choices ^ free, duties.plain_fixed | (duties.plain_of_suit & game.led_suit))
    else:
        _work_out(game, duties)
        free = choices & cards_at(game, duties.free)
        rest = choices ^ free
        for allowed in duties.allowed:
            rest = _narrowed(rest, cards_at(game, allowed))
    offer(game, kind, rest | free)


@inline
def _work_out(game: GameState, duties: Duties) -> None:
    run(game, duties.code)
    for gate in duties.gates:
        meet = bool(cards_at(game, gate.a) & cards_at(game, gate.b))
        put_at(game, gate.result, cards_at(game, pick(meet, gate.if_any, gate.if_none)))


@inline
def _narrowed(choices: Cards, allowed: Cards) -> Cards:
    """A duty gives way if it would leave nothing."""
    left = choices & allowed
    return pick(bool(left), left, choices)


@routine
def forbidding_duty(game: GameState, choice: int) -> int:
    """Which of the duties just applied ruled out that bid, or that card of the hand; -1 if none did."""
    choices = game.bids_offered if game.kind == MoveKind.BID else game.hand[game.turn]
    rest = choices & ~cards_at(game, game.duties.free)
    if not has(rest & ~game.legal, choice):
        return -1
    for index in range(len(game.duties.allowed)):
        rest = _narrowed(rest, cards_at(game, game.duties.allowed[index]))
        if not has(rest, choice):
            return index
    return -1


@inline
def is_listed(game: GameState) -> bool:
    """Whether the moves on offer stand in `options`, and not in `legal`."""
    return game.phase in (Phase.COVER, Phase.TURNS)


@inline
def move_at(game: GameState, index: int) -> Move:
    """The legal moves go by card, bid or choice, lowest first; matches go as they are listed."""
    if is_listed(game):
        return game.options[index]
    return make_move(game.kind, nth(game.legal, index))


@inline
def is_legal(game: GameState, move: Move) -> bool:
    if game.phase == Phase.TURNS:
        start = 0
        while start < game.move_count:
            at = first_bit(equal_among(address_of(game.options) + WORD * start, move) | (1 << AT_ONCE))
            if at < min(AT_ONCE, game.move_count - start):
                return True
            start += AT_ONCE
        return False
    if is_listed(game):
        # Most choices are between two, and the second is checked without a jump.
        found = (game.options[0] == move) | (game.options[game.move_count - 1] == move)
        if found:
            return True
        for index in range(1, game.move_count - 1):
            found |= game.options[index] == move
        return found
    choice = move ^ make_move(game.kind, 0)
    if 0 <= choice < HALF_SET:
        return ((low_half(game.legal) >> choice) & 1) == 1
    return HALF_SET <= choice < MOST_CARDS and ((high_half(game.legal) >> (choice - HALF_SET)) & 1) == 1


@routine
def cards_moved(game: GameState, move: Move) -> Cards:
    """The cards that a move on offer is about: its card, its suit, or the cards that it covers."""
    choice, cards = choice_of(move), no_cards()
    if game.phase == Phase.TURNS:
        game.previewed = move
        call_at(game.preview_turn, game)
        return game.choice.cards
    if game.kind == MoveKind.SUIT:
        return game.rules.call.suits[choice]
    if game.phase != Phase.COVER:
        return only(choice) if game.kind >= MoveKind.CALL else cards
    while choice:
        cards |= only(game.tops[first_bit(choice)])
        choice &= choice - 1
    return cards
