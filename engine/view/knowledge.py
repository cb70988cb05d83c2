"""What the seat on turn can tell about where the cards that it cannot see are.

It comes from playing the hand again, noting at each move only what is public: the move, unless it
was made face down, and the duties that everyone can work out.
"""

from typing import Annotated, TypeAlias, TypeVar

from trionfi.engine.machine.flow import play_stock, step
from trionfi.engine.machine.moves import MOVE_BITS, MoveKind, choice_of
from trionfi.engine.machine.phases.passing import receiver
from trionfi.engine.machine.state import STACKED, ByCard, BySeat, GameState, Remembered, Sheet, Stock
from trionfi.engine.native.access import cards_at, copying
from trionfi.engine.native.bits import bit_count, count, each, has, no_cards, only
from trionfi.engine.native.layout import Byte
from trionfi.engine.native.memory import Struct
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import MOST_PLAYERS, NOBODY, Card, Cards, Phase, Seat
from trionfi.engine.rules.sections.deal import TurnUp

# The places where an unseen card can be: a seat's hand, by the seat's number, or one of these.
DISCARDS = MOST_PLAYERS  # plus the seat
TALON = 2 * MOST_PLAYERS
UNUSED = TALON + 1
PLACES = UNUSED + 1

T = TypeVar("T")
ByPlace: TypeAlias = Annotated[list[T], PLACES]

_copy_sheet, _copy_remembered, _copy_stock = copying(Sheet), copying(Remembered), copying(Stock)


class Knowledge(Struct):
    unseen: Cards
    size: ByPlace[int]  # how many unseen cards each place holds
    possible: ByPlace[Cards]
    likely: BySeat[Cards]  # the discards that are possible if no duty had to give way
    seen_with: BySeat[Cards]  # seen cards that have been in that hand since the passing
    dealt_to: BySeat[Cards]  # cards known to have been dealt to that seat

    # The unseen cards, those with the fewest places first; and each one's places, as a mask.
    cards: ByCard[Byte]
    places: ByCard[int]
    likely_places: ByCard[int]
    is_constrained: bool

    # The sample being made.
    misses: int
    place_of: ByCard[Byte]
    room: ByPlace[int]
    held: ByPlace[Cards]
    passed: BySeat[Cards]

    # A game with places has these instead: see `table_sampling.py`.
    trails: BySeat[int]  # their addresses
    new_trail: int  # the `id` of the Python function that makes one


@inline
def copy_sheet(world: GameState, game: GameState) -> None:
    """What earlier hands left behind, which is all public."""
    _copy_sheet(world, game)
    if len(game.rules.score.remembered):
        _copy_remembered(world, game)


@inline
def sees_talon(game: GameState) -> bool:
    return game.talon_taker != NOBODY and (game.rules.discard.shows_talon or game.talon_taker == game.turn)


@inline
def is_face_down(game: GameState, kind: int, seat: Seat, card: Card) -> bool:
    """Whether the seat on turn did not see the card of that move."""
    if seat == game.turn or kind not in (MoveKind.PASS, MoveKind.DISCARD):
        return False
    if kind == MoveKind.PASS:
        return game.phase == Phase.PASS or receiver(game, seat) != game.turn
    return not has(game.rules.discard.shown, card)


@inline
def out_of_play(game: GameState) -> Cards:
    """The cards that the seat on turn knows to be in nobody's hand."""
    cards = game.played | game.discards[game.turn]
    if game.rules.discard.shown:
        for seat in range(game.rules.players):
            cards |= game.discards[seat] & game.rules.discard.shown
    return cards | game.turned if game.rules.deal.turn_up == TurnUp.NEXT_CARD else cards


@routine
def _confine(known: Knowledge, cards: Cards, seat: Seat, other: Seat) -> None:
    """These cards went to one of two seats, so they are in their hands or discards."""
    for place in range(PLACES):
        if place >= TALON or place % MOST_PLAYERS not in (seat, other):
            known.possible[place] &= ~cards


@routine
def _note_dealt(known: Knowledge, game: GameState, cards: Cards, seat: Seat) -> None:
    known.dealt_to[seat] |= cards
    has_passed = game.phase > Phase.PASS and receiver(game, seat) != NOBODY
    _confine(known, cards, seat, receiver(game, seat) if has_passed else seat)


@inline
def ruled_out(past: GameState, card: Card) -> Cards:
    """Whoever plays outside a duty holds nothing that it would have left them."""
    duties, lacking = past.duties, no_cards()
    left = ~cards_at(past, duties.free)
    if not has(left, card):
        return lacking
    for index in range(duties.public):
        allowed = cards_at(past, duties.allowed[index])
        if has(allowed, card):
            left &= allowed
        else:
            lacking |= left & allowed
    return lacking


@inline
def _obeying_duties(past: GameState) -> Cards:
    cards = ~no_cards()
    for index in range(past.duties.public):
        cards &= cards_at(past, past.duties.allowed[index])
    return cards | cards_at(past, past.duties.free) if past.duties.public else cards


@inline
def _heed(known: Knowledge, game: GameState, past: GameState, choice: int) -> None:
    kind, seat = past.kind, past.turn
    if is_face_down(game, kind, seat, choice):
        known.likely[seat] |= _obeying_duties(past) if kind == MoveKind.DISCARD else no_cards()
    elif kind in (MoveKind.PLAY, MoveKind.DISCARD):
        known.seen_with[seat] |= only(choice)
        known.possible[seat] &= ~ruled_out(past, choice)
    elif kind == MoveKind.SHOW:
        _confine(known, only(choice), seat, seat)
        known.possible[DISCARDS + seat] &= ~only(choice)
        if has(past.filler & ~past.showable, choice) and past.rules.declare.is_public:
            known.possible[seat] &= ~past.showable | past.shown[seat]
    elif kind == MoveKind.CALL:
        for tier in past.rules.call.tiers:
            if has(tier, choice):
                break
            _note_dealt(known, game, tier, seat)


@inline
def deal_again(past: GameState, game: GameState) -> None:
    copy_sheet(past, game)
    _copy_stock(past, game)
    past.shuffle_mask = STACKED
    play_stock(past)


@routine
def study(known: Knowledge, game: GameState, past: GameState) -> None:
    """Fill in `known` for the seat on turn. `past` is a game to work in."""
    rules, me = game.rules, game.turn
    # 1. Count the unseen cards in each place. Cards that are being passed have not left their hand.
    known.unseen = rules.deck.everything & ~out_of_play(game) & ~game.hand[me]
    known.unseen &= ~game.passed[me] if game.phase == Phase.PASS else known.unseen
    known.size[TALON] = count(game.talon) if game.talon_taker == NOBODY else 0
    known.size[UNUSED] = rules.deck.size - game.drawn
    for seat in range(MOST_PLAYERS):
        passing = game.passed[seat] if game.phase == Phase.PASS else no_cards()
        known.size[seat] = count(game.hand[seat] | passing) if seat != me else 0
        known.size[DISCARDS + seat] = count(game.discards[seat] & ~rules.discard.shown) if seat != me else 0
        known.possible[seat] = known.unseen
        known.possible[DISCARDS + seat] = known.unseen & ~rules.discard.shown
        known.likely[seat] = known.dealt_to[seat] = no_cards()
        known.seen_with[seat] = game.hand[me] | passing if seat == me else no_cards()
    known.possible[TALON] = known.possible[UNUSED] = known.unseen
    # 2. Some cards were seen on their way into a hand.
    known.dealt_to[me] = game.dealt_hand[me]
    if game.phase > Phase.PASS and game.passed[me]:
        _confine(known, game.passed[me], receiver(game, me), NOBODY)
    if rules.deal.turn_up == TurnUp.LAST_CARD:
        _note_dealt(known, game, game.turned, game.dealer)
    if sees_talon(game):
        _confine(known, game.talon, game.talon_taker, NOBODY)
    # 3. Go through the moves.
    deal_again(past, game)
    for index in range(game.history_length):
        _heed(known, game, past, choice_of(game.history[index]))
        step(past, game.history[index] & MOVE_BITS)
    _list_cards(known)


@inline
def _places_of(known: Knowledge, card: Card) -> int:
    places = 0
    for place in range(PLACES):
        places |= (known.size[place] > 0 and has(known.possible[place], card)) << place
    return places


@inline
def _likely_among(known: Knowledge, card: Card, places: int) -> int:
    """Without the discards that it could reach only if a duty gave way, unless that leaves none."""
    likely = places
    for seat in range(MOST_PLAYERS):
        likely &= ~((not has(known.likely[seat], card)) << (DISCARDS + seat))
    return likely if likely else places


@routine
def _list_cards(known: Knowledge) -> None:
    listed, known.is_constrained = 0, False
    for card in each(known.unseen):
        known.places[card] = _places_of(known, card)
        known.likely_places[card] = _likely_among(known, card, known.places[card])
        at, choices = listed, bit_count(known.likely_places[card])
        while at and bit_count(known.likely_places[known.cards[at - 1]]) > choices:
            known.cards[at] = known.cards[at - 1]
            at -= 1
        known.cards[at] = card
        listed += 1
    for index in range(1, listed):
        known.is_constrained |= known.likely_places[known.cards[index]] != known.likely_places[known.cards[0]]
