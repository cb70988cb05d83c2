"""Lists the moves that an instruction offers, and works out what one of them stands for."""

from trionfi.engine.machine.chance import derive, random_card
from trionfi.engine.machine.moves import ITEM_BITS, item_of, make_turn, offer_of, target_of
from trionfi.engine.machine.state import LISTED, NO_CARD, Fault, GameState
from trionfi.engine.machine.tableau.combinations import list_combinations
from trionfi.engine.machine.tableau.piles import as_piles, has_room, in_sight, settle, with_those_on_it
from trionfi.engine.machine.vm import cards_of, holds
from trionfi.engine.native.bits import (
    as_cards,
    below,
    bit_count,
    but_first,
    count,
    each,
    first,
    first_bit,
    has,
    high_half,
    low_half,
    no_cards,
    only,
)
from trionfi.engine.native.nth import nth
from trionfi.engine.native.routines import hot_routine, inline, routine
from trionfi.engine.rules.basics import MOST_MATCHES, Cards, Move
from trionfi.engine.rules.code.places import EMPTY, NO_PILE
from trionfi.engine.rules.code.script import LOOKED_AT, Offer, Pick, Step

_RUNGS_AT_ONCE = 62


@inline
def digest(cards: Cards) -> int:
    """What stands for a combination in a move."""
    return derive(derive(0, low_half(cards)), high_half(cards)) & ITEM_BITS


@inline
def _are_all_in_source(game: GameState, offer: Offer, cards: Cards) -> bool:
    return offer.source >= 0 and not cards & ~game.lying[offer.source]


@inline
def _choose(game: GameState, offer: Offer, item: int, cards: Cards) -> None:
    """Fill in the choice, but for its target. `cards` are the offer's, or the combination."""
    choice, deck, pick = game.choice, game.rules.deck, offer.pick
    choice.number, choice.card, choice.source = 0 if pick == Pick.CARD else item, cards, no_cards()
    if pick in (Pick.NUMBER, Pick.PLAYER):
        choice.card = choice.cards = no_cards()
        return
    if pick in (Pick.SUIT, Pick.RANK):
        choice.card = choice.cards = deck.suit[item] if pick == Pick.SUIT else deck.rank[item]
        return
    if pick in (Pick.CARD, Pick.RUN):
        choice.card = only(item)
    elif pick in (Pick.PILE, Pick.BLIND):
        choice.card = game.lying[item] & (cards if game.top[item] == NO_CARD else only(game.top[item]))
    choice.cards = choice.card
    if pick == Pick.RUN:
        choice.cards = with_those_on_it(game, item)
    elif pick == Pick.PILE:
        choice.cards = game.lying[item]
    if choice.card and _are_all_in_source(game, offer, choice.card):
        choice.source = only(offer.source)
        return
    for card in each(choice.card):
        choice.source |= as_piles(game.pile_of[card])


@inline
def _twins(game: GameState, pile: int) -> Cards:
    """Those whose counters are the same too."""
    twins = game.rules.table.piles[pile].twins
    for cells in game.rules.table.pile_counts:
        for other in each(twins):
            twins &= ~only(other) if game.counts[cells + other] != game.counts[cells + pile] else twins
    return twins


@inline
def _fits(game: GameState, offer: Offer, target: int) -> bool:
    """Whether the choice can go there. A whole pile is not moved to an empty twin of its own."""
    choice = game.choice
    if offer.chooses_target and not game.lying[target]:
        source = first(choice.source) if choice.source else NO_PILE
        if _twins(game, target) & choice.source and choice.cards == game.lying[source]:
            return False
    moved = 1 if offer.pick == Pick.BLIND else count(choice.cards)
    return not offer.needs_room or has_room(game, target, moved)


@inline
def _end_list(game: GameState, length: int) -> None:
    """`options` has room to spare, so the limit need not be tested at each move."""
    if length > MOST_MATCHES:
        game.fault = Fault.TOO_MANY_MOVES
    else:
        game.move_count = length


@inline
def _add(game: GameState, move: Move, is_legal: bool) -> None:
    game.options[game.move_count] = move
    _end_list(game, game.move_count + is_legal)


@hot_routine
def _consider(game: GameState, offer: Offer, target: int, item: int, cards: Cards) -> None:
    _choose(game, offer, item, cards)
    if _fits(game, offer, target):
        source = first(game.choice.source) if game.choice.source else NO_PILE
        _add(game, make_turn(offer.number, source, target, item), holds(game, offer.is_allowed))


@inline
def _is_kept_as_set(game: GameState, offer: Offer) -> bool:
    """Where nobody reads the list, moves that differ only in their items are left in `legal`."""
    return game.rules.table.is_unwatched and (offer.sole_target >= 0 or not offer.chooses_target)


@inline
def move_among(offer: Offer, items: Cards, index: int) -> Move:
    """As much of such a move as `choose` reads."""
    item = offer.rungs[nth(items, index)] if len(offer.rungs) else nth(items, index)
    return make_turn(offer.number, NO_PILE, NO_PILE, 0 if offer.pick == Pick.FIXED else item)


@inline
def _list_first(game: GameState, index: int, move: Move, cards: Cards) -> Cards:
    game.options[index] = move | first(cards)
    return but_first(cards)


@inline
def _list_rungs(game: GameState, offer: Offer, target: int) -> None:
    _choose(game, offer, 0, no_cards())
    for start in range(0, len(offer.rungs), _RUNGS_AT_ONCE):
        allowed, listed = 0, game.move_count
        for index in range(min(_RUNGS_AT_ONCE, len(offer.rungs) - start)):
            game.choice.number = offer.rungs[start + index]
            allowed |= holds(game, offer.is_allowed) << index
        if _is_kept_as_set(game, offer) and len(offer.rungs) <= _RUNGS_AT_ONCE:
            game.legal, listed, allowed = as_cards(allowed), listed + bit_count(allowed), 0
        while allowed:
            number, allowed = offer.rungs[start + first_bit(allowed)], allowed & (allowed - 1)
            game.options[listed], listed = make_turn(offer.number, NO_PILE, target, number), listed + 1
        _end_list(game, listed)


@inline
def _list_cards(game: GameState, offer: Offer, target: int, cards: Cards) -> None:
    """`_consider` for each of some single cards, where masks say all."""
    listed, twins = game.move_count, no_cards()
    if offer.needs_room and not has_room(game, target, 1):
        return
    if offer.chooses_target and not game.lying[target]:
        twins = _twins(game, target) & ~only(target)
    if not twins and _is_kept_as_set(game, offer):
        game.legal, listed = cards, listed + count(cards)
    elif offer.pick == Pick.CARD and not twins and _are_all_in_source(game, offer, cards):
        # Several at once, and so some too many: the processor cannot guess where a loop over each would end.
        move, at, listed = make_turn(offer.number, offer.source, target, 0), listed, listed + count(cards)
        while cards:
            cards = _list_first(game, at + 1, move, _list_first(game, at, move, cards))
            cards = _list_first(game, at + 3, move, _list_first(game, at + 2, move, cards))
            at += 4
    else:
        for card in each(cards):
            source, item = game.pile_of[card], card if offer.pick == Pick.CARD else 0
            game.options[listed] = make_turn(offer.number, source, target, item)
            listed += not (bool(twins) and has(twins, source) and game.lying[source] == only(card))
    _end_list(game, listed)


@inline
def _one_of_each_kin(game: GameState, cards: Cards, pick: int) -> Cards:
    """The first of each suit or rank among them."""
    deck, firsts = game.rules.deck, no_cards()
    cards &= deck.everything
    if pick == Pick.RANK and deck.suit_length:
        bits, length = low_half(cards), deck.suit_length
        return cards & ~as_cards((bits << length) | (bits << (2 * length)) | (bits << (3 * length)))
    while cards:
        kin = deck.suit[first(cards)] if pick == Pick.SUIT else deck.rank[first(cards)]
        firsts |= only(first(cards)) if kin else no_cards()
        cards = but_first(cards) & ~kin
    return firsts


@hot_routine
def _list_for(game: GameState, offer: Offer, target: int, cards: Cards, allowed: Cards) -> None:
    pick, deck, game.choice.target = offer.pick, game.rules.deck, as_piles(target)
    allowed &= cards_of(game, offer.allowed_there)
    if offer.is_plain and pick == Pick.NOTHING:
        _add(game, make_turn(offer.number, NO_PILE, target, 0), True)
    elif offer.is_plain and (pick == Pick.CARD or (pick == Pick.FIXED and count(cards) == 1)):
        _list_cards(game, offer, target, cards & allowed)
    elif pick in (Pick.NOTHING, Pick.FIXED):
        if pick == Pick.NOTHING or not cards & ~allowed:
            _consider(game, offer, target, 0, cards)
    elif len(offer.rungs):
        _list_rungs(game, offer, target)
    elif pick == Pick.COMBINATION:
        start = list_combinations(game, offer.combination, cards & allowed, True)
        for index in range(start, game.found_count):
            found = game.listed[digest(game.found[index].cards) & (LISTED - 1)] = game.found[index].cards
            _consider(game, offer, target, digest(found), found)
        game.found_count = start
    elif pick in (Pick.PILE, Pick.BLIND):
        piles = no_cards()
        for card in each(cards & allowed & game.exposed):
            piles |= only(game.pile_of[card])
        for pile in each(piles):
            _consider(game, offer, target, pile, cards)
    else:
        left, is_kin = cards & allowed, pick in (Pick.SUIT, Pick.RANK)
        for item in each(_one_of_each_kin(game, left, pick) if is_kin else left):
            first_of_kin = (
                first(deck.suit[item] if pick == Pick.SUIT else deck.rank[item]) if is_kin else item
            )
            if is_kin and offer.is_plain:
                _add(game, make_turn(offer.number, NO_PILE, target, first_of_kin), True)
            else:
                _consider(game, offer, target, first_of_kin, cards)


@inline
def _offered(game: GameState, offer: Offer) -> Cards:
    cards = cards_of(game, offer.cards)
    return cards & in_sight(game, game.turn) if offer.pick in LOOKED_AT else cards


@inline
def _allowed_on(game: GameState, offer: Offer, target: int) -> Cards:
    top, fitting = game.top[target], ~no_cards()
    if offer.goes_by_top:
        fitting = game.rules.table.tables[offer.fitting + (EMPTY if top == NO_CARD else top)]
    return fitting & ~game.lying[target] if offer.chooses_target else fitting


@inline
def list_offer(game: GameState, offer: Offer, among: Cards, onto: Cards) -> None:
    """Only its moves with those cards, and to those piles."""
    cards = _offered(game, offer) & among
    if not cards and offer.pick != Pick.NOTHING:
        return
    allowed = cards_of(game, offer.allowed)
    if not offer.chooses_target:
        _list_for(game, offer, NO_PILE, cards, allowed & _allowed_on(game, offer, NO_PILE))
        return
    targets = cards_of(game, offer.piles)
    for target in each(targets & onto):
        there = allowed & _allowed_on(game, offer, target)
        if not cards & there:
            continue
        # Of empty piles that are alike, only the first is offered.
        if game.lying[target] or not _twins(game, target) & targets & ~game.occupied & below(target):
            _list_for(game, offer, target, cards, there)


@inline
def start_list(game: GameState, step: Step) -> None:
    settle(game)
    game.turn, game.move_count = step.seat, 0


@inline
def list_if_open(game: GameState, offer: Offer) -> None:
    if game.rules.table.is_unwatched:
        game.legal = no_cards()
    if holds(game, offer.when):
        list_offer(game, offer, ~no_cards(), ~no_cards())


@routine
def list_moves(game: GameState, step: Step) -> None:
    start_list(game, step)
    for offer in step.offers:
        list_if_open(game, offer)


@inline
def offer_for(game: GameState, move: Move) -> Offer:
    """For a move that is on offer."""
    offers, index = game.rules.table.script[game.cursor].offers, 0
    while offers[index].number != offer_of(move):
        index += 1
    return offers[index]


@inline
def choose(game: GameState, offer: Offer, move: Move) -> None:
    item, cards = item_of(move), no_cards()
    game.choice.target = as_piles(target_of(move) if offer.sole_target < 0 else offer.sole_target)
    if offer.pick in (Pick.FIXED, Pick.PILE, Pick.BLIND, Pick.COMBINATION):
        cards = _offered(game, offer)
    listed = game.listed[item & (LISTED - 1)]
    if offer.pick == Pick.COMBINATION and digest(listed) == item and not listed & ~cards:
        cards = listed
    elif offer.pick == Pick.COMBINATION:
        cards &= cards_of(game, offer.allowed) & _allowed_on(game, offer, target_of(move))
        start = list_combinations(game, offer.combination, cards & cards_of(game, offer.allowed_there), True)
        for index in range(start, game.found_count):
            cards = game.found[index].cards if digest(game.found[index].cards) == item else cards
        game.found_count = start
    _choose(game, offer, item, cards)


@routine
def take_up(game: GameState, move: Move) -> None:
    """Make a move on offer the game's `choice`. Nothing else changes."""
    choose(game, offer_for(game, move), move)


@inline
def draw_blind(game: GameState) -> None:
    """A blind choice from a hand stands for all of it, until the move is made."""
    if count(game.choice.cards) > 1:
        game.choice.card = game.choice.cards = only(random_card(game.mixer, game.choice.cards))


@routine
def preview(game: GameState) -> int:
    """`take_up` for `game.previewed`, to be called by address."""
    take_up(game, game.previewed)
    return 0
