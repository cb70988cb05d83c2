"""The instructions that move and turn cards. A pile that is full takes no more, and the rest stay."""

from trionfi.engine.machine.chance import random_below
from trionfi.engine.machine.state import NO_CARD, Fault, GameState
from trionfi.engine.machine.stock import draw
from trionfi.engine.machine.tableau.piles import (
    EVERYONE,
    arrive,
    carry,
    forget,
    has_room,
    keeps_track,
    lay,
    lift,
    lift_all,
    line_up,
    room_in,
    see,
    settle,
    stack,
    sweep,
    toggle_keys,
    turn,
)
from trionfi.engine.machine.vm import cards_of, number_of
from trionfi.engine.native.bits import count, each, first, has, no_cards, only
from trionfi.engine.native.routines import hot_routine, inline, routine
from trionfi.engine.rules.basics import MOST_PLAYERS, Card, Cards
from trionfi.engine.rules.code.places import NO_PILE, Sight
from trionfi.engine.rules.code.script import ALL_SEATS, Do, Step


@inline
def _next_card(game: GameState) -> Card:
    """From the deck, passing over those that were taken out."""
    while True:
        card = draw(game, game.rules.deck.size - game.drawn)
        if has(game.in_deck, card):
            return card


@inline
def _note_dealt(game: GameState, card: Card, pile: int) -> None:
    if keeps_track(game):
        game.token[card], game.dealt_to[card], game.tokens = game.tokens, pile, game.tokens + 1


@inline
def _lay_all(game: GameState, length: int, cards: Cards, pile: int) -> None:
    """Deal those in transit."""
    for index in range(length):
        stack(game, game.in_transit[index], pile)
    arrive(game, cards, pile, True)


@inline
def _go_round(game: GameState, do: int, length: int, piles: Cards) -> int:
    """Deal those in transit across the piles, and round again while any has room. Gives how many went."""
    index, before = 0, -1
    while before < index < length:
        before = index
        for pile in each(piles):
            if index < length and has_room(game, pile, 1):
                card, index = game.in_transit[index], index + 1
                if do == Do.DEAL_OUT:  # each pile's cards `arrive` together, afterwards
                    _note_dealt(game, card, pile)
                    stack(game, card, pile)
                    game.lying[pile] |= only(card)
                    continue
                if do == Do.DEAL:  # shuffled cards have been lifted already
                    lift(game, card)
                lay(game, card, pile, do == Do.SHUFFLE)
    return index


@hot_routine
def deal_out(game: GameState, step: Step) -> None:
    piles, before = cards_of(game, step.piles), game.in_deck
    wanted = cards_of(game, step.cards) & before
    length = (
        count(wanted) if step.do == Do.TAKE_OUT else int(min(number_of(game, step.number), count(wanted)))
    )
    for index in range(length):
        card = first(wanted & game.in_deck) if step.do == Do.TAKE_OUT else _next_card(game)
        game.in_transit[length - 1 - index if step.do == Do.LAY_REST else index] = card
        game.in_deck ^= only(card)
    if count(piles) != 1:
        _deal_across(game, length, before ^ game.in_deck, piles)
    elif length > 0:
        for index in range(length):
            _note_dealt(game, game.in_transit[index], first(piles))
        _lay_all(game, length, before ^ game.in_deck, first(piles))
    if step.do == Do.TAKE_OUT:
        see(game, before ^ game.in_deck, EVERYONE)


@hot_routine
def _deal_across(game: GameState, length: int, cards: Cards, piles: Cards) -> None:
    if _go_round(game, Do.DEAL_OUT, length, piles) < length:
        game.fault = Fault.NO_ROOM
    for pile in each(piles):
        if game.lying[pile] & cards:
            arrive(game, game.lying[pile] & cards, pile, True)


@inline
def _first_free(game: GameState, piles: Cards) -> int:
    """Cards that are moved to a row go to its first empty pile, or stay."""
    return first(piles & ~game.occupied) if piles & ~game.occupied else NO_PILE


@inline
def _watchers(game: GameState, piles: Cards) -> int:
    """The seats that see a card arrive, in whichever of the piles it is."""
    seats = EVERYONE
    for number in each(piles):
        pile = game.rules.table.piles[number]
        if pile.sight in (Sight.FACE_DOWN, Sight.PRIVATE):
            seats &= pile.owners if pile.sight == Sight.PRIVATE else 0
    return seats


@hot_routine
def _lose_track(game: GameState, cards: Cards, piles: Cards) -> None:
    """Who does not see which cards leave a hand no longer knows what is left in it. No piles: a shuffle."""
    watchers, left = _watchers(game, piles) if piles else 0, cards & ~game.face_up
    while left and watchers != EVERYONE:
        source = game.pile_of[first(left)]
        held = game.lying[source] & ~game.face_up
        left &= ~held
        if game.rules.table.piles[source].is_ordered:
            continue
        stay_together = count(piles) == 1 and not game.rules.table.piles[first(piles)].is_ordered
        if held & ~cards or not (stay_together and room_in(game, first(piles)) >= count(cards)):
            forget(game, held, ~(watchers | _watchers(game, only(source))))


@routine
def _mix(game: GameState, start: int, end: int) -> None:
    """Shuffle some of the cards in transit."""
    for index in range(start, end - 1):
        other = index + random_below(game.mixer, end - index)
        game.in_transit[index], game.in_transit[other] = game.in_transit[other], game.in_transit[index]


@inline
def _set_off(game: GameState, cards: Cards, piles: Cards) -> int:
    """`line_up`. Cards leave a hand in any order, unless all is seen: the deck's would tell what they are."""
    length, start = line_up(game, cards), 0
    if length == 1 or (_watchers(game, piles) == EVERYONE and room_in(game, first(piles)) >= length):
        return length
    while start < length:
        source = game.pile_of[game.in_transit[start]]
        here = cards & game.lying[source]
        if here & ~game.face_up and not game.rules.table.piles[source].is_ordered:
            _mix(game, start, start + count(here))
        start += count(here)
    return length


@routine
def _move(game: GameState, cards: Cards, target: int) -> None:
    """As they lie, on top."""
    room = room_in(game, target) + count(cards & game.lying[target])
    length = min(_set_off(game, cards, only(target)), room)
    for index in range(length):
        lift(game, game.in_transit[index])
    for index in range(length - 1, -1, -1):
        lay(game, game.in_transit[index], target, False)


@inline
def _move_under(game: GameState, cards: Cards, target: int) -> None:
    others, were_up = game.lying[target] & ~cards, game.face_up
    _move(game, cards, target)
    length = line_up(game, others)
    for index in range(length - 1, -1, -1):
        card = game.in_transit[index]
        lift(game, card)
        lay(game, card, target, True)
        if has(were_up, card):
            turn(game, only(card), True)


@inline
def _shuffle(game: GameState, cards: Cards, piles: Cards) -> None:
    """Those that find no room go back to their own piles."""
    length = line_up(game, cards)
    game.shuffles += 1
    forget(game, cards, EVERYONE)
    lift_all(game, cards)
    _mix(game, 0, length)
    if count(piles) == 1 and has_room(game, first(piles), length):
        _lay_all(game, length, cards, first(piles))
        toggle_keys(game, cards)
        return
    for index in range(_go_round(game, Do.SHUFFLE, length, piles), length):
        card = game.in_transit[index]
        lay(game, card, game.pile_of[card], True)


@inline
def _swap(game: GameState, cards: Cards, target: int) -> None:
    """They change places with the top card of the pile, or with all of it if it has no order."""
    source, top = game.pile_of[first(cards)], game.top[target]
    others = (game.lying[target] if top == NO_CARD else only(top)) & ~cards
    _lose_track(game, others, only(source))
    lift_all(game, others)
    _move(game, cards, target)
    for card in each(others):
        lay(game, card, source, False)


@routine
def _shift(game: GameState, do: int, cards: Cards, piles: Cards) -> None:
    if not cards:
        return
    target = first(piles) if do == Do.SWAP or count(piles) == 1 else _first_free(game, piles)
    targets = piles if do == Do.DEAL or target == NO_PILE else only(target)
    _lose_track(game, cards, no_cards() if do == Do.SHUFFLE else targets)
    if do == Do.DEAL:
        _go_round(game, Do.DEAL, _set_off(game, cards, piles), piles)
    elif do == Do.SHUFFLE:
        _shuffle(game, cards, piles)
    elif do == Do.SWAP:
        _swap(game, cards, target)
    elif target != NO_PILE and do == Do.MOVE:
        _move(game, cards, target)
    elif target != NO_PILE:
        _move_under(game, cards, target)


@inline
def _move_at_once(game: GameState, cards: Cards, expected: int, target: int) -> bool:
    """The usual moves, which need no lining up: of one card, or in the open from one pile. Was it one?"""
    table, source = game.rules.table, expected if expected >= 0 else game.pile_of[first(cards)]
    is_ordered, is_open = table.piles[source].is_ordered, table.piles[target].sight <= Sight.TOP_FACE_UP
    is_open |= not cards & ~game.face_up
    if cards & ~game.lying[source] or not has_room(game, target, count(cards)):
        return False
    if count(cards) == 1:
        if not (is_open or is_ordered):
            _lose_track(game, cards, only(target))
        carry(game, cards, source, target)
        return True
    if table.repeats or not is_open or source == target:
        return False
    if cards != game.lying[source] if is_ordered else table.piles[target].is_ordered:
        return False
    sweep(game, cards, source, target)
    return True


@hot_routine
def act(game: GameState, step: Step) -> None:
    do, cards, piles = step.do, cards_of(game, step.cards), cards_of(game, step.piles)
    if do != Do.MOVE or step.source < 0:  # otherwise, being in that pile is tested first
        cards &= ~game.in_deck
    if do == Do.SHOW:
        seat = number_of(game, step.number)
        one = 1 << int(seat) if 0 <= seat < MOST_PLAYERS else 0
        see(game, cards, (1 << game.rules.players) - 1 if seat == ALL_SEATS else one)
    elif do in (Do.TURN_UP, Do.TURN_DOWN):
        turn(game, cards, do == Do.TURN_UP)
    elif cards and piles:
        is_simple = do == Do.MOVE and count(piles) == 1
        if not (is_simple and _move_at_once(game, cards, step.source, first(piles))):
            _shift(game, do, cards & ~game.in_deck, piles)
    settle(game)
