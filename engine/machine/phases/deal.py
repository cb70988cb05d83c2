"""Deals the hands, the talon and the turned card."""

from trionfi.engine.machine.seats import after
from trionfi.engine.machine.short_decks import has_short_deck
from trionfi.engine.machine.state import GameState, Hands
from trionfi.engine.machine.stock import draw
from trionfi.engine.machine.vm import cards_of, holds
from trionfi.engine.machine.winning import NOTHING_WINS
from trionfi.engine.native.access import clearing
from trionfi.engine.native.bits import no_cards, only
from trionfi.engine.native.routines import inline, routine, with_short_sets
from trionfi.engine.rules.basics import NOBODY, Cards, Phase
from trionfi.engine.rules.sections.deal import Shares, TurnUp

_clear_hands = clearing(Hands)


@inline
def _shares(game: GameState) -> Shares:
    shares = game.rules.deal.shares
    return shares[game.hand_number - 1 if len(shares) > 1 else 0]


@inline
def _take(game: GameState, count: int) -> Cards:
    """The last of the stock needs no shuffling, unless its order will show."""
    cards, left = game.undealt, game.rules.deck.size - game.drawn
    if count == left and not game.rules.deal.order_shows:
        game.unshuffled += left
        game.drawn, game.undealt = game.rules.deck.size, no_cards()
        return cards
    cards = no_cards()
    for _ in range(count):
        cards |= only(draw(game, game.rules.deck.size - game.drawn))
    game.undealt ^= cards
    return cards


@inline
def _deal(game: GameState) -> None:
    """Each hand is a run of the stock, from the player after the dealer. Then comes the talon."""
    rules, shares, seat = game.rules, _shares(game), game.dealer
    _clear_hands(game)
    game.taker = game.talon_taker = NOBODY
    game.winning = NOTHING_WINS
    game.hand_size, game.undealt = shares.each, rules.deck.everything
    for _ in range(rules.players):
        seat = after(game, seat)
        game.hand[seat] = _take(game, shares.each + (shares.dealer_extra if seat == game.dealer else 0))
        game.dealt_hand[seat] = game.hand[seat]
        game.side[seat] = rules.teams[seat]
    if rules.deal.turn_up == TurnUp.LAST_CARD:
        game.turned = only(game.stock[game.drawn - 1])
    game.talon = _take(game, shares.talon)
    if rules.deal.turn_up == TurnUp.NEXT_CARD and game.drawn < rules.deck.size:
        game.turned = _take(game, 1)


_deal_short = with_short_sets(_deal)


@routine
def begin(game: GameState) -> bool:
    rules = game.rules
    if has_short_deck(game):
        _deal_short(game)
    else:
        _deal(game)
    if (rules.phases >> Phase.TRICKS) & 1 and rules.tricks.trumps_after == Phase.DEAL:
        game.trumps = cards_of(game, rules.tricks.trumps)
    game.is_void = holds(game, rules.deal.is_void)
    return False
