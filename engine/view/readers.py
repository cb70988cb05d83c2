"""What a view can tell: each function reads only what the seat on turn may know.

A docstring here is that word's documentation. `interface.py` gathers them into the `View` class.
"""

from trionfi.engine.machine import winning
from trionfi.engine.machine.chance import random_below
from trionfi.engine.machine.moves import (
    ITEM_BITS,
    KIND_SHIFT,
    UNSEEN,
    MoveKind,
    choice_of,
    item_of,
    kind_of,
    mover_of,
    offer_of,
)
from trionfi.engine.machine.offers import cards_moved, is_legal, is_listed
from trionfi.engine.machine.phases.passing import receiver
from trionfi.engine.machine.phases.tricks import contenders_of, following_suit, suit_set_by
from trionfi.engine.machine.short_decks import is_in_short_tricks
from trionfi.engine.machine.state import NO_CARD, GameState
from trionfi.engine.machine.vm import number_of, player_of
from trionfi.engine.machine.winning import beats_table, claim_of
from trionfi.engine.native.access import address_of
from trionfi.engine.native.bits import below, bit_count, count, first, has, no_cards
from trionfi.engine.native.primitives import assume, pick
from trionfi.engine.native.routines import inline
from trionfi.engine.native.widths import SHORT_SET
from trionfi.engine.rules.basics import MOST_PLAYERS, NOBODY, Card, Cards, Move, Phase, Seat
from trionfi.engine.rules.code.script import LOOKED_AT, Pick
from trionfi.engine.rules.sections.tricks import InLastTrick
from trionfi.engine.solver.search import best_chance
from trionfi.engine.view.appraisal import Appraisal, appraise
from trionfi.engine.view.knowledge import is_face_down, out_of_play, sees_talon
from trionfi.engine.view.listing import History, Listing, make_history, make_listing
from trionfi.engine.view.sampling import stock_of
from trionfi.engine.view.viewpoint import Viewpoint


@inline
def listed(cards: Cards) -> Listing:
    return make_listing(cards, 0, 0, count(cards))


@inline
def checked_seat(view: Viewpoint, seat: Seat) -> Seat:
    if not 0 <= seat < view.game.rules.players:
        raise ValueError("there is no such seat")
    return seat


@inline
def _checked_card(view: Viewpoint, card: Card) -> Card:
    if not 0 <= card < view.game.rules.deck.size:
        raise ValueError("this is not a card; `view.card(move)` gives a move's card, or -1 if it has none")
    return card


@inline
def checked_move(view: Viewpoint, move: Move) -> Move:
    if not is_legal(view.game, move):
        raise ValueError("this is not one of the legal moves")
    return move


# The moves.


@inline
def moves(view: Viewpoint) -> Listing:
    """The legal moves. Return one of them."""
    game = view.game
    address = address_of(game.options) if is_listed(game) else 0
    # A strategy's body is compiled for all decks, so this is how LLVM learns that half of the set is empty.
    legal = game.legal & below(SHORT_SET) if is_in_short_tricks(game) else game.legal
    return make_listing(legal, game.kind << KIND_SHIFT, address, game.move_count)


@inline
def _pick_of(game: GameState, move: Move) -> int:
    picks = game.rules.table.offer_picks
    return picks[offer_of(move)] if kind_of(move) == MoveKind.TURN and offer_of(move) < len(picks) else -1


@inline
def card(view: Viewpoint, move: Move) -> Card:
    """The card that a move plays, passes, shows, calls or chooses; -1 for other moves, and unseen cards."""
    if _pick_of(view.game, move) in (Pick.CARD, Pick.RUN):
        return NO_CARD if item_of(move) == ITEM_BITS else item_of(move)
    has_card = MoveKind.CALL <= kind_of(move) <= MoveKind.PLAY and choice_of(move) != UNSEEN
    return choice_of(move) if has_card else NO_CARD


@inline
def cards(view: Viewpoint, move: Move) -> Listing:
    """What a legal move is about: the cards that it covers or moves, if known; its suit; or its card."""
    game, pick = view.game, _pick_of(view.game, move)
    cards = cards_moved(game, checked_move(view, move))
    if pick in (Pick.NUMBER, Pick.PLAYER):
        return listed(no_cards())
    return listed(cards & game.seen[game.turn] if Pick.NOTHING <= pick < Pick.SUIT else cards)


@inline
def number(view: Viewpoint, move: Move) -> int:
    """A bid (0 to pass), a declaration from 1, how many piles are covered, or the number chosen."""
    if kind_of(move) == MoveKind.TURN:
        return item_of(move) if _pick_of(view.game, move) in (Pick.NUMBER, Pick.PLAYER) else 0
    if kind_of(move) >= MoveKind.COVER:
        return bit_count(choice_of(move))
    return choice_of(move) if kind_of(move) < MoveKind.CALL else 0


@inline
def history(view: Viewpoint) -> History:
    """This hand's moves so far, as pairs of seat and move. Cards that went face down are left out of them."""
    game = view.game
    for index in range(game.history_length):
        entry = game.history[index]
        is_hidden = is_face_down(game, kind_of(entry), mover_of(entry), choice_of(entry))
        view.history[index] = entry | UNSEEN if is_hidden else entry
        if _pick_of(game, entry) in LOOKED_AT:
            view.history[index] |= 0 if (game.witnesses[index] >> game.turn) & 1 else ITEM_BITS
    return make_history(no_cards(), 0, address_of(view.history), game.history_length)


@inline
def random(view: Viewpoint, limit: int) -> int:
    """A number from 0 to `limit` - 1, from this seat's own stream. With it, runs repeat exactly."""
    if limit <= 0:
        raise ValueError("`random` needs a limit of 1 or more")
    drawn = random_below(view.streams[view.game.turn], limit)
    assume((drawn >= 0) & (drawn < limit))  # so that indexing with it needs no check
    return drawn


@inline
def log(view: Viewpoint, value: float) -> None:
    """Nothing. With `--record moves`, the number is kept in this move's column `logged`."""
    view.logged = value


# The table.


@inline
def seat(view: Viewpoint) -> Seat:
    """The seat that is choosing."""
    return view.game.turn


@inline
def players(view: Viewpoint) -> int:
    """How many play."""
    return view.game.rules.players


@inline
def phase(view: Viewpoint) -> Phase:
    """The phase, such as `Phase.BID` or `Phase.TRICKS`."""
    return view.game.phase  # type: ignore[return-value]


@inline
def dealer(view: Viewpoint) -> Seat:
    """Who dealt this hand."""
    return view.game.dealer


@inline
def hand_number(view: Viewpoint) -> int:
    """Which hand of the game this is, from 1."""
    return view.game.hand_number


@inline
def score(view: Viewpoint, seat: Seat) -> float:
    """That seat's score from the hands that are finished."""
    return view.game.total[checked_seat(view, seat)]


@inline
def goal(view: Viewpoint) -> float:
    """The running score at which `until` ends the game; infinite for none."""
    return view.game.rules.score.goal


@inline
def hands_left(view: Viewpoint) -> int:
    """How many more hands the game can have after this one."""
    return view.game.rules.hands - view.game.hand_number


@inline
def previous(view: Viewpoint, cell: int) -> float:
    """A value that is carried over from the hand before, by what `previous_number` gives."""
    if not 0 <= cell < len(view.game.rules.score.remembered):
        raise ValueError("no such value is carried over")
    return view.game.previous[cell]


@inline
def _knows_sides(game: GameState) -> bool:
    if not game.rules.call.is_secret:
        return game.phase != Phase.BID or not game.rules.sides_by_bidding
    seen = game.played
    for seat in range(game.rules.players):
        seen |= game.shown[seat]
    # Whoever shows the card was dealt it, unless it may have reached them unseen.
    if receiver(game, 0) != NOBODY or not (game.talon_taker in (NOBODY, game.taker) or sees_talon(game)):
        seen = no_cards()
    seen |= game.dealt_hand[game.turn] | (game.talon if sees_talon(game) else no_cards())
    return bool(game.called & seen)


@inline
def _known_sides(game: GameState) -> int:
    return int(number_of(game, game.rules.score.known_sides[game.turn]))


@inline
def is_partner(view: Viewpoint, seat: Seat) -> bool:
    """Whether that is another seat that is known to be on this one's side."""
    game = view.game
    if len(game.rules.score.known_sides):
        return bool((_known_sides(game) >> checked_seat(view, seat)) & 1)
    is_with = game.side[checked_seat(view, seat)] == game.side[game.turn]
    return is_with and seat != game.turn and _knows_sides(game)


@inline
def is_opponent(view: Viewpoint, seat: Seat) -> bool:
    """Whether that seat is known to be on another side."""
    game = view.game
    if len(game.rules.score.known_sides):
        return bool((_known_sides(game) >> (MOST_PLAYERS + checked_seat(view, seat))) & 1)
    is_against = game.side[checked_seat(view, seat)] != game.side[game.turn]
    return is_against and (_knows_sides(game) or (seat == game.taker and bool(game.called)))


# Where the cards are.


@inline
def held_by(game: GameState, seat: Seat) -> Cards:
    if game.begin_turns:
        return game.lying[game.rules.table.hands[seat]] if game.rules.table.hands[seat] >= 0 else no_cards()
    return game.hand[seat]


@inline
def hand(view: Viewpoint) -> Listing:
    """This seat's cards."""
    game = view.game
    return listed(
        held_by(game, game.turn) & game.seen[game.turn] if game.begin_turns else game.hand[game.turn]
    )


@inline
def cards_held(view: Viewpoint, seat: Seat) -> int:
    """How many cards that seat holds."""
    return count(held_by(view.game, checked_seat(view, seat)))


@inline
def table(view: Viewpoint) -> Listing:
    """The trick's cards as played, each pile's top card from the left, or places' uncovered cards."""
    game = view.game
    if game.phase == Phase.TURNS:
        return listed(game.exposed & game.face_up)
    for pile in range(game.piles):
        view.table[pile] = game.tops[pile]
    for index in range(game.trick_size):
        view.table[index] = choice_of(game.history[game.history_length - game.trick_size + index])
    return make_listing(no_cards(), 0, address_of(view.table), game.piles + game.trick_size)


@inline
def unseen_cards(game: GameState) -> Cards:
    if game.phase == Phase.COVER:
        return stock_of(game)
    if game.phase == Phase.TURNS:
        return game.rules.deck.everything & ~game.seen[game.turn]
    return game.rules.deck.everything & ~out_of_play(game) & ~game.hand[game.turn]


@inline
def unseen(view: Viewpoint) -> Listing:
    """The cards that are in the stock or may be in other hands."""
    return listed(unseen_cards(view.game))


@inline
def played(view: Viewpoint) -> Listing:
    """Every card played to a trick in this hand."""
    return listed(view.game.played)


@inline
def won(view: Viewpoint, seat: Seat) -> Listing:
    """The cards that that seat has won in tricks."""
    return listed(view.game.won[checked_seat(view, seat)])


@inline
def shown(view: Viewpoint, seat: Seat) -> Listing:
    """The cards that that seat has shown."""
    return listed(view.game.shown[checked_seat(view, seat)])


@inline
def talon(view: Viewpoint) -> Listing:
    """The talon's cards, if this seat has seen them."""
    return listed(view.game.talon if sees_talon(view.game) else no_cards())


@inline
def turned_card(view: Viewpoint) -> Card:
    """The card turned up in the deal, or the one that is being placed in a patience; else -1."""
    game = view.game
    if game.phase == Phase.COVER and game.kind == MoveKind.PLACE:
        return game.stock[game.drawn - 1]
    return first(game.turned) if game.turned else NO_CARD


@inline
def free_piles(view: Viewpoint) -> int:
    """How many more piles may be opened."""
    return view.game.rules.cover.piles - view.game.piles


# Bids and tricks.


@inline
def bid(view: Viewpoint, seat: Seat) -> int:
    """That seat's last bid: 0 for a pass, -1 if it has not spoken."""
    return view.game.bid[seat] if view.game.has_bid[checked_seat(view, seat)] else -1


@inline
def is_ladder(view: Viewpoint) -> bool:
    """Whether bids are contracts that outbid one another, and not a number from each player."""
    return view.game.rules.bid.is_ladder


@inline
def taker(view: Viewpoint) -> Seat:
    """Who has made the highest bid, or with places whom the rules call `taker`; -1 for nobody."""
    if view.game.phase == Phase.TURNS:
        return player_of(view.game, view.game.rules.score.taker)
    return NOBODY if view.game.contract == 0 else view.game.taker


@inline
def tricks_won(view: Viewpoint, seat: Seat) -> int:
    """How many tricks that seat has won."""
    return view.game.tricks_won[checked_seat(view, seat)]


@inline
def winning_seat(view: Viewpoint) -> Seat:
    """Who is winning the trick so far; -1 for nobody."""
    return winning.winning_seat(view.game) if view.game.trick_size else NOBODY


@inline
def winning_card(view: Viewpoint) -> Card:
    """The card that is winning the trick so far; -1 for none."""
    return winning.winning_card(view.game) if view.game.trick_size else NO_CARD


@inline
def would_win(view: Viewpoint, card: Card) -> bool:
    """Whether that card, played now, would be winning the trick so far."""
    game, card = view.game, _checked_card(view, card)
    led_suit = game.led_suit if game.led_suit else suit_set_by(game, card)
    return beats_table(game, claim_of(game, card, contenders_of(game, led_suit)))


@inline
def threats(view: Viewpoint, card: Card) -> int:
    """How many unseen cards of its suit beat that card. Trumps are a suit of their own."""
    game, card = view.game, _checked_card(view, card)
    return count(unseen_cards(game) & following_suit(game, card) & game.rules.deck.stronger[card])


# What a card is.


@inline
def suit(view: Viewpoint, card: Card) -> int:
    """A number that is the same for cards that follow one another; -1 for a card of no suit."""
    cards = following_suit(view.game, _checked_card(view, card))
    return first(cards) if cards else NO_CARD


@inline
def rank(view: Viewpoint, card: Card) -> int:
    """A number that is the same for cards of equal rank."""
    return first(view.game.rules.deck.rank[_checked_card(view, card)])


@inline
def strength(view: Viewpoint, card: Card) -> float:
    """From 0 to 1: the share of the deck that does not outrank that card. Trumps outrank the rest."""
    game, deck = view.game, view.game.rules.deck
    stronger = deck.stronger[_checked_card(view, card)] & ~game.rules.tricks.never_wins
    stronger = pick(has(game.trumps, card), stronger & game.trumps, stronger | game.trumps)
    return pick(has(game.rules.tricks.never_wins, card), 0.0, 1 - count(stronger) / deck.size)


@inline
def points(view: Viewpoint, card: Card) -> float:
    """That card's `[points]`."""
    return view.game.rules.deck.points[_checked_card(view, card)]


@inline
def is_trump(view: Viewpoint, card: Card) -> bool:
    """Whether that card is a trump, as far as trumps are settled."""
    return has(view.game.trumps, _checked_card(view, card))


@inline
def is_wild(view: Viewpoint, card: Card) -> bool:
    """Whether that card is wild in a patience."""
    return has(view.game.rules.cover.wild, _checked_card(view, card))


@inline
def is_kept(view: Viewpoint, card: Card) -> bool:
    """Whether that card, played to this trick or before the tricks, stays with its owner."""
    game, rules = view.game, view.game.rules.tricks
    is_last = game.trick_count > 0 and game.trick_number == game.trick_count
    is_lost = is_last and rules.in_last_trick != InLastTrick.KEPT
    return has(rules.kept, _checked_card(view, card)) and not is_lost


# Judgements that the engine offers.


@inline
def _appraisal(view: Viewpoint) -> Appraisal:
    if not view.appraisal.is_made:
        appraise(view.appraisal)
    assume(view.appraisal.is_made)  # so that a loop which asks again need not look again
    return view.appraisal


@inline
def worth(view: Viewpoint, card: Card) -> float:
    """What winning that card, and not an opponent, usually adds to one's lead. Below 0 for a penalty."""
    return _appraisal(view).card_worth[_checked_card(view, card)]


@inline
def trick_worth(view: Viewpoint) -> float:
    """What one more trick usually adds to one's lead, its cards aside, once any bid is made."""
    return _appraisal(view).trick_worth


@inline
def usual_worth(view: Viewpoint) -> float:
    """How much is at stake with an average card; below 0 in a game where tricks are to be avoided."""
    appraisal = _appraisal(view)
    return appraisal.usual_stake if appraisal.is_winning_good else -appraisal.usual_stake


@inline
def exact_chance(view: Viewpoint, move: Move) -> float:
    """The chance of winning a patience after that move, with best play. Needs `@strategy(exact=True)`."""
    if not view.chairs[view.game.turn].is_solved:
        raise RuntimeError(
            "`exact_chance` needs `@strategy(exact=True)`, and does not work in a sampled world"
        )
    if kind_of(checked_move(view, move)) == MoveKind.PLACE:
        return 1.0
    return best_chance(view.solution, view.game, choice_of(move))
