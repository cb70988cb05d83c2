"""Makes up whole worlds that fit what the seat on turn knows.

The unseen cards are spread over their possible places, and the deal is worked back from there.
Then the hand's moves are played again on that deal. A world in which one was illegal is refused.
"""

from trionfi.engine.machine.chance import random_below, random_bits, random_card
from trionfi.engine.machine.flow import apply_move, play_stock
from trionfi.engine.machine.moves import MOVE_BITS, MoveKind, choice_of, kind_of, make_move, mover_of
from trionfi.engine.machine.offers import is_legal
from trionfi.engine.machine.phases.passing import receiver
from trionfi.engine.machine.seats import after
from trionfi.engine.machine.state import SHUFFLED, STACKED, GameState, Hands, Piles, Stock, Stream, Turn
from trionfi.engine.native.access import copy_bytes, copying
from trionfi.engine.native.bits import count, each, first_bit, no_cards, only
from trionfi.engine.native.primitives import pick
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import MOST_CARDS, NOBODY, Card, Cards, Phase
from trionfi.engine.rules.sections.deal import TurnUp
from trionfi.engine.view.knowledge import (
    DISCARDS,
    PLACES,
    TALON,
    UNUSED,
    Knowledge,
    copy_sheet,
    is_face_down,
    sees_talon,
    study,
)
from trionfi.engine.view.table_sampling import copy_table, sample_table

_LIKELY_TRIES = 20  # fresh spreads that assume no duty gave way
_FRESH_TRIES = 40  # after which a spread is mended swap by swap, as long as the replay gets no shorter
_MENDING_STEPS = 2000
_PATIENCE = 200_000  # misses for one decision, after which duties that the masks cannot express are waived
_MOST_TRIES = 2_000_000
_FAILED = -1

_copy_dealt, _copy_piles = copying(Turn, Stock, Hands), copying(Turn, Stock, Piles)


@inline
def copy_position(world: GameState, game: GameState) -> None:
    """All but the records, which a world shares with the position that it came from."""
    copy_sheet(world, game)
    if game.phase == Phase.TURNS:
        copy_table(world, game)
    elif game.phase == Phase.COVER:
        _copy_piles(world, game)
        copy_bytes(world.options, game.options, 8 * game.move_count)
    else:
        _copy_dealt(world, game)


@inline
def _places(known: Knowledge, card: Card, likely: bool) -> int:
    return known.likely_places[card] if likely else known.places[card]


@inline
def _random_place(known: Knowledge, places: int, stream: Stream) -> int:
    """One of the places, in proportion to its room; -1 if they are all full."""
    room, rest = 0, places
    while rest:
        room += known.room[first_bit(rest)]
        rest &= rest - 1
    ticket, chosen = random_below(stream, room), -1
    while places:
        place = first_bit(places)
        chosen = pick(0 <= ticket < known.room[place], place, chosen)
        ticket -= known.room[place]
        places &= places - 1
    return chosen


@inline
def _swap(known: Knowledge, one: int, other: int, likely: bool) -> bool:
    """Exchange the places of two listed cards, if each may lie where the other does."""
    card, other_card = known.cards[one], known.cards[other]
    here, there = known.place_of[card], known.place_of[other_card]
    fits = ((_places(known, card, likely) >> there) & (_places(known, other_card, likely) >> here) & 1) == 1
    known.place_of[card], known.place_of[other_card] = pick(fits, there, here), pick(fits, here, there)
    return fits


@inline
def _spread(known: Knowledge, stream: Stream, likely: bool) -> bool:
    """Give each unseen card a place. One that finds no room takes another's, which looks again."""
    cards = count(known.unseen)
    for place in range(PLACES):
        known.room[place] = known.size[place]
    for index in range(cards):
        card, evictions = known.cards[index], 0
        place = _random_place(known, _places(known, card, likely), stream)
        while place < 0:
            evictions += 1
            if evictions > 20 * cards or index == 0:
                return False
            other = known.cards[random_below(stream, index + 1)]
            if other != card and (_places(known, card, likely) >> known.place_of[other]) & 1:
                known.place_of[card], card = known.place_of[other], other
                place = _random_place(known, _places(known, card, likely), stream)
        known.place_of[card] = place
        known.room[place] -= 1
    # Placing the cards one by one favours some spreads a little. Random swaps even that out.
    if known.is_constrained:
        for index in range(cards):
            _swap(known, index, random_below(stream, cards), likely)
    return True


@routine
def _choose(stream: Stream, forced: Cards, others: Cards, size: int) -> Cards:
    """`forced`, and random `others` to make up the size, as far as there are any."""
    others &= ~forced
    while others and count(forced) < size:
        card = only(random_card(stream, others))
        forced, others = forced | card, others ^ card
    return forced


@inline
def _undo_passing(known: Knowledge, game: GameState, stream: Stream) -> None:
    players, me = game.rules.players, game.turn
    for seat in range(players):
        size = count(game.passed[seat])
        if not is_face_down(game, MoveKind.PASS, seat, 0) or not size:
            known.passed[seat] = game.passed[seat]
        elif game.phase == Phase.PASS:
            known.passed[seat] = known.held[seat]  # any of them, as the duties allow
        else:
            arrived = known.held[receiver(game, seat)] & ~known.dealt_to[receiver(game, seat)]
            known.passed[seat] = _choose(stream, arrived & known.dealt_to[seat], arrived, size)
    if game.phase > Phase.PASS and game.passed[me]:
        for seat in range(players):
            known.held[receiver(game, seat)] &= ~known.passed[seat]
            known.held[seat] |= known.passed[seat]


@inline
def _undo_talon(known: Knowledge, game: GameState, stream: Stream) -> None:
    if sees_talon(game):
        known.held[TALON] = game.talon
    else:
        candidates = known.held[game.talon_taker]
        for seat in range(game.rules.players):
            candidates &= ~known.dealt_to[seat]
        known.held[TALON] = _choose(stream, no_cards(), candidates, count(game.talon))
    known.held[game.talon_taker] &= ~known.held[TALON]


@routine
def _stack(world: GameState, cards: Cards) -> None:
    drawn = world.drawn
    for card in each(cards):
        world.stock[drawn] = card
        drawn += 1
    world.drawn = drawn


@inline
def _stack_deal(known: Knowledge, game: GameState, world: GameState, stream: Stream) -> bool:
    """Lay the world's stock so that it deals what the spread started from."""
    rules = game.rules
    for place in range(PLACES):
        known.held[place] = no_cards()
    for card in each(known.unseen):
        known.held[known.place_of[card]] |= only(card)
    for seat in range(rules.players):
        known.held[seat] |= known.held[DISCARDS + seat] | known.seen_with[seat]
    if game.talon_taker != NOBODY:
        _undo_talon(known, game, stream)
    _undo_passing(known, game, stream)
    world.drawn, world.shuffle_mask, seat = 0, STACKED, game.dealer
    last = game.turned if rules.deal.turn_up == TurnUp.LAST_CARD else no_cards()
    for _ in range(rules.players):
        seat = after(game, seat)
        held = known.held[seat]
        if count(held) != count(game.dealt_hand[seat]) or known.dealt_to[seat] & ~held:
            return False
        _stack(world, held & ~last)
    for cards in (last, known.held[TALON], game.turned & ~last, known.held[UNUSED]):
        _stack(world, cards)
    return True


@inline
def _waive_duties(world: GameState, choice: int) -> None:
    if world.kind in (MoveKind.PASS, MoveKind.DISCARD, MoveKind.PLAY) and world.move_count:
        world.legal = world.hand[world.turn]
    elif (
        world.kind in (MoveKind.BID, MoveKind.CALL, MoveKind.DECLARE)
        and world.move_count
        and choice < MOST_CARDS
    ):
        world.legal |= only(choice)


@routine
def _replay(known: Knowledge, game: GameState, world: GameState, stream: Stream) -> int:
    """How many of the hand's moves the spread explains; one more if it also leads to this very choice."""
    if not _stack_deal(known, game, world, stream):
        return _FAILED
    copy_sheet(world, game)
    play_stock(world)
    for index in range(game.history_length):
        seat, move = mover_of(game.history[index]), game.history[index] & MOVE_BITS
        kind = kind_of(move)
        if known.misses > _PATIENCE:
            _waive_duties(world, choice_of(move))
        if kind != MoveKind.PLAY and is_face_down(game, kind, seat, choice_of(move)):
            cards = world.legal & (
                known.passed[seat] if kind == MoveKind.PASS else known.held[DISCARDS + seat]
            )
            move = make_move(kind, random_card(stream, cards)) if cards else 0
        if world.turn != seat or not is_legal(world, move):
            return index
        apply_move(world, move)
    fits = world.move_count > 0 and world.turn == game.turn and world.kind == game.kind
    if not game.rules.call.is_secret:
        for seat in range(game.rules.players):
            fits &= world.side[seat] == game.side[seat]
    return game.history_length + fits


@inline
def _sample_dealt(known: Knowledge, game: GameState, world: GameState, stream: Stream) -> None:
    if game.studied_at != game.history_length + 1:
        study(known, game, world)
        game.studied_at, known.misses = game.history_length + 1, 0
    cards, best, is_spread = count(known.unseen), _FAILED, False
    for attempt in range(_MOST_TRIES):
        if attempt % _MENDING_STEPS < _FRESH_TRIES or not is_spread:
            is_spread = _spread(known, stream, attempt % _MENDING_STEPS < _LIKELY_TRIES)
            one, other, best = 0, 0, _FAILED
        else:
            one, other = random_below(stream, cards), random_below(stream, cards)
            other = other if cards and _swap(known, one, other, False) else one
        explained = _replay(known, game, world, stream) if is_spread else _FAILED
        if explained > game.history_length:
            return
        if explained < best and one != other:
            _swap(known, one, other, False)
        best = max(best, explained)
        known.misses += attempt >= _FRESH_TRIES
    raise RuntimeError("found no deal that fits the moves so far")


@inline
def _sample_patience(game: GameState, world: GameState, stream: Stream) -> None:
    """Only the stock's order is unknown. It is sorted, so that no trace of the true one is left."""
    copy_position(world, game)
    copy_bytes(world.history, game.history, 8 * game.history_length)
    copy_bytes(world.last_matches, game.last_matches, 8 * game.last_match_count)
    _stack(world, stock_of(game))
    world.drawn, world.shuffle_mask = game.drawn, SHUFFLED
    world.shuffle.state = random_bits(stream)


@inline
def stock_of(game: GameState) -> Cards:
    cards = no_cards()
    for position in range(game.drawn, game.rules.deck.size):
        cards |= only(game.stock[position])
    return cards


@routine
def sample(known: Knowledge, game: GameState, world: GameState, stream: Stream) -> None:
    if game.phase == Phase.TURNS:
        copy_sheet(world, game)
        sample_table(known, game, world, stream)
    elif game.phase == Phase.COVER:
        _sample_patience(game, world, stream)
    else:
        _sample_dealt(known, game, world, stream)
