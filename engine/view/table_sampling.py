"""Samples a game with places: a world is the last frame of the seat's trail, after some mixing."""

import numpy as np

from trionfi.engine.machine.chance import random_below, random_bits
from trionfi.engine.machine.loader import Loaded
from trionfi.engine.machine.state import NO_CARD, GameState, Repetitions, Stream, Tableau, Turn
from trionfi.engine.machine.tableau.piles import in_sight
from trionfi.engine.native.access import copy_bytes, copying, struct_at
from trionfi.engine.native.bits import count, each, has, only
from trionfi.engine.native.calls import call_python, heed_signals
from trionfi.engine.native.deferred import deferred
from trionfi.engine.native.layout import layout_of
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import MOST_CARDS, Cards, Seat
from trionfi.engine.view.knowledge import Knowledge
from trionfi.engine.view.mending import mend, mix
from trionfi.engine.view.tracing import catch_up, start_trail
from trionfi.engine.view.trail import (
    FREE,
    KNOWN_SHIFT,
    MARKED,
    ORDERED,
    POOL,
    SPOT_BITS,
    Fact,
    Frame,
    Trail,
    cards_with,
    lay_out,
    moment_of,
    pile_at,
    recall,
    row_of,
    spot_of,
)

_FIRST_ROOM = 512
_LAST_TRIES, _FIRST_ROUNDS, _ATTEMPTS = 10_000, 16, 6  # each attempt has twice the rounds of tries
_FIRST_SWEEPS, _FIRST_WORK, _SAMPLE_WORK = 30, 100_000, 12_000  # a sweep has a swap for each unseen card
_copy_tableau = copying(Turn, Tableau, Repetitions)
_trail_at = struct_at(Trail)


@inline
def copy_table(world: GameState, game: GameState) -> None:
    table = game.rules.table
    _copy_tableau(world, game)
    copy_bytes(world.lying, game.lying, 16 * table.rows)
    copy_bytes(world.counts, game.counts, 8 * table.counts)
    copy_bytes(world.kept, game.kept, 16 * table.kept)
    copy_bytes(world.options, game.options, 8 * game.move_count)
    for seat in range(game.rules.players):
        world.side[seat] = game.side[seat]


@inline
def copy_past_positions(world: GameState, game: GameState) -> None:
    """Those by which repetitions are counted."""
    length = game.history_length + 2
    copy_bytes(world.positions, game.positions, 8 * length)
    copy_bytes(world.earlier, game.earlier, 2 * length)


@inline
def _free_cards(trail: Trail) -> Cards:
    """Those of the last shuffle of which nothing has been learnt since. They need no swaps to be mixed."""
    last = pool = trail.frame_count - 1
    free = unseen = trail.frames[last].hidden
    while not trail.frames[pool].is_pool:
        free, pool = free & trail.frames[pool].hidden, pool - 1
    free &= cards_with(trail, pool, SPOT_BITS, POOL)
    if free == unseen and trail.frames[pool].first_fact == trail.fact_count:
        return free
    for card in each(free):
        for frame in range(last, pool, -1):
            if (spot_of(trail, frame, card) & (ORDERED | MARKED)) != ORDERED:
                free ^= only(card)
                break
    for index in range(trail.frames[pool].first_fact, trail.fact_count):
        fact = trail.facts[index]
        for card in each(free):
            if has(fact.piles_read, pile_at(spot_of(trail, fact.frame, card))):
                free ^= only(card)
    return free


@inline
def _make_sound(trail: Trail) -> bool:
    """Mending can drift far from any sound trail. Then the trail is begun anew, with other luck.

    False if it has no more room.
    """
    for attempt in range(_ATTEMPTS):
        if not catch_up(trail):
            return False
        for _ in range(_FIRST_ROUNDS << attempt):
            if mend(trail, _LAST_TRIES):
                return True
            heed_signals()
        start_trail(trail, random_bits(trail.own_stream))
    raise RuntimeError("found no deal that fits the moves so far")


@inline
def _prepare(trail: Trail) -> None:
    """For one decision: copy the trail, mix it well, and see how many swaps a sample can afford."""
    trail.chance, last = trail.stream, trail.frame_count - 1
    unseen, free = trail.frames[last].hidden, _free_cards(trail)
    trail.base, trail.work, trail.swaps, sweeps = trail.room * trail.size, 0, 0, 0
    for index in range(trail.made.frame * trail.size if free == unseen else 0, (last + 1) * trail.size):
        trail.cells[trail.base + index] = trail.cells[index]
    for card in each(free):
        trail.cells[row_of(trail, last) + card] |= FREE
    while free != unseen and sweeps < _FIRST_SWEEPS and trail.work < _FIRST_WORK:
        mix(trail, count(unseen))
        sweeps += 1
        trail.swaps = max(min(2 * count(unseen), _SAMPLE_WORK * sweeps * count(unseen) // trail.work), 4)


@inline
def _shuffle_free(trail: Trail) -> None:
    """Into two frames after the last: that one, and the one in which the last move was chosen."""
    last, order, length = trail.frame_count - 1, trail.changes, 0
    for card in range(trail.size):
        order[card] = card
    for card in each(cards_with(trail, last, FREE, FREE)):
        trail.board.in_transit[length], length = card, length + 1
        other = trail.board.in_transit[random_below(trail.stream, length)]
        order[card], order[other] = order[other], order[card]
    for card in range(trail.size):
        trail.cells[row_of(trail, last + 1) + card] = spot_of(trail, last, order[card])
        trail.cells[row_of(trail, last + 2) + card] = spot_of(trail, trail.made.frame, order[card])


@inline
def _make_world(trail: Trail, game: GameState, world: GameState) -> None:
    board, moves = trail.board, game.history_length
    lay_out(trail, trail.frame_count)
    copy_table(world, game)
    copy_bytes(world.pile_of, board.pile_of, MOST_CARDS)
    copy_bytes(world.under, board.under, MOST_CARDS)
    copy_bytes(world.top, board.top, MOST_CARDS)
    copy_bytes(world.lying, board.lying, 16 * game.rules.table.rows)
    copy_bytes(world.history, trail.replay.history, 8 * moves)
    copy_bytes(world.witnesses, trail.replay.witnesses, moves)
    world.exposed, world.mixer.state = board.exposed, random_bits(trail.stream)
    recall(trail, world.made, trail.made, trail.frame_count + 1)
    for seat in range(game.rules.players):
        if seat != game.turn:
            bit = 1 << (KNOWN_SHIFT + seat)
            world.seen[seat] = game.seen_by_all | in_sight(world, seat)
            world.seen[seat] |= cards_with(trail, trail.frame_count, bit, bit)
    if game.rules.table.repeats:
        copy_past_positions(world, game)
        for pile in each(game.occupied):
            card, true_card = world.top[pile], game.top[pile]
            while card != NO_CARD:
                world.token[card] = game.token[true_card]
                card, true_card = world.under[card], game.under[true_card]


@deferred
def _sample(trail: Trail) -> bool:
    """False if the trail has no more room."""
    game = trail.game
    if game.studied_at != game.history_length + 1:
        if not _make_sound(trail):
            return False
        _prepare(trail)
        game.studied_at = game.history_length + 1
    trail.chance = trail.stream
    mix(trail, trail.swaps)
    _shuffle_free(trail)
    _make_world(trail, game, trail.world)
    return True


@inline
def sample_table(known: Knowledge, game: GameState, world: GameState, stream: Stream) -> None:
    while True:
        if known.trails[game.turn]:
            trail = _trail_at(known.trails[game.turn])
            trail.game, trail.world, trail.stream = game, world, stream
            if _sample(trail):
                return
        known.trails[game.turn] = call_python(known.new_trail, game.turn, 0)


@routine
def look_back(known: Knowledge, seat: Seat, index: int) -> GameState:
    """The position before that move, as the seat's latest sample has it. No moves are listed."""
    trail = _trail_at(known.trails[seat])
    board, moment, spare = trail.board, moment_of(trail, index), trail.frame_count + 2
    row = row_of(trail, moment.frame) - (0 if trail.swaps else trail.base)
    for card in range(trail.size):
        trail.cells[row_of(trail, spare) + card] = trail.cells[row + trail.changes[card]]
    lay_out(trail, spare)
    recall(trail, board.made, moment.made, moment.made.frame)
    copy_bytes(board.counts, moment.counts, 8 * board.rules.table.counts)
    copy_bytes(board.kept, moment.kept, 16 * board.rules.table.kept)
    board.cursor, board.turn = moment.cursor, board.rules.table.script[moment.cursor].seat
    board.seen[board.turn] = in_sight(board, board.turn)
    return board


def give_trails(known: Knowledge, loaded: Loaded) -> None:
    """A seat gets one when it first samples, and a longer one as needed."""
    trails: dict[Seat, Trail] = {}

    def new_trail(seat: Seat, _unused: int) -> int:
        table, trail = loaded.program.table, Trail()
        trail.room = 4 * trails[seat].room if seat in trails else _FIRST_ROOM
        trail.size = loaded.program.deck.size
        trail.replay, trail.board = loaded.new_game(), loaded.new_game()
        sizes = {"cells": 16 * trail.size, "counts": 8 * table.counts, "kept": 16 * table.kept}
        for name, size in (sizes | {"frames": layout_of(Frame).size, "facts": layout_of(Fact).size}).items():
            setattr(trail, name, np.zeros(trail.room * size, np.uint8))
        trails[seat] = trail
        return int(trail)

    known.new_trail = id(new_trail)
    known._kept.update(new_trail=new_trail, trails=trails)
