"""Every card that moves is lifted from one pile and laid on another, here."""

from trionfi.engine.machine.chance import derive
from trionfi.engine.machine.state import NO_CARD, GameState
from trionfi.engine.native.bits import count, each, first, has, no_cards, only
from trionfi.engine.native.primitives import pick
from trionfi.engine.native.routines import hot_routine, inline, routine
from trionfi.engine.rules.basics import MOST_CARDS, Card, Cards, Seat
from trionfi.engine.rules.code.places import NO_PILE, Sight

EVERYONE = -1


@inline
def _toggle_key(game: GameState, card: Card) -> None:
    """A position's key has a term for each card, less its term as it was dealt. Tokens tell nothing of it."""
    if game.rules.table.repeats:
        pile, under = game.rules.table.piles[game.pile_of[card]], game.under[card]
        base = MOST_CARDS + first(pile.twins) if under == NO_CARD else game.token[under]
        game.key ^= derive(0, (game.token[card] << 9) | (base << 1) | has(game.face_up, card))


@inline
def toggle_keys(game: GameState, cards: Cards) -> None:
    if game.rules.table.repeats:
        for card in each(cards):
            _toggle_key(game, card)


@inline
def as_piles(number: int) -> Cards:
    return no_cards() if number == NO_PILE else only(number)


@inline
def _uncover(game: GameState, number: int) -> None:
    """After the top of an ordered pile has changed. What may take more than that is left to `settle`."""
    pile, top = game.rules.table.piles[number], game.top[number]
    if game.rules.table.needs_settling and (
        pile.covers or pile.covered_by or pile.sight == Sight.TOP_FACE_UP
    ):
        game.disturbed |= only(number) | pile.covers
    elif top != NO_CARD:
        game.exposed = (game.exposed & ~game.lying[number]) | only(top)


@inline
def _leave(game: GameState, cards: Cards, number: int) -> None:
    game.lying[number] &= ~cards
    game.lying[game.rules.table.piles[number].row] &= ~cards
    game.exposed &= ~cards
    game.occupied &= ~pick(bool(game.lying[number]), no_cards(), only(number))


@inline
def _lift(game: GameState, cards: Cards, number: int) -> None:
    """One card, from that pile."""
    card, is_ordered = first(cards), game.rules.table.piles[number].is_ordered
    if is_ordered and game.top[number] != card:
        lift_all(game, cards)
        return
    _toggle_key(game, card)
    _leave(game, cards, number)
    if is_ordered:
        game.top[number] = game.under[card]
        _uncover(game, number)


@routine
def lift_all(game: GameState, cards: Cards) -> None:
    """From wherever they lie. The cards that stay close up."""
    while cards:
        number = game.pile_of[first(cards)]
        here, top = game.lying[number], game.top[number]
        toggle_keys(game, here)
        _leave(game, cards & here, number)
        cards, staying, card, above = cards & ~here, here & ~cards, top, NO_CARD
        game.top[number] = NO_CARD
        while staying and card != NO_CARD:
            if has(staying, card):
                if above == NO_CARD:
                    game.top[number] = card
                else:
                    game.under[above] = card
                staying, above = staying ^ only(card), card
            card = game.under[card]
        if above != NO_CARD:
            game.under[above] = NO_CARD
        toggle_keys(game, game.lying[number])
        if game.top[number] != top:
            _uncover(game, number)


@inline
def keeps_track(game: GameState) -> bool:
    """Of how the cards were dealt and who has seen them. In a patience, these tell positions apart."""
    return not game.rules.table.is_unwatched or game.rules.table.repeats > 0


@inline
def see(game: GameState, cards: Cards, seats: int) -> None:
    """The seats are a mask, or `EVERYONE`."""
    if not (seats and keeps_track(game)):
        return
    game.seen_by_all |= cards if seats == EVERYONE else no_cards()
    game.noticed_by_all |= cards if seats == EVERYONE else no_cards()
    for seat in range(game.rules.players):
        if (seats >> seat) & 1:
            game.seen[seat] |= cards
            game.noticed[seat] |= no_cards() if seats == EVERYONE else cards


@inline
def forget(game: GameState, cards: Cards, seats: int) -> None:
    if not keeps_track(game):
        return
    game.seen_by_all &= ~cards
    for seat in range(game.rules.players):
        if (seats >> seat) & 1:
            game.seen[seat] &= ~cards


@inline
def stack(game: GameState, card: Card, number: int) -> None:
    """Half of laying a card; `arrive` is the other half, and can be done for many at once."""
    game.pile_of[card], game.under[card] = number, NO_CARD
    if game.rules.table.piles[number].is_ordered:
        game.under[card], game.top[number] = game.top[number], card


@inline
def arrive(game: GameState, cards: Cards, number: int, is_dealt: bool) -> None:
    pile, game.has_moved = game.rules.table.piles[number], True
    game.lying[number] |= cards
    game.lying[pile.row] |= cards
    game.occupied |= only(number)
    if pile.is_ordered:
        _uncover(game, number)
    else:
        game.exposed |= cards
    if pile.sight == Sight.FACE_UP or (pile.sight == Sight.TOP_FACE_UP and not is_dealt):
        game.face_up |= cards
        see(game, cards, EVERYONE)
    else:
        game.face_up &= ~cards
        see(game, cards, pile.owners if pile.sight == Sight.PRIVATE else 0)


@inline
def sweep(game: GameState, cards: Cards, source: int, number: int) -> None:
    """In a game that keeps no key: all of an ordered pile, or cards between piles that have no order."""
    top = game.top[source]
    _leave(game, cards, source)
    game.top[source], is_ordered = NO_CARD, game.rules.table.piles[number].is_ordered
    if top != NO_CARD:
        _uncover(game, source)
    for card in each(cards):
        game.pile_of[card] = number
        game.under[card] = (
            pick(game.under[card] == NO_CARD, game.top[number], game.under[card]) if is_ordered else NO_CARD
        )
    game.top[number] = top if is_ordered else NO_CARD
    arrive(game, cards, number, False)


@routine
def lift(game: GameState, card: Card) -> None:
    _lift(game, only(card), game.pile_of[card])


@hot_routine
def lay(game: GameState, card: Card, number: int, is_dealt: bool) -> None:
    """On top. Call `settle` once all the cards of an action have moved."""
    stack(game, card, number)
    arrive(game, only(card), number, is_dealt)
    _toggle_key(game, card)


@inline
def carry(game: GameState, card: Cards, source: int, number: int) -> None:
    """Both at once, for the one card that most moves are."""
    _lift(game, card, source)
    stack(game, first(card), number)
    arrive(game, card, number, False)
    _toggle_key(game, first(card))


@hot_routine
def turn(game: GameState, cards: Cards, is_up: bool) -> None:
    toggle_keys(game, cards)
    game.face_up = game.face_up | cards if is_up else game.face_up & ~cards
    see(game, cards, EVERYONE if is_up else 0)
    toggle_keys(game, cards)


@inline
def settle(game: GameState) -> None:
    """Find the cards that are now uncovered, and turn up those that should be."""
    if game.rules.table.needs_settling and game.disturbed:
        _settle(game)


@hot_routine
def _settle(game: GameState) -> None:
    for number in each(game.disturbed):
        pile, top = game.rules.table.piles[number], game.top[number]
        game.exposed &= ~game.lying[number]
        if top != NO_CARD and not pile.covered_by & game.occupied:
            game.exposed |= only(top)
            if pile.sight == Sight.TOP_FACE_UP and not has(game.face_up, top):
                turn(game, only(top), True)
    game.disturbed = no_cards()


@routine
def line_up(game: GameState, cards: Cards) -> int:
    """Put the cards in `in_transit`: pile by pile, each from the top. Gives their number."""
    length = 0
    while cards:
        number = game.pile_of[first(cards)]
        for other in each(cards & ~game.lying[number]):
            number = min(number, game.pile_of[other])
        here, card = cards & game.lying[number], game.top[number]
        cards ^= here
        while here:
            card = card if game.rules.table.piles[number].is_ordered else first(here)
            if has(here, card):
                game.in_transit[length], length, here = card, length + 1, here ^ only(card)
            card = game.under[card]
    return length


@inline
def with_those_on_it(game: GameState, card: Card) -> Cards:
    cards, above = only(card), game.top[game.pile_of[card]]
    while above not in (card, NO_CARD):
        cards, above = cards | only(above), game.under[above]
    return cards


@inline
def top_cards(game: GameState, number: int, wanted: int) -> Cards:
    cards, card = no_cards(), game.top[number]
    while wanted > 0 and card != NO_CARD:
        cards, card, wanted = cards | only(card), game.under[card], wanted - 1
    return cards


@inline
def room_in(game: GameState, number: int) -> int:
    return game.rules.table.piles[number].room - count(game.lying[number])


@inline
def has_room(game: GameState, number: int, cards: int) -> bool:
    return game.rules.table.piles[number].room >= MOST_CARDS or room_in(game, number) >= cards


@inline
def in_sight(game: GameState, seat: Seat) -> Cards:
    """The cards that the seat can look at now. `seen` also has those that it can only remember."""
    cards = game.face_up
    for row in each(game.rules.table.private_piles[seat]):
        cards |= game.lying[row]
    return cards
