"""Everyone turns a card, and the highest takes them all. Nobody has a choice."""

from trionfi.engine.machine.chance import BATTLE_STREAMS, hand_stream, random_below
from trionfi.engine.machine.seats import after
from trionfi.engine.machine.state import GameState
from trionfi.engine.machine.vm import number_of
from trionfi.engine.native.bits import bit_count, first_bit, has, only
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import MOST_CARDS, Card, Seat
from trionfi.engine.rules.sections.battle import Winnings

_RING = MOST_CARDS - 1


@inline
def _put_under(game: GameState, seat: Seat, card: Card) -> None:
    game.packets[seat][(game.packet_top[seat] + game.packet_size[seat]) & _RING] = card
    game.packet_size[seat] += 1
    game.hand[seat] |= only(card)


@inline
def _lay(game: GameState, seat: Seat) -> Card:
    card = game.packets[seat][game.packet_top[seat] & _RING]
    game.packet_top[seat] += 1
    game.packet_size[seat] -= 1
    game.hand[seat] ^= only(card)
    game.pot[game.pot_size] = card
    game.pot_owner[game.pot_size] = seat
    game.pot_size += 1
    return card


@routine
def _fix_stakes(game: GameState, fighters: int) -> None:
    """Before anyone lays a card, so that all go by the same position."""
    rules = game.rules.battle
    for seat in range(game.rules.players):
        if (fighters >> seat) & 1:
            spare = game.packet_size[seat] - rules.kept_back
            game.stakes[seat] = int(max(0.0, min(number_of(game, rules.face_down[seat]), spare)))


@inline
def _turn_cards(game: GameState, fighters: int, is_tie: bool) -> int:
    """Those of the fighters, a mask of seats, who turn the highest card. Who cannot turn one drops out."""
    best, highest, leaders, seat = 0, 0, 0, game.dealer
    for _ in range(game.rules.players):
        seat = after(game, seat)
        if (fighters >> seat) & 1:
            face_down = game.stakes[seat] if is_tie else 0
            can_turn, card = game.packet_size[seat] > face_down, 0
            for _ in range(min(face_down + 1, game.packet_size[seat])):
                card = _lay(game, seat)
            strength = game.rules.deck.strength[card]
            if can_turn and strength >= best:
                leaders = (leaders if strength == best else 0) | (1 << seat)
                best, highest = strength, card
    game.tied = only(highest)
    return leaders


@inline
def _collect(game: GameState, winner: Seat) -> None:
    winnings = game.rules.battle.winnings
    if winnings == Winnings.SHUFFLED:
        for top in range(game.pot_size - 1):
            other = top + random_below(game.shuffle, game.pot_size - top)
            game.pot[top], game.pot[other] = game.pot[other], game.pot[top]
    for takes_own in (True, False):
        for index in range(game.pot_size):
            if takes_own == (winnings != Winnings.WINNER_FIRST or game.pot_owner[index] == winner):
                _put_under(game, winner, game.pot[index])
    game.pot_size = 0


@inline
def _still_in(game: GameState) -> int:
    seats = 0
    for seat in range(game.rules.players):
        seats |= (game.packet_size[seat] > 0) << seat
    return seats


@routine
def begin(game: GameState) -> bool:
    rules = game.rules
    # 1. Each player's packet is their cards in the order dealt.
    game.pot_size = 0
    game.shuffle.state = hand_stream(game, BATTLE_STREAMS)
    for seat in range(rules.players):
        game.packet_top[seat] = game.packet_size[seat] = 0
        for position in range(game.drawn):
            if has(game.hand[seat], game.stock[position]):
                _put_under(game, seat, game.stock[position])
    # 2. Fight. If all who tie run out, the pot waits for the next round's winner.
    while bit_count(_still_in(game)) > 1 and game.rounds < rules.battle.most_rounds:
        game.rounds += 1
        leaders = _turn_cards(game, _still_in(game), False)
        while bit_count(leaders) > 1:
            game.ties += 1
            _fix_stakes(game, leaders)
            leaders = _turn_cards(game, leaders, True)
        if leaders:
            _collect(game, first_bit(leaders))
    game.is_capped |= bit_count(_still_in(game)) > 1
    game.length = game.rounds
    return False
