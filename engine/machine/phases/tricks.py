"""Playing the hands out in tricks."""

from trionfi.engine.machine.moves import MoveKind, choice_of, mover_of
from trionfi.engine.machine.offers import offer_within
from trionfi.engine.machine.seats import after, opponent, starter
from trionfi.engine.machine.state import GameState
from trionfi.engine.machine.vm import cards_of, holds, player_of
from trionfi.engine.machine.winning import NOTHING_WINS, beats_table, claim_of, winning_seat
from trionfi.engine.native.bits import count, each, has, no_cards, only
from trionfi.engine.native.deferred import routine_for
from trionfi.engine.native.primitives import likely, pick
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import NOBODY, Card, Cards, Phase, Seat
from trionfi.engine.rules.code.bytecode import Duties
from trionfi.engine.rules.sections.tricks import InLastTrick

_for_tricks = routine_for(lambda program: (program.phases >> Phase.TRICKS) & 1)


@inline
def _ask(game: GameState, duties: Duties) -> bool:
    offer_within(game, MoveKind.PLAY, game.hand[game.turn], duties)
    return True


@inline
def _open_trick(game: GameState, leader: Seat) -> None:
    game.turn = game.leader = leader
    game.trick_number += 1
    game.trick = game.led_suit = no_cards()
    game.trick_size = 0
    game.winning = NOTHING_WINS


@routine
def begin(game: GameState) -> bool:
    for seat in range(game.rules.players):
        game.playing_hand[seat] = game.hand[seat]
    game.trick_count = count(game.hand[0])
    game.length = game.trick_count * game.rules.players
    rules = game.rules.tricks
    game.trumps = cards_of(game, rules.trumps)
    game.suit_setters = ~(rules.never_wins if rules.trumps_set_suit else rules.never_wins | game.trumps)
    _open_trick(game, starter(game, rules.leader))
    # An example in a rules file may begin at a later trick.
    game.trick_duties = rules.first_trick if game.trick_number == 1 else rules.later_tricks
    return _ask(game, game.trick_duties.leading[game.turn])


@inline
def following_suit(game: GameState, card: Card) -> Cards:
    """The cards that follow this one: trumps are a suit of their own."""
    return pick(has(game.trumps, card), game.trumps, game.rules.deck.suit[card] & ~game.trumps)


@inline
def suit_set_by(game: GameState, card: Card) -> Cards:
    """The trick's suit, if this card is played while it has none."""
    return pick(has(game.suit_setters, card), following_suit(game, card), no_cards())


@inline
def contenders_of(game: GameState, led_suit: Cards) -> Cards:
    return (game.trumps | led_suit) & ~game.rules.tricks.never_wins


@inline
def apply(game: GameState, card: Card) -> bool:
    # 1. Move the card.
    seat = game.turn
    game.hand[seat] ^= only(card)
    game.trick |= only(card)
    game.played |= only(card)
    game.trick_size += 1
    # 2. It may set the suit, and it may be winning.
    if not game.led_suit:
        game.led_suit = suit_set_by(game, card)
        game.contenders = contenders_of(game, game.led_suit)
    claim = claim_of(game, card, game.contenders)
    game.winning = pick(beats_table(game, claim), claim, game.winning)
    # 3. The next player is asked, in this trick or the next.
    if game.trick_size == game.rules.players:
        return _close_trick(game) and _ask(game, game.trick_duties.leading[game.turn])
    game.turn = after(game, seat)
    if likely(bool(game.led_suit)):
        return _ask(game, game.trick_duties.suit_set[game.turn])
    return _ask(game, game.trick_duties.suit_open[game.turn])


@inline
def _close_trick(game: GameState) -> bool:
    rules, trick = game.rules.tricks, game.trick
    winner = pick(game.winning == NOTHING_WINS, game.leader, winning_seat(game))
    if trick & (rules.kept | rules.completes_sweep):
        winner = _settle_special_cards(game, winner)
    else:
        game.won[winner] |= trick
    game.tricks_won[winner] += 1
    game.trick_cards[game.trick_number - 1] = trick
    game.trick_winners[game.trick_number - 1] = winner
    _open_trick(game, winner)
    game.trick_duties = rules.later_tricks
    if game.trick_number <= game.trick_count:
        return True
    _award_hidden_cards(game)
    return False


@inline
def _has_swept(game: GameState, seat: Seat) -> bool:
    tricks = 0
    for other in range(game.rules.players):
        tricks += game.tricks_won[other] if game.side[other] == game.side[seat] else 0
    return 0 < tricks == game.trick_count - 1


@inline
def _who_played(game: GameState, card: Card) -> Seat:
    """For a card of this trick."""
    owner = NOBODY
    for play in range(game.history_length - game.trick_size, game.history_length):
        owner = pick(choice_of(game.history[play]) == card, mover_of(game.history[play]), owner)
    return owner


@_for_tricks
def _settle_special_cards(game: GameState, winner: Seat) -> Seat:
    """Hand out a trick with a card that its owner keeps, or that completes a sweep. Returns its winner."""
    rules, is_last = game.rules.tricks, game.trick_number == game.trick_count
    if is_last:
        for play in range(game.history_length - game.trick_size, game.history_length):
            card, owner = choice_of(game.history[play]), mover_of(game.history[play])
            if has(rules.completes_sweep, card) and _has_swept(game, owner):
                game.won[owner] |= game.trick
                return owner
    fate = rules.in_last_trick if is_last else InLastTrick.KEPT.value
    kept = no_cards() if fate == InLastTrick.GOES_TO_THE_WINNER else game.trick & rules.kept
    game.won[winner] |= game.trick & ~kept
    for card in each(kept):
        owner = _who_played(game, card)
        if fate == InLastTrick.CHANGES_SIDES:
            game.won[winner if game.side[winner] != game.side[owner] else opponent(game, owner)] |= only(card)
        else:
            game.won[owner] |= only(card)
            game.exchanged[owner] -= rules.owner_pays
            game.exchanged[winner] += rules.owner_pays
    return winner


@_for_tricks
def _award_hidden_cards(game: GameState) -> None:
    for seat in range(game.rules.players):
        if game.discards[seat] and holds(game, game.rules.discard.won_back[seat]):
            game.won[seat] |= game.discards[seat]
    if game.talon and game.talon_taker == NOBODY:
        winner = player_of(game, game.rules.deal.talon_winner)
        if winner != NOBODY:
            game.won[winner] |= game.talon
